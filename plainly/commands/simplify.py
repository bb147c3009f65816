"""`plainly simplify`."""

import argparse
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from plainly.commands.text_options import INPUTS, add_text_options, read_blocks, write_texts
from plainly.documents.layout import Block
from plainly.engine import ENGINES
from plainly.simplifier import Simplifier, simplify_block
from plainly.web import report
from plainly_core.running.command import Subparsers, add_command, add_device_option, at_least
from plainly_core.running.jobs import Job
from rerank.guards.rules import LEVELS

_HTML_CHOICES = 3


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

    def render(block: Block) -> Any:
        result = simplify_block(simplifier, block)
        if args.format == "html":
            return report.page_part(result, block.start)
        if args.format == "jsonl":
            return report.as_jsonl(result, by_lines=args.lines)
        return report.with_alternatives(result, by_lines=args.lines) if nbest > 1 else result.text

    def work(blocks: Sequence[Block]) -> list[Any]:
        return list(map(render, blocks))

    def write(results: Iterable[Any]) -> None:
        write_texts(args.output, report.as_html(results) if args.format == "html" else results)

    Job("simplifying", partial(read_blocks, args), work, write).run(vars(args), inputs=INPUTS)
