"""Keeping a copy of an input file that a command is told to write over."""

import logging
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from plainly_core.files.textio import replacing

logger = logging.getLogger(__name__)

OUTPUT_OPTIONS = ("output", "explain_to", "html")


def named_paths(options: Mapping[str, Any]) -> Iterator[str]:
    """Every value of a command's options that could name an input."""
    for name, value in options.items():
        if name not in (*OUTPUT_OPTIONS, "keep") and (
            name != "text" or isinstance(value, list)
        ):  # TEXT, or --text F...
            yield from (str(item) for item in (value if isinstance(value, list) else [value]) if isinstance(item, str))


def _is_input(output: Path, options: Mapping[str, Any]) -> bool:
    for name in ("-", *named_paths(options)):
        with suppress(OSError, ValueError):
            if os.path.samestat(output.stat(), os.fstat(0) if name == "-" else Path(name).stat()):
                return True
    return False


def _back_up(path: Path) -> Path:
    """Under a name that is free, so that an earlier copy is never lost."""
    names = (path.with_name(f"{path.name}.bak{number or ''}") for number in count())
    copy = next(name for name in names if not name.exists())
    with replacing(copy) as temporary:
        shutil.copy2(path, temporary)
    return copy


@contextmanager
def keeping_inputs(options: Mapping[str, Any]) -> Iterator[None]:
    """Leave FILE.bak beside each input that the block replaces."""
    outputs = [Path(options[name]) for name in OUTPUT_OPTIONS if options.get(name) not in (None, "-")]
    copies = [(path, path.stat(), _back_up(path)) for path in outputs if path.is_file() and _is_input(path, options)]
    try:
        yield
    finally:
        for path, before, copy in copies:
            if path.exists() and os.path.samestat(before, path.stat()):
                copy.unlink()
            else:
                logger.info("%s was also an input; what it held is now in %s", path, copy)
