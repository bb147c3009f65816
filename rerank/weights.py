"""The weights of Equation 2: presets, `name=value` lists and files."""

import json
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from plainly_core.errors import InputError, PlainlyError, StrPath
from plainly_core.files.textio import parse_object, read_lines
from plainly_core.files.writing import write_lines
from plainly_core.records import is_number
from plainly_core.storage import Format

_FORMAT = Format("plainly-rerank-weights", 1)
PRESETS = {
    "fa": {"fluency": 1 / 2, "adequacy": 1 / 2},
    "fas": {"fluency": 1 / 3, "adequacy": 1 / 3, "simplicity": 1 / 3},
}


def _usable(weights: Any) -> bool:
    return isinstance(weights, Mapping) and all(map(is_number, weights.values())) and any(weights.values())


def _read(path: StrPath) -> dict[str, float]:
    """A bare {"name": weight} object, as a user might write, is version 1."""
    weights = parse_object("\n".join(read_lines(path)), path)
    if "format" in weights:
        _FORMAT.check(weights, path)
        weights = weights.get("weights", {})
    if not _usable(weights):
        raise InputError(path, 'expected weights such as {"fluency": 0.5, "adequacy": 0.5}, not all 0')
    return weights


def write_weights(path: StrPath, weights: Mapping[str, float], **notes: Any) -> None:
    write_lines(path, [json.dumps({**_FORMAT.header(), "weights": weights, **notes}, indent=2)])


def resolve_weights(spec: StrPath | Mapping[str, float]) -> dict[str, float]:
    """Turn a preset's name, a file, `name=value,...` or a mapping into weights."""
    weights: Any = spec
    if isinstance(spec, str | PathLike):
        if str(spec).lower() in PRESETS:
            return dict(PRESETS[str(spec).lower()])
        if Path(spec).exists():
            return _read(spec)
        try:
            weights = {name.strip(): float(value) for name, value in (i.split("=") for i in str(spec).split(","))}
        except ValueError:
            weights = None
    if not _usable(weights):
        raise PlainlyError(
            f"{spec}: weights are fa, fas, an existing file, or a list such as fluency=1,adequacy=2 (not all 0)"
        )
    return dict(weights)
