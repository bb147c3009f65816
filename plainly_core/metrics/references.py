"""Reading reference files."""

from collections.abc import Sequence

from plainly_core.errors import InputError
from plainly_core.textio import StrPath, read_lines


def read_references(paths: Sequence[StrPath], count: int) -> list[tuple[str, ...]]:
    """Each file holds one reference for each of `count` sources. Returns the references of each source."""
    files = [read_lines(path) for path in paths]
    for path, lines in zip(paths, files, strict=True):
        if len(lines) != count:
            raise InputError(
                path, f"has {len(lines)} lines, but there are {count} sources. It needs one line for each source"
            )
    return list(zip(*files, strict=True))
