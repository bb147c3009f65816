"""The one way in and out for text files. The path "-" is standard input or output."""

import errno
import gzip
import io
import json
import logging
import math
import os
import re
import shutil
import sys
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, TextIO

from plainly_core.errors import InputError
from plainly_core.files import limits
from plainly_core.files.backups import note_input, replace_keeping_input
from plainly_core.files.filetypes import why_not_text, wide_encoding

logger = logging.getLogger(__name__)

StrPath = str | os.PathLike[str]
_ESCAPED = re.compile("[\udc80-\udcff]")
_NOT_WESTERN = re.compile("[\0-\x08\x0e-\x19]|[À-ÿ]{5}")


@contextmanager
def open_bytes(path: StrPath) -> Iterator[Any]:
    """Open a file for reading, unpacking it if it is gzipped. The stream has `peek`."""
    with ExitStack() as stack:
        stream: Any = sys.stdin.buffer if str(path) == "-" else stack.enter_context(Path(path).open("rb"))
        note_input(0 if str(path) == "-" else Path(path))
        if stream.peek(2)[:2] == b"\x1f\x8b":
            stream = stack.enter_context(gzip.GzipFile(fileobj=stream))
        try:
            yield stream
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(path, f"the gzip data is damaged or cut short ({error})") from error


def _as_windows_1252(line: str, path: StrPath, number: int) -> str:
    """`line` holds the bytes that were not UTF-8 as surrogates."""
    try:
        decoded = line.encode("utf-8", "surrogateescape").decode("cp1252")
    except UnicodeError:
        decoded = "\0"
    # Other alphabets, read as Windows-1252, are nothing but accented letters.
    if _NOT_WESTERN.search(decoded):
        raise InputError(path, "this is neither UTF-8 nor Windows-1252 text. Save the file as UTF-8", number)
    return decoded


def decode_lines(stream: Any, path: StrPath, *, lenient: bool = False) -> Iterator[str]:
    """Yield the lines of a stream from `open_bytes` exactly as written, with their ends.

    Only LF, CRLF and CR end a line. `str.splitlines` also splits at U+2028 and form feeds, which would shift
    line-aligned files. If `lenient`, bytes that are not UTF-8 become U+FFFD, and NUL is a character like any other.
    """
    start = stream.peek(8)[:8]
    if cause := why_not_text(start):
        raise InputError(path, cause)
    wide = wide_encoding(start)
    errors = "strict" if wide else "replace" if lenient else "surrogateescape"
    text = io.TextIOWrapper(stream, wide or "utf-8-sig", errors, newline="")
    number, warned = 0, False
    try:
        for number, line in enumerate(iter(partial(text.readline, limits.LINE + 2), ""), 1):
            if "\0" in line and not lenient:
                raise InputError(path, "this is binary data, not text. Save it as UTF-8 text", number)
            if len(line) > limits.LINE and len(line.rstrip("\r\n")) > limits.LINE:
                raise InputError(path, f"this line is over the limit of {limits.LINE:,} characters", number)
            if not line.isascii() and _ESCAPED.search(line):
                line = _as_windows_1252(line, path, number)
                if not warned:
                    logger.warning("%s", InputError(path, "this is not UTF-8, so it is read as Windows-1252", number))
                warned = True
            yield line
    except UnicodeError as error:
        raise InputError(path, f"the {wide} text is damaged or cut short. Save it as UTF-8", number + 1) from error
    finally:
        if not stream.closed:
            text.detach()


def iter_raw_lines(path: StrPath) -> Iterator[str]:
    with open_bytes(path) as stream:
        yield from decode_lines(stream, path)


def iter_lines(path: StrPath) -> Iterator[str]:
    """Yield lines without their ends, with accents composed."""
    for line in iter_raw_lines(path):
        yield unicodedata.normalize("NFC", line.rstrip("\r\n"))


def iter_sentences(path: StrPath) -> Iterator[str]:
    """Yield the lines of a file that has a sentence on each."""
    for number, line in enumerate(iter_lines(path), 1):
        limits.check_sentence(line, path, number)
        yield line


def read_lines(path: StrPath) -> list[str]:
    return list(iter_lines(path))


def without_surplus(lines: list[str], count: int) -> list[str]:
    """Blank lines after the last one needed shift nothing."""
    return lines if any(map(str.strip, lines[count:])) else lines[:count]


def read_aligned(paths: Sequence[StrPath]) -> list[list[str]]:
    """Read files that must have one line for each line of the first."""
    files = [list(iter_sentences(path)) for path in paths]
    trimmed = [without_surplus(lines, min(map(len, files))) for lines in files]
    if len(set(map(len, trimmed))) == 1:
        return trimmed
    for path, lines in zip(paths, files, strict=True):
        if len(lines) != len(files[0]):
            raise InputError(
                path, f"has {len(lines)} lines, but {paths[0]} has {len(files[0])}. They must be line-aligned"
            )
    return files


def parse_number(text: str, path: StrPath, line: int, *, small: bool = False) -> float:
    """Read a finite number, with a decimal point or comma. Unless it is known to be `small`, 1,234 could be either."""
    if not small and re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
        raise InputError(path, f"{text} could be a decimal or a thousand; write it without a comma", line)
    try:
        value = float(text.replace(",", ".").replace("−", "-"))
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
    except (RecursionError, ValueError) as error:
        raise InputError(path, "this JSON is nested too deeply, or holds too long a number", line) from error
    if not isinstance(value, dict):
        raise InputError(path, "expected a JSON object, {...}", line)
    return value


@contextmanager
def naming(path: StrPath) -> Iterator[None]:
    """Say which file could not be written. A full disk's error names none."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) and not error.filename:
            error.filename = "standard output" if str(path) == "-" else str(path)
        raise


def is_stream(path: StrPath) -> bool:
    """Standard input or output, a device or a pipe: what can be neither read twice nor replaced."""
    return str(path) == "-" or Path(path).is_char_device() or Path(path).is_fifo()


def writable(path: StrPath) -> Path:
    """The real place of a file to write, with its folder made."""
    final = Path(path).resolve()
    if final.is_dir():
        raise InputError(path, "is a folder; name a file to write")
    if final.exists() and not final.stat().st_mode & 0o222:
        raise InputError(path, "is read-only; name another file to write")
    final.parent.mkdir(parents=True, exist_ok=True)
    return final


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Give a temporary path that takes the name `path` only if the block succeeds."""
    final = writable(path)
    temporary = final.with_name(f".{final.name}.{os.getpid()}.part")
    try:
        with naming(path):
            # It is never more readable than the file that it replaces.
            temporary.unlink(missing_ok=True)
            temporary.touch(final.stat().st_mode & 0o666 | 0o600 if final.exists() else 0o666, exist_ok=False)
            yield temporary
        if final.exists():
            shutil.copymode(final, temporary)
        replace_keeping_input(temporary, final)
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def open_output(path: StrPath) -> Iterator[TextIO | IO[str]]:
    """Open UTF-8 output. A file appears whole or not at all."""
    with naming(path), ExitStack() as stack:
        if str(path) == "-":
            yield sys.stdout
        else:
            target = Path(path) if is_stream(path) else stack.enter_context(replacing(path))
            yield stack.enter_context(target.open("w", encoding="utf-8", newline=""))


def write_lines(path: StrPath, lines: Iterable[str]) -> None:
    with open_output(path) as output:
        for line in lines:
            output.write(line + "\n")
