"""Stored models: arrays and JSON in one safetensors file, with a format name and a version."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from plainly_core.errors import InputError, StrPath
from plainly_core.files.backups import note_input
from plainly_core.files.writing import replacing

BUNDLED_MODELS = Path(__file__).parent / "models"


@dataclass(frozen=True)
class Format:
    """A kind of stored file, and the newest version of it that this release reads and writes."""

    name: str
    version: int

    def header(self) -> dict[str, Any]:
        return {"format": self.name, "version": self.version}

    def check(self, header: Mapping[str, Any], path: StrPath, line: int | None = None) -> None:
        if header.get("format") != self.name or not isinstance(header.get("version"), int):
            raise InputError(path, f"this is not a {self.name} file", line)
        if header["version"] > self.version:
            raise InputError(
                path,
                f"this is version {header['version']} of the {self.name} format, and this release reads up to "
                f"version {self.version}. Upgrade plainly",
                line,
            )

    def comment(self) -> str:
        """The first line of a text file in this format."""
        return f"# {self.name} version {self.version}"

    def check_comment(self, first_line: str, path: StrPath) -> None:
        """A file that a user wrote without that line is version 1."""
        if found := re.match(rf"#\s*{self.name}\s+version\s+(\d+)", first_line):
            self.check({"format": self.name, "version": int(found[1])}, path, 1)

    def without_comments(self, lines: Iterable[str], path: StrPath) -> Iterator[str]:
        """Check the version, and give an empty line in the place of each that starts with "#"."""
        for number, line in enumerate(lines, 1):
            comment = line.removeprefix('"')  # a spreadsheet may have quoted it
            if number == 1:
                self.check_comment(comment, path)
            yield "" if line.startswith("#") or comment.startswith("# ") else line

    def save(self, path: StrPath, arrays: Mapping[str, np.ndarray], fields: Mapping[str, Any]) -> None:
        from safetensors.numpy import save

        metadata = {"plainly": json.dumps({**self.header(), **fields}, ensure_ascii=False)}
        with replacing(path) as temporary:
            temporary.write_bytes(save({k: np.ascontiguousarray(v) for k, v in arrays.items()}, metadata))

    @contextmanager
    def open(self, path: StrPath) -> Iterator[tuple[dict[str, np.ndarray], dict[str, Any]]]:
        """Give the arrays and the fields. A name missing from either is reported as damage to the file."""
        from safetensors import SafetensorError, safe_open

        if not Path(path).is_file():
            raise InputError(path, f"no such file; expected a {self.name} file")
        note_input(Path(path))
        try:
            with safe_open(str(path), framework="numpy") as stored:
                fields = json.loads((stored.metadata() or {}).get("plainly", "{}"))
                self.check(fields, path)
                arrays = {name: stored.get_tensor(name) for name in stored.keys()}  # noqa: SIM118 (not a dict)
            yield arrays, fields
        except (SafetensorError, json.JSONDecodeError, KeyError) as error:
            raise InputError(path, f"this {self.name} file is damaged or cut short ({error})") from error
