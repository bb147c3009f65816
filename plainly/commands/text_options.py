"""The input and output that `simplify` and `compress` share."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from plainly.documents import layout
from plainly_core.errors import InputError, PlainlyError
from plainly_core.files.filetypes import ZIP
from plainly_core.files.spool import Spool
from plainly_core.files.textio import decode_lines, is_stream, open_bytes, open_output
from plainly_core.records import is_text

INPUTS = ("text", "input")
_NOT_WRITTEN = (".docx", ".doc", ".pdf", ".rtf", ".odt", ".pages", ".xlsx", ".pptx", ".epub", ".gz", ".zip")


def add_text_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("text", nargs="?", metavar="TEXT")
    add("-i", "--input", metavar="FILE", help="plain text, Markdown or .docx (default: standard input)")
    add = parser.add_argument
    add("-o", "--output", default="-", metavar="FILE", help="an interrupted run resumes when it is run again")
    add("--lines", action="store_true", help="write exactly one line for each input line")
    add("--keep", action="append", default=[], metavar="TERM", help="never lose this term; may be repeated")


def _file_lines(path: str, lines: bool) -> Iterator[str]:
    with open_bytes(path) as stream:
        if stream.peek(len(ZIP)).startswith(ZIP):
            from plainly.documents.docx import docx_lines

            yield from docx_lines(stream, path, lines=lines)
        else:
            yield from decode_lines(stream, path)


def comes_slowly(args: argparse.Namespace) -> bool:
    """Whether the text is from a pipe or a terminal, whose writer may wait for each result."""
    path = args.input or "-"
    return args.text is None and (not sys.stdin.seekable() if path == "-" else is_stream(path))


def read_blocks(args: argparse.Namespace) -> Iterable[layout.Block]:
    """A file is checked to its end first, so that a fault in it leaves no output. A pipe is read as it comes."""
    if (suffix := Path(args.output).suffix.lower()) in _NOT_WRITTEN:
        raise InputError(args.output, f"a {suffix} file cannot be written; name a .txt or .md file")
    if args.text is not None and not is_text(args.text):
        raise PlainlyError("TEXT is not valid UTF-8")
    path = args.input or "-"
    rows: Iterable[str] = _file_lines(path, args.lines) if args.text is None else layout.split_lines(args.text) or [""]
    if args.lines or args.text is not None:
        rows = (row if row.endswith(("\n", "\r")) else row + "\n" for row in rows)
    blocks = layout.blocks(rows, lines=args.lines)
    return blocks if is_stream(path) else Spool(blocks)


def write_texts(path: str, texts: Iterable[str]) -> None:
    """Each is passed on at once, for a reader at the end of a pipe."""
    with open_output(path) as output:
        for text in texts:
            output.write(text)
            output.flush()
