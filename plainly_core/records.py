"""The record that every generator yields and everything later consumes: a source with its candidates."""

import json
import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from plainly_core.errors import InputError, PlainlyError, StrPath
from plainly_core.files.textio import iter_raw_lines, parse_object
from plainly_core.storage import Format

_FORMAT = Format("plainly-nbest", 1)


@dataclass(frozen=True)
class Candidate:
    text: str
    score: float | None = None  # the generator's, a natural log; higher is better
    scores: Mapping[str, float] = field(default_factory=dict)
    cluster: int | None = None
    pruned: bool = False  # another candidate stands for its cluster
    total: float | None = None  # Equation 2
    rejected: tuple[str, ...] = ()  # the meaning guards' reasons


@dataclass(frozen=True)
class Record:
    source: str
    candidates: tuple[Candidate, ...]
    id: int | str | None = None


def candidate_fields(candidate: Candidate) -> dict[str, Any]:
    """A candidate as JSON, without the fields that are not set."""
    return {name: value for name, value in vars(candidate).items() if value not in (None, {}, ())}


def dump_record(record: Record, **more: Any) -> str:
    fields = {} if record.id is None else {"id": record.id}
    candidates = [candidate_fields(candidate) for candidate in record.candidates]
    row = {"version": _FORMAT.version, **fields, "source": record.source, **more, "candidates": candidates}
    return dump_line(row)


def dump_line(row: Mapping[str, Any]) -> str:
    """JSON on one line, even for readers that break lines at Unicode separators."""
    return json.dumps(row, ensure_ascii=False).translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)})


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) <= sys.float_info.max


def is_text(value: Any) -> bool:
    """JSON can spell half of a surrogate pair, which no output could hold."""
    return isinstance(value, str) and not re.search("[\ud800-\udfff]", value)


def check_text(value: Any, what: str) -> None:
    if not is_text(value):
        raise PlainlyError(f"{what} must be a string of valid Unicode, not {value!r:.40}")


def parse_record(line: str, path: StrPath, number: int) -> Record:
    row = parse_object(line, path, number)
    _FORMAT.check({**_FORMAT.header(), "version": row.get("version", 1)}, path, number)
    if not is_text(row.get("source")) or not isinstance(row.get("candidates"), list):
        raise InputError(path, 'expected {"source": "...", "candidates": [{"text": "..."}]}', number)
    candidates = []
    for item in row["candidates"]:
        fields = {"text": item} if isinstance(item, str) else item
        if not isinstance(fields, dict) or not is_text(fields.get("text")):
            raise InputError(path, 'each candidate needs a "text"', number)
        score = fields.get("score")
        scores = fields.get("scores") or {}
        if not (score is None or is_number(score)):
            raise InputError(path, f'a candidate\'s "score" must be a finite number, not {score!r}', number)
        if not isinstance(scores, dict) or not all(map(is_number, scores.values())):
            raise InputError(path, 'a candidate\'s "scores" must map names to finite numbers', number)
        candidates.append(
            Candidate(fields["text"], score, scores, pruned=bool(fields.get("pruned") or fields.get("rejected")))
        )
    return Record(row["source"], tuple(candidates), row.get("id"))


def iter_records(path: StrPath) -> Iterator[Record]:
    for number, line in enumerate(iter_raw_lines(path), 1):
        if line.strip():
            yield parse_record(line, path, number)
