"""`plainly simplify`."""

import argparse
from functools import partial

from plainly import report
from plainly.commands.text_options import add_text_options, read_text
from plainly.engine import ENGINES
from plainly.result import Result
from plainly.simplifier import Simplifier
from plainly_core.command import Subparsers, add_command, at_least, progress
from plainly_core.textio import open_output
from rerank.guards import LEVELS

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
    add("--engine", choices=ENGINES, help="tree only deletes and swaps (default: the one that the model is for)")
    add("--model", metavar="DIR", help="from `plainly train` (default: the bundled model)")
    add("--backbone", metavar="DIR", help="a local copy of the adapter's backbone")


def _with_alternatives(result: Result, lines: bool) -> str:
    """A line for each sentence, or for each input line, with its versions separated by tabs."""
    rows = []
    for source, sentences in report.by_line(result) if lines else ((s.source, [s]) for s in result.sentences):
        versions = [[s.text, *(candidate.text for candidate in s.alternatives)] for s in sentences]
        count = max(map(len, versions), default=0)
        texts = [" ".join(each[min(rank, len(each) - 1)] for each in versions) for rank in range(count)]
        rows.append("\t".join(text.replace("\t", " ") for text in texts) or source.rstrip("\r\n"))
    return "".join(row + "\n" for row in rows)


def _simplify(args: argparse.Namespace) -> None:
    """Rewrite text so that it is easier to read."""
    nbest = args.nbest or (_HTML_CHOICES if args.format == "html" else 1)
    options = {name: getattr(args, name) for name in ("level", "keep", "glossary", "engine", "model", "backbone")}
    simplifier = Simplifier(nbest=nbest, **options)
    text = read_text(args)
    with open_output(args.output) as output:
        result = simplifier._simplify(text, args.lines, partial(progress, description="simplifying"))
        if args.format == "html":
            output.write(report.as_html(result))
        elif args.format == "jsonl":
            output.write(report.as_jsonl(result, by_lines=args.lines))
        elif nbest > 1:
            output.write(_with_alternatives(result, args.lines))
        else:
            output.write(result.text)
