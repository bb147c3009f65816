"""The results of a run so far, kept beside its output so that an interrupted run can go on."""

import hashlib
import json
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

from plainly_core.errors import InputError, StrPath
from plainly_core.files.writing import locked, mode_for, naming, writable
from plainly_core.storage import Format

logger = logging.getLogger(__name__)

_FORMAT = Format("plainly-resume", 1)


def _digest(value: Any) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:24]


def _parse(line: bytes) -> Any:
    """None for a line that a crash has cut short."""
    try:
        return json.loads(line) if line.endswith(b"\n") else None
    except ValueError:
        return None


class Journal:
    """JSON lines: a header with a digest of the settings, then each item's digest and its result."""

    def __init__(self, file: IO[bytes], settings: Any) -> None:
        self._file = file
        self.count = 0
        header = {**_FORMAT.header(), "settings": _digest(settings)}
        file.seek(0)
        first = file.readline()
        found = _parse(first)
        if first and not json.dumps(header).encode().startswith(first[:24]):
            raise InputError(file.name, f"this is not a {_FORMAT.name} file; move it out of the way")
        if found:
            _FORMAT.check(found, file.name)
        if found != header:
            if found:
                logger.info("%s is from a run with other settings, so this one starts afresh", file.name)
            file.truncate(file.seek(0))
            self._write(header)

    def _write(self, row: Any) -> None:
        self._file.write(json.dumps(row).encode() + b"\n")
        self._file.flush()

    def holds(self, item: Any) -> bool:
        """Whether the next stored result is this item's. If not, it is dropped with all that follow."""
        position = self._file.tell()
        row = _parse(self._file.readline())
        if not (isinstance(row, list) and len(row) == 2 and row[0] == _digest(item)):
            self._file.truncate(self._file.seek(position))
            return False
        self.count += 1
        return True

    def add(self, item: Any, result: Any) -> None:
        self._write([_digest(item), result])
        self.count += 1

    def results(self) -> Iterator[Any]:
        self._file.seek(0)
        self._file.readline()
        return (json.loads(self._file.readline())[1] for _ in range(self.count))


def _keep_if_useful(path: Path) -> None:
    with path.open("rb") as kept:
        has_results = kept.readline() and kept.readline()
    if has_results:
        logger.info("the work so far is in %s; run the command again to resume", path)
    else:
        path.unlink()


@contextmanager
def open_journal(output: StrPath, settings: Any) -> Iterator[Journal]:
    """Keep OUTPUT.resume until the block succeeds. It is as private as the output that it will replace."""
    final = writable(output)
    path = final.with_name(final.name + ".resume")
    opener = partial(os.open, mode=mode_for(final))
    with naming(output), locked(path, output):
        with open(path, "a+b", opener=opener) as file:
            journal = Journal(file, settings)
            try:
                yield journal
            except BaseException:
                with suppress(OSError):
                    file.close()
                _keep_if_useful(path)
                raise
        path.unlink()
