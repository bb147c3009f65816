"""Writing files so that none is lost, left half written, or shown to more people. "-" is standard output."""

import errno
import shutil
import sys
from codecs import getwriter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, BinaryIO, cast

from plainly_core.errors import InputError, StrPath
from plainly_core.files.backups import replace_keeping_input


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


def mode_for(final: Path) -> int:
    """For a file that holds what `final` will: it is never more readable."""
    return final.stat().st_mode & 0o666 | 0o600 if final.exists() else 0o666


@contextmanager
def locked(file: Path, output: StrPath) -> Iterator[None]:
    """Be the only one to use a working file of `output`'s. What a killed run left, the next takes over."""
    from filelock import FileLock, Timeout

    lock = FileLock(file.with_name(f"{file.name}.lock"), blocking=False)
    try:
        lock.acquire()
    except Timeout as error:
        raise InputError(output, "another run is writing this file") from error
    try:
        yield
    finally:
        with suppress(OSError):  # Windows cannot delete an open file, but there `release` does it
            Path(lock.lock_file).unlink()
        lock.release()


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Give a temporary path that takes the name `path` only if the block succeeds."""
    final = writable(path)
    temporary = final.with_name(f".{final.name}.part")
    with naming(path), locked(temporary, path):
        try:
            temporary.unlink(missing_ok=True)
            temporary.touch(mode_for(final), exist_ok=False)
            yield temporary
            if final.exists():
                shutil.copymode(final, temporary)
            replace_keeping_input(temporary, final)
        finally:
            temporary.unlink(missing_ok=True)


@contextmanager
def _open_bytes(path: StrPath) -> Iterator[BinaryIO]:
    with naming(path), ExitStack() as stack:
        if str(path) == "-":
            sys.stdout.flush()
            yield sys.stdout.buffer
        else:
            target = Path(path) if is_stream(path) else stack.enter_context(replacing(path))
            yield stack.enter_context(target.open("wb"))


@contextmanager
def open_output(path: StrPath) -> Iterator[IO[str]]:
    """UTF-8, with line ends as they are given. A file appears whole or not at all."""
    with _open_bytes(path) as output:
        yield cast(IO[str], getwriter("utf-8")(output))


def write_parts(path: StrPath, parts: Iterable[str | bytes]) -> None:
    """Each is passed on at once, for a reader at the end of a pipe."""
    with _open_bytes(path) as output:
        for part in parts:
            output.write(part.encode() if isinstance(part, str) else part)
            output.flush()


def write_lines(path: StrPath, lines: Iterable[str]) -> None:
    with open_output(path) as output:
        for line in lines:
            output.write(line + "\n")
