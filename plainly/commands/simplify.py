"""`plainly simplify`."""

import argparse
from functools import partial

from plainly import report
from plainly.result import Result
from plainly.simplifier import Simplifier
from plainly_core.command import Subparsers, add_command, at_least, progress
from plainly_core.errors import PlainlyError
from plainly_core.records import is_text
from plainly_core.textio import iter_raw_lines, open_output
from rerank.guards import LEVELS

_HTML_CHOICES = 3


def register(commands: Subparsers) -> None:
    parser = add_command(commands, "simplify", _simplify)
    add = parser.add_mutually_exclusive_group().add_argument
    add("text", nargs="?", metavar="TEXT")
    add("-i", "--input", metavar="FILE", help="plain text or Markdown (default: standard input)")
    add = parser.add_argument
    add("-o", "--output", default="-", metavar="FILE")
    add("--lines", action="store_true", help="write exactly one line for each input line")
    add("--level", choices=LEVELS, default="medium", help="strong may leave out details (default: medium)")
    add("--keep", action="append", default=[], metavar="TERM", help="never lose this term; may be repeated")
    add("--glossary", metavar="FILE", help="two columns: a term and its preferred wording")
    add(
        "--nbest",
        type=at_least(1),
        metavar="N",
        help=f"versions of each sentence (default: 1; {_HTML_CHOICES} in HTML)",
    )
    add("--format", choices=["text", "jsonl", "html"], default="text")
    add("--engine", choices=["neural"], default="neural")
    add("--model", metavar="DIR", help="from `plainly train neural` (default: the bundled adapter)")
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
    if args.text is not None and not is_text(args.text):
        raise PlainlyError("TEXT is not valid UTF-8")
    text = "".join(iter_raw_lines(args.input or "-")) if args.text is None else args.text.removesuffix("\n") + "\n"
    with open_output(args.output) as output:
        result = simplifier._simplify(text, args.lines, partial(progress, description="simplifying"))
        if args.format == "html":
            output.write(report.as_html(result))
        elif args.format == "jsonl":
            rows = report.lines_as_jsonl(result) if args.lines else report.sentences_as_jsonl(result)
            output.writelines(row + "\n" for row in rows)
        elif nbest > 1:
            output.write(_with_alternatives(result, args.lines))
        else:
            unfinished = args.lines and result.text[-1:] not in "\r\n"
            output.write(result.text + "\n" * unfinished)
