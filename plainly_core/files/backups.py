"""Keeping each file that a command has read and is about to write over."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

logger = logging.getLogger(__name__)

# For each command that is running: every file that it has touched, by device and inode, and whether it was an input.
_commands: list[dict[tuple[int, int], bool]] = []


@contextmanager
def keeping_inputs() -> Iterator[None]:
    """Leave FILE.bak beside each file that the block reads and then replaces."""
    _commands.append({})
    try:
        yield
    finally:
        _commands.pop()


def _identity(file: Path | int) -> tuple[int, int]:
    status = os.stat(file)  # noqa: PTH116 (it may be a descriptor)
    return status.st_dev, status.st_ino


def note_input(file: Path | int) -> None:
    with suppress(OSError):
        for files in _commands:
            files.setdefault(_identity(file), True)


def replace_keeping_input(new: Path, final: Path) -> None:
    if _commands:
        _commands[-1][_identity(new)] = False
        if final.exists() and _commands[-1].pop(_identity(final), False):
            # Under a name that is free, so that an earlier copy is never lost.
            names = (final.with_name(f"{final.name}.bak{number or ''}") for number in count())
            copy = final.rename(next(name for name in names if not name.exists()))
            logger.info("%s was also an input; what it held is now in %s", final, copy)
    new.replace(final)
