"""The one way in and out for text files. The path "-" is standard input or output."""

import codecs
import gzip
import io
import json
import math
import os
import re
import shutil
import sys
import unicodedata
import zlib
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, TextIO

from plainly_core.errors import InputError

StrPath = str | os.PathLike[str]
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


@contextmanager
def open_bytes(path: StrPath) -> Iterator[Any]:
    """Open a file for reading, unpacking it if it is gzipped. The stream has `peek`."""
    with ExitStack() as stack:
        stream: Any = sys.stdin.buffer if str(path) == "-" else stack.enter_context(Path(path).open("rb"))
        if stream.peek(2)[:2] == b"\x1f\x8b":
            stream = stack.enter_context(gzip.GzipFile(fileobj=stream))
        try:
            yield stream
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(path, f"the gzip data is damaged or cut short ({error})") from error


def iter_raw_lines(path: StrPath) -> Iterator[str]:
    """Yield lines exactly as written, with their ends.

    Only LF, CRLF and CR end a line. `str.splitlines` also splits at U+2028 and form feeds, which would shift
    line-aligned files.
    """
    with open_bytes(path) as stream:
        utf16 = stream.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        # Bad bytes are let through as surrogates so that the error can name their line.
        encoding, errors = ("utf-16", "strict") if utf16 else ("utf-8-sig", "surrogateescape")
        text = io.TextIOWrapper(stream, encoding=encoding, errors=errors, newline="")
        number = 0
        try:
            for number, line in enumerate(text, 1):
                if "\0" in line:
                    raise InputError(path, "this is binary data, not text. Save it as UTF-8 text", number)
                line.encode("utf-8")
                yield line
        except UnicodeError as error:
            raise InputError(path, "this is not UTF-8 text. Save the file as UTF-8", number) from error
        finally:
            if not stream.closed:
                text.detach()


def iter_lines(path: StrPath) -> Iterator[str]:
    """Yield lines without their ends, with accents composed."""
    for line in iter_raw_lines(path):
        yield unicodedata.normalize("NFC", line.rstrip("\r\n"))


def read_lines(path: StrPath) -> list[str]:
    return list(iter_lines(path))


def read_aligned(paths: Sequence[StrPath]) -> list[list[str]]:
    """Read files that must have one line for each line of the first."""
    files = [read_lines(path) for path in paths]
    for path, lines in zip(paths, files, strict=True):
        if len(lines) != len(files[0]):
            raise InputError(
                path, f"has {len(lines)} lines, but {paths[0]} has {len(files[0])}. They must be line-aligned"
            )
    return files


def iter_rows(path: StrPath) -> Generator[tuple[int, list[str]], None, None]:
    """Yield the line number and the cells of each non-empty row of a tab-separated file.

    Corpora use no quoting, and their sentences often open with a quote. So a cell is unquoted only when a spreadsheet
    has plainly quoted it: its inner quotes are doubled, or every cell of the first row is quoted.
    """
    all_quoted = None
    for number, line in enumerate(iter_lines(path), 1):
        if line.strip():
            cells = [cell.strip() for cell in line.split("\t")]
            if all_quoted is None:
                all_quoted = all(map(_QUOTED.fullmatch, cells))
            quoted = [(all_quoted or '""' in cell) and _QUOTED.fullmatch(cell) for cell in cells]
            yield number, [q[1].replace('""', '"') if q else cell for cell, q in zip(cells, quoted, strict=True)]


def parse_number(text: str, path: StrPath, line: int) -> float:
    """Read a finite number."""
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(path, f"expected a number such as 2.5, found {text[:40]!r}", line)
    return value


def parse_object(text: str, path: StrPath, line: int | None = None) -> dict[str, Any]:
    """Read one JSON object."""
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(path, f"not valid JSON ({error.msg})", line or error.lineno) from error
    if not isinstance(value, dict):
        raise InputError(path, "expected a JSON object, {...}", line)
    return value


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Give a temporary path that takes the name `path` only if the block succeeds."""
    final = Path(path).resolve()
    if final.is_dir():
        raise InputError(path, "is a folder; name a file to write")
    final.parent.mkdir(parents=True, exist_ok=True)
    temporary = final.with_name(f".{final.name}.{os.getpid()}.part")
    try:
        yield temporary
        if final.exists():
            shutil.copymode(final, temporary)
        temporary.replace(final)
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def open_output(path: StrPath) -> Iterator[TextIO | IO[str]]:
    """Open UTF-8 output. A file appears whole or not at all."""
    if str(path) == "-":
        yield sys.stdout
        return
    with ExitStack() as stack:
        target = Path(path)
        # A device or a pipe, such as /dev/null, must be written to and never replaced.
        if not (target.is_char_device() or target.is_fifo()):
            target = stack.enter_context(replacing(path))
        yield stack.enter_context(target.open("w", encoding="utf-8", newline=""))


def write_lines(path: StrPath, lines: Iterable[str]) -> None:
    with open_output(path) as output:
        for line in lines:
            output.write(line + "\n")
