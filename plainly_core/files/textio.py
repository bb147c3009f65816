"""The one way in for text files. The path "-" is standard input."""

import gzip
import io
import json
import math
import re
import sys
import unicodedata
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from plainly_core.errors import InputError, StrPath
from plainly_core.files import limits
from plainly_core.files.backups import note_input
from plainly_core.files.encodings import check_decoded, encoding_of
from plainly_core.files.filetypes import why_not_text

_SAMPLE = 1 << 22  # bytes from which the encoding is told


@contextmanager
def open_bytes(path: StrPath) -> Iterator[Any]:
    """Open a file for reading, unpacking it if it is gzipped. The stream has `peek`."""
    with ExitStack() as stack:
        stream: Any = sys.stdin.buffer if str(path) == "-" else stack.enter_context(Path(path).open("rb"))
        note_input(0 if str(path) == "-" else Path(path))
        try:
            if stream.peek(2)[:2] == b"\x1f\x8b":
                stream = stack.enter_context(io.BufferedReader(gzip.GzipFile(fileobj=stream), _SAMPLE))
            yield stream
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(path, f"the gzip data is damaged or cut short ({error})") from error


def sample_of(stream: Any) -> bytes:
    """The start of a stream, which is left unread. A part does not end in the middle of a character."""
    if stream.seekable() and not isinstance(getattr(stream, "raw", None), gzip.GzipFile):
        sample: bytes = stream.read(_SAMPLE)
        stream.seek(-len(sample), io.SEEK_CUR)
        if len(sample) < _SAMPLE:
            return sample
    else:
        sample = stream.peek()
    end = len(sample)
    while end > 0 and sample[end - 1] > 0x7F:
        end -= 4
    return sample[: max(end, 0)]


def decode_lines(stream: Any, path: StrPath, *, lenient: bool = False) -> Iterator[str]:
    """Yield the lines of a stream from `open_bytes` exactly as written, with their ends.

    Only LF, CRLF and CR end a line. `str.splitlines` also splits at U+2028 and form feeds, which would shift
    line-aligned files. If `lenient`, bytes that are not UTF-8 become U+FFFD, and NUL is a character like any other.
    """
    sample = sample_of(stream)
    if cause := why_not_text(sample):
        raise InputError(path, cause)
    encoding = encoding_of(sample)
    if lenient and encoding == "cp1252":
        encoding = "utf_8"
    text = io.TextIOWrapper(stream, encoding, "replace" if lenient else "surrogateescape", newline="")
    number = 0
    try:
        for number, line in enumerate(iter(partial(text.readline, limits.LINE + 2), ""), 1):
            if len(line) > limits.LINE and len(line.rstrip("\r\n")) > limits.LINE:
                raise InputError(path, f"this line is over the limit of {limits.LINE:,} characters", number)
            if not lenient:
                check_decoded(line, encoding, path, number)
            if kept := line.removeprefix("\ufeff") if number == 1 else line:
                yield kept
    except UnicodeError as error:
        raise InputError(path, "this text is damaged or cut short. Save it as UTF-8", number + 1) from error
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
