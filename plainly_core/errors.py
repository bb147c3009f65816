"""Errors that a user can mend, as opposed to bugs."""

import importlib
from os import PathLike
from types import ModuleType

StrPath = str | PathLike[str]


class PlainlyError(Exception):
    """Something that the user can put right. The message says what was wrong and what to do."""


class InputError(PlainlyError, ValueError):
    """A fault in a file, with its place."""

    def __init__(self, path: StrPath, cause: str, line: int | None = None) -> None:
        name = "standard input" if str(path) == "-" else str(path)
        super().__init__(f"{name}, line {line}: {cause}" if line else f"{name}: {cause}")


def describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)


def require(module: str, *, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise PlainlyError(
            f"this needs {error.name}, which is not installed. In plainly's checkout, run: pip install '.[{extra}]'"
        ) from error
