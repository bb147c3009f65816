"""Reading and naming the outputs of the systems being compared."""

import logging
from collections.abc import Sequence
from pathlib import Path

from plainly_core.errors import InputError, PlainlyError
from plainly_core.files.textio import read_aligned
from plainly_core.metrics.references import as_typed, check_not_a_table, misplaced_line

logger = logging.getLogger(__name__)


def read_systems(source: str, paths: Sequence[str]) -> tuple[list[str], list[list[str]]]:
    """The sources, and each system's outputs."""
    sources, *systems = map(as_typed, read_aligned([source, *paths]))
    for path, lines in zip([source, *paths], [sources, *systems], strict=True):
        check_not_a_table(path, lines)
    if not sources:
        raise InputError(source, "is empty")
    for path, outputs in zip(paths, systems, strict=True):
        if stray := misplaced_line(sources, outputs):
            logger.warning("%s, line %d: this matches source %d. Are the outputs out of order?", path, *stray)
    return sources, systems


def system_names(paths: Sequence[str]) -> list[str]:
    """Each file's name, with its folders only where two are alike."""
    short = [Path(path).name.removesuffix(".txt") for path in paths]
    return [name if short.count(name) == 1 else path for name, path in zip(short, paths, strict=True)]


def find_baseline(wanted: str | None, names: Sequence[str], paths: Sequence[str] = ()) -> int:
    """The position of the system with that name or path; by default the first."""
    if wanted is None:
        return 0
    for known in (paths, names):
        if wanted in known:
            return known.index(wanted)
    raise PlainlyError(f"--baseline must be one of the systems ({', '.join(names)}), not {wanted}")
