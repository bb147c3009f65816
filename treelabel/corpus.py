"""Reading (sentence, compression, headline) triples."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Any

from plainly_core.errors import InputError, PlainlyError, StrPath
from plainly_core.files.tables import split_rows, two_columns
from plainly_core.files.textio import iter_lines, read_aligned, read_lines
from plainly_core.files.writing import write_lines

_SENTENCE_COLUMNS = ("sentence", "original", "source")
_COMPRESSION_COLUMNS = ("compression", "compressed", "target")
_HELD_OUT = 200
_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]]*")


@dataclass(frozen=True)
class Triple:
    sentence: str
    compression: str
    headline: str = ""


def _iter_objects(lines: Iterable[str], path: StrPath) -> Iterator[tuple[int, Any]]:
    """JSON objects one after another, on however many lines each, or in an array; with each one's first line."""
    text = "\n".join(lines)
    decoder = json.JSONDecoder()
    position = 0
    line = 1
    while (start := _BETWEEN_OBJECTS.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InputError(path, f"not valid JSON ({error.msg})", error.lineno) from error
        yield line, value
        line += text.count("\n", start, position)


def _field(row: Any, *names: str) -> str | None:
    """The first of these dotted names that the object has as text."""
    for name in names:
        value = row
        for key in name.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        if isinstance(value, str):
            return " ".join(value.split())
    return None


def _read_google(lines: Iterable[str], path: StrPath) -> Iterator[Triple]:
    for line, row in _iter_objects(lines, path):
        sentence = _field(row, "graph.sentence")
        compression = _field(row, "compression.text")
        if sentence is None or compression is None:
            raise InputError(path, "expected Google's format, with graph.sentence and compression.text", line)
        yield Triple(sentence, compression, _field(row, "headline") or "")


def read_triples(paths: Sequence[StrPath]) -> list[Triple]:
    """Google's JSON, a two-column table, or line-aligned files of sentences, compressions and perhaps headlines."""
    return [Triple(*map(_with_real_quotes, astuple(triple))) for triple in _read(paths)]


def _with_real_quotes(text: str) -> str:
    """Google writes `` and '', which no user's text has."""
    return text.replace("``", "“").replace("''", "”")


def _read(paths: Sequence[StrPath]) -> list[Triple]:
    if len(paths) > 3:
        raise PlainlyError("give one corpus, or line-aligned sentences, compressions and perhaps headlines")
    if len(paths) > 1:
        return [Triple(*lines) for lines in zip(*read_aligned(paths), strict=True)]
    lines = read_lines(paths[0])
    first = next(filter(str.strip, lines), "")
    if re.match(r'\s*\[?\s*(\{\s*("|$)|$)', first):
        return list(_read_google(lines, paths[0]))
    rows = split_rows(lines, paths[0], corpus=True)
    hint = "Each row is a sentence and its compression"
    return [Triple(*row[1:]) for row in two_columns(rows, paths[0], _SENTENCE_COLUMNS, _COMPRESSION_COLUMNS, hint)]


def with_headlines(triples: Sequence[Triple], path: StrPath) -> list[Triple]:
    """Add headlines from JSON objects that each have a "sentence" and a "headline"."""
    headlines = {}
    for line, row in _iter_objects(iter_lines(path), path):
        sentence = _field(row, "sentence", "graph.sentence")
        headline = _field(row, "headline")
        if sentence is None or headline is None:
            raise InputError(path, 'expected a "sentence" and a "headline"', line)
        headlines[_with_real_quotes(sentence)] = headline
    return [replace(triple, headline=headlines.get(triple.sentence, triple.headline)) for triple in triples]


def split_triples(triples: Sequence[Triple]) -> dict[str, Sequence[Triple]]:
    """The paper's split: the first 200 for testing, the next 200 for tuning. A small corpus gives a tenth to each."""
    held = min(_HELD_OUT, len(triples) // 10)
    return {"test": triples[:held], "valid": triples[held : 2 * held], "train": triples[2 * held :]}


def write_splits(splits: Mapping[str, Sequence[Triple]], folder: Path) -> None:
    for split, triples in splits.items():
        for part in ("sentence", "compression", "headline"):
            write_lines(folder / f"{split}.{part}", (getattr(triple, part) for triple in triples))
