"""A project's settings for `plainly check`, and the files to check."""

import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import tomli

from plainly.documents.opening import SUFFIXES
from plainly_core.errors import InputError
from plainly_core.files.textio import read_lines

_NUMBER = (int, float)
_KINDS: dict[str, Any] = {
    "grade": _NUMBER,
    "max-words": int,
    "glossary": (str, dict),
    "keep": list,
    "columns": list,
    "exclude": list,
}
_NOT_THE_USERS = ("node_modules", "__pycache__", "site-packages")


def _parse(path: Path) -> dict[str, Any]:
    try:
        return tomli.loads("\n".join(read_lines(path)))
    except tomli.TOMLDecodeError as error:
        raise InputError(path, f"not valid TOML: {error}") from error


def _checked(settings: Any, path: Path) -> dict[str, Any]:
    if not isinstance(settings, dict):
        raise InputError(path, "tool.plainly must be a table")
    for name, value in settings.items():
        if name not in _KINDS:
            raise InputError(path, f"there is no setting {name!r}; the settings are {', '.join(_KINDS)}")
        is_texts = not isinstance(value, list) or all(isinstance(item, str) for item in value)
        if not isinstance(value, _KINDS[name]) or not is_texts:
            raise InputError(path, f"{name} cannot be {value!r:.40}")
    # Paths count from the file's folder.
    if isinstance(settings.get("glossary"), str):
        settings["glossary"] = path.parent / settings["glossary"]
    return settings | {"folder": path.parent}


def read_settings(path: Path | None = None) -> dict[str, Any]:
    """From `path`, or else from the nearest plainly.toml or [tool.plainly] of a pyproject.toml, here or above."""
    folders = [Path.cwd(), *Path.cwd().parents]
    near = (folder / name for folder in folders for name in ("plainly.toml", "pyproject.toml"))
    for file in [path] if path else filter(Path.is_file, near):
        settings = _parse(file)
        if file.name != "pyproject.toml":
            return _checked(settings, file)
        if "plainly" in settings.get("tool", {}):
            return _checked(settings["tool"]["plainly"], file)
    return {}


def _within(folder: str, suffixes: set[str]) -> Iterator[str]:
    unreadable: list[OSError] = []
    for place, folders, names in os.walk(folder, onerror=unreadable.append):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _NOT_THE_USERS)
        # Word keeps a file named ~$... beside one that is open.
        wanted = (name for name in names if Path(name).suffix.lower() in suffixes and not name.startswith((".", "~$")))
        yield from (str(Path(place, name)) for name in sorted(wanted))
    yield from (error.filename for error in unreadable)  # reading it will fail, and be reported


def files_in(paths: Sequence[str], settings: dict[str, Any], *, tables: bool) -> list[str]:
    """A folder gives its documents, at any depth."""
    suffixes = {suffix for suffix, kind in SUFFIXES.items() if tables or kind != "csv"}
    found = [file for path in paths for file in (_within(path, suffixes) if Path(path).is_dir() else [path])]

    def is_excluded(file: str) -> bool:
        place = Path(file).resolve()
        root = settings["folder"].resolve()
        name = place.relative_to(root).as_posix() if place.is_relative_to(root) else place.name
        return any(fnmatch(name, glob) or fnmatch(name, glob.rstrip("/") + "/*") for glob in settings["exclude"])

    return [file for file in dict.fromkeys(found) if not (settings.get("exclude") and is_excluded(file))]
