"""The input and output that `simplify` and `compress` share."""

import argparse

from plainly_core.errors import PlainlyError
from plainly_core.records import is_text
from plainly_core.textio import iter_raw_lines


def add_text_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("text", nargs="?", metavar="TEXT")
    add("-i", "--input", metavar="FILE", help="plain text or Markdown (default: standard input)")
    add = parser.add_argument
    add("-o", "--output", default="-", metavar="FILE")
    add("--lines", action="store_true", help="write exactly one line for each input line")
    add("--keep", action="append", default=[], metavar="TERM", help="never lose this term; may be repeated")


def read_text(args: argparse.Namespace) -> str:
    """TEXT, and the last of the --lines, get the line end that they lack."""
    if args.text is not None and not is_text(args.text):
        raise PlainlyError("TEXT is not valid UTF-8")
    text = "".join(iter_raw_lines(args.input or "-")) if args.text is None else args.text
    needs_end = (args.lines and text) or args.text is not None
    return text + "\n" if needs_end and not text.endswith(("\n", "\r")) else text
