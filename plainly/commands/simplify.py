"""`plainly simplify`."""

import argparse
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

from plainly.commands.text_options import INPUTS, add_text_options, comes_slowly, read_blocks, write_texts
from plainly.documents.layout import Block
from plainly.editing.consistency import Document
from plainly.editing.editor import Draft
from plainly.proposers import BUNDLED, ENGINES
from plainly.simplifier import Simplifier, draft_blocks
from plainly.web import report
from plainly_core.running.command import Subparsers, add_command, add_device_option, at_least
from plainly_core.running.jobs import Job
from rerank.guards import CRITIC
from rerank.guards.rules import LEVELS
from treelabel.model import BUNDLED as TREE_MODEL

_HTML_CHOICES = 3
_BATCH = 32  # blocks, whose sentences the cores share


def register(commands: Subparsers) -> None:
    parser = add_command(commands, "simplify", _simplify)
    add_text_options(parser)
    add = parser.add_argument
    add("--level", choices=LEVELS, default="medium", help="strong may leave out details (default: medium)")
    add("--glossary", metavar="FILE", help="two columns: a term and its preferred wording")
    add(
        "--nbest",
        type=at_least(1),
        metavar="N",
        help=f"versions of each sentence (default: 1; {_HTML_CHOICES} in HTML)",
    )
    add("--format", choices=["text", "jsonl", "html"], default="text")
    add("--engine", choices=ENGINES, help="tree only deletes and swaps (default: neural, or that of --model)")
    add("--model", metavar="DIR", help="from `plainly train` (default: the bundled model)")
    add("--backbone", metavar="DIR", help="a local copy of the adapter's backbone")
    add_device_option(parser)


def _simplify(args: argparse.Namespace) -> None:
    """Rewrite text so that it is easier to read."""
    nbest = args.nbest or (_HTML_CHOICES if args.format == "html" else 1)
    names = ("level", "keep", "glossary", "engine", "model", "backbone", "device")
    simplifier = Simplifier(nbest=nbest, **{name: getattr(args, name) for name in names})

    def work(blocks: Sequence[Block]) -> list[Any]:
        return [
            {"block": asdict(block), "drafts": list(map(asdict, drafts))}
            for block, drafts in zip(blocks, draft_blocks(simplifier, blocks), strict=True)
        ]

    document = Document(lines=args.lines)

    def render(stored: Mapping[str, Any]) -> Any:
        block = Block.from_json(stored["block"])
        result = document.add(block, list(map(Draft.from_json, stored["drafts"])))
        if args.format == "html":
            return report.page_part(result, block.start)
        if args.format == "jsonl":
            return report.as_jsonl(result, by_lines=args.lines)
        return report.with_alternatives(result, by_lines=args.lines) if nbest > 1 else result.text

    def write(results: Iterable[Any]) -> None:
        parts = map(render, results)
        write_texts(args.output, report.as_html(parts) if args.format == "html" else parts)

    job = Job("simplifying", partial(read_blocks, args), work, write, batch=1 if comes_slowly(args) else _BATCH)
    job.run(vars(args), inputs=INPUTS, files=[args.glossary, args.model, args.backbone, BUNDLED, CRITIC, TREE_MODEL])
