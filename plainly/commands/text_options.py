"""The input and output that `simplify` and `compress` share."""

import argparse
import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from plainly.documents import FORMATS, Document
from plainly.documents.opening import SUFFIXES, Keeper, Reading, encoded, from_bytes, read_document
from plainly.documents.places import Place, with_places
from plainly.editing.consistency import Wordings
from plainly.editing.editor import Draft
from plainly.editing.placing import changes_of
from plainly.web import report
from plainly_core.errors import InputError, PlainlyError, StrPath
from plainly_core.files.spool import Recorded, Spool, Twice
from plainly_core.files.textio import open_bytes
from plainly_core.files.writing import is_stream, write_parts
from plainly_core.records import is_text
from plainly_core.running.jobs import Job

if TYPE_CHECKING:
    from plainly.documents.docx import Output

logger = logging.getLogger(__name__)

INPUTS = ("text", "input")
_NOT_WRITTEN = (
    ".doc",
    ".docm",
    ".pdf",
    ".rtf",
    ".odt",
    ".ods",
    ".pages",
    ".xls",
    ".xlsx",
    ".pptx",
    ".epub",
    ".gz",
    ".zip",
)
# What a file may hold, by the format that its name promises. Word can be written as Markdown, and lines are rows.
_FITTING = {"docx": ("docx",), "html": ("html",), "csv": ("csv", "text"), "markdown": ("markdown", "text", "docx")}
_LONG_WORK = 20  # sentences


def add_format_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--input-format", choices=["auto", *FORMATS], default="auto", help="default: by the file's name")
    add("--column", action="append", default=[], metavar="NAME", help="a table's column of prose; may be repeated")


def add_text_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("text", nargs="?", metavar="TEXT")
    add("-i", "--input", metavar="FILE", help="text, Markdown, HTML, .docx, CSV or TSV (default: standard input)")
    add = parser.add_argument
    add("-o", "--output", default="-", metavar="FILE", help="an interrupted run resumes when it is run again")
    add_format_options(parser)
    add("--accept", action="store_true", help="with -o FILE.docx: write a clean copy, not tracked changes")
    add("--lines", action="store_true", help="write exactly one line for each input line")
    add("--keep", action="append", default=[], metavar="TERM", help="never lose this term; may be repeated")


def comes_slowly(args: argparse.Namespace) -> bool:
    """Whether the text is from a pipe or a terminal, whose writer may wait for each result."""
    path = args.input or "-"
    return args.text is None and (not sys.stdin.seekable() if path == "-" else is_stream(path))


def check_output_name(args: argparse.Namespace, *, written: str) -> None:
    """`written` is the format that the output will be in."""
    suffix = Path(args.output).suffix.lower()
    named = SUFFIXES.get(suffix)
    if suffix in _NOT_WRITTEN or (named in _FITTING and written not in _FITTING[named]):
        cause = (
            f"a {suffix} file cannot be written from this input and these options; give the output the input's format"
        )
        raise InputError(args.output, cause)
    if args.accept and named != "docx":
        raise PlainlyError("--accept is for Word output: -i FILE.docx -o OTHER.docx")


def _word_output(args: argparse.Namespace) -> "Output":
    if Path(args.output).suffix.lower() == ".docx":
        return "accepted" if args.accept else "tracked"
    return "lines" if args.lines else "markdown"


def _open(args: argparse.Namespace, stack: ExitStack) -> Document:
    """A file is checked to its end first, so that a fault in it leaves no output. A pipe is read as it comes."""
    reading = Reading(args.input_format, args.column, args.lines, _word_output(args))
    if args.text is not None:
        if not is_text(args.text):
            raise PlainlyError("TEXT is not valid UTF-8")
        ending = "" if args.text.endswith(("\n", "\r")) else "\n"
        return from_bytes((args.text + ending).encode(), "TEXT", reading)
    path = args.input or "-"
    keeper: Keeper = Spool
    if is_stream(path):
        keeper = Twice if is_stream(args.output) and args.format != "html" else Recorded
    return read_document(stack.enter_context(open_bytes(path)), path, reading, keeper)


def _writes_document(args: argparse.Namespace) -> bool:
    """Whether the output is the document itself, and not a report on it."""
    return args.format == "text" and getattr(args, "nbest", None) in (None, 1)


def _output(args: argparse.Namespace, document: Document, results: Iterable[list[Draft]]) -> Iterable[str | bytes]:
    if args.format == "html":
        return [report.as_html(document, results, Path(args.input or "").name)]
    if not _writes_document(args):
        rows = report.as_jsonl if args.format == "jsonl" else report.with_alternatives
        pairs = zip(results, document.passages(), strict=True)
        return (rows(passage, [d.sentence for d in drafts], by_lines=args.lines) for drafts, passage in pairs)
    changes = (changes_of(draft.sentence for draft in drafts) for drafts in results)
    if args.output == "-" and document.format == "markdown":
        return (str(part).removeprefix("\ufeff") for part in document.write(changes))
    return encoded(document, changes, args.input or "-")


def edit_document(
    args: argparse.Namespace,
    description: str,
    edit: Callable[[Sequence[Place]], Sequence[Draft]],
    *,
    batch: int,
    files: Sequence[StrPath | None],
    wordings: Wordings | None = None,
) -> None:
    """Read the input, have each sentence edited, and write the output. The run can be resumed."""
    stack = ExitStack()
    summary = report.Summary(getattr(args, "grade", None))

    @cache
    def document() -> Document:
        opened = _open(args, stack)
        check_output_name(args, written=opened.format if _writes_document(args) else args.format)
        return opened

    def read() -> Iterable[list[Place]]:
        found = (places for _, places in with_places(document().passages()))
        return found if is_stream(args.input or "-") and args.text is None else Spool(found)

    def work(items: Sequence[list[Place]]) -> list[list[dict]]:
        drafts = iter(edit([place for places in items for place in places]))
        return [[asdict(next(drafts)) for _ in places] for places in items]

    def settled(results: Iterable[list[dict]]) -> Iterator[list[Draft]]:
        for stored in results:
            drafts = list(map(Draft.from_json, stored))
            if wordings:
                drafts = (Wordings() if args.lines else wordings).settle(drafts)
            summary.add(draft.sentence for draft in drafts)
            yield drafts

    def write(results: Iterable[list[dict]]) -> None:
        write_parts(args.output, _output(args, document(), settled(results)))
        if summary.sentences >= _LONG_WORK or summary.missed or not is_stream(args.output):
            logger.info("%s", summary)

    with stack:
        Job(description, read, work, write, 1 if comes_slowly(args) else batch).run(
            vars(args), inputs=INPUTS, files=files
        )
