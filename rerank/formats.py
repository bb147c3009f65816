"""Parsers for the n-best formats of the toolkits. Each gives one entry for each source, in input order."""

import logging
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from plainly_core.errors import InputError
from plainly_core.records import Candidate, is_number, is_text, parse_record
from plainly_core.textio import StrPath, parse_object

logger = logging.getLogger(__name__)

_FAIRSEQ_ROW = re.compile(r"([SHD])-(\d+)(?:\t|$)")
_FAIRSEQ_LOG = re.compile(r"\d{4}-\d\d-\d\d [\d:]+ \| [A-Z]+ \| fairseq")
_MOSES_ROW = re.compile(r"\s*\d+\s*\|\|\|.*\|\|\|")


@dataclass
class Entry:
    """What a list holds for one source. Not every format has the source itself."""

    line: int
    source: str | None = None
    candidates: list[Candidate] = field(default_factory=list)
    id: int | str | None = None


def _float(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def _score(text: str, path: StrPath, line: int) -> float | None:
    """Toolkits print infinite scores for empty input; those count as no score."""
    value = _float(text)
    if value is None:
        raise InputError(path, f"expected a score, found {text[:40]!r}", line)
    return value if math.isfinite(value) else None


def _in_order(entries: dict[int, Entry], first: int, path: StrPath) -> list[Entry]:
    ids = sorted(entries)
    for expected, found in enumerate(ids, first):
        if found != expected:
            raise InputError(
                path,
                f"id {expected} is missing (the ids should run from {first} to {ids[-1]}), so the output would not "
                "line up with the input. Was a sentence skipped, or is this one shard of several?",
                entries[found].line,
            )
        entries[found].id = found
    return [entries[found] for found in ids]


def parse_fairseq(lines: Sequence[str], path: StrPath) -> list[Entry]:
    entries: dict[int, Entry] = {}
    current: tuple[str, ...] = ()
    for number, line in enumerate(lines, 1):
        if not (row := _FAIRSEQ_ROW.match(line)):
            continue
        previous, current = current, row.groups()
        kind, rest = row[1], line[row.end() :]
        entry = entries.setdefault(int(row[2]), Entry(number))
        if kind == "S":
            if entry.source is not None:
                raise InputError(path, f"id {row[2]} is already on line {entry.line}. Were two runs joined?", number)
            entry.source = rest
            continue
        score_text, _, text = rest.partition("\t")
        score = _score(score_text, path, number)
        # D- is the detokenised form of the H- before it. Releases that print it score in base 2, older ones in base e.
        if kind == "D":
            score = score and score * math.log(2)
            if previous == ("H", row[2]):
                entry.candidates.pop()
        entry.candidates.append(Candidate(text, score))
    return _in_order(entries, 0, path)


def _sockeye_candidates(row: dict[str, Any], path: StrPath, number: int) -> list[Candidate]:
    if "translations" in row:
        texts, scores = row["translations"], row.get("scores")
    else:
        texts, scores = [row.get("translation")], [row.get("score")]
    if not isinstance(texts, list) or not all(map(is_text, texts)):
        raise InputError(path, 'expected Sockeye\'s JSON, with "translation" or "translations"', number)
    if scores is None:
        scores = [None] * len(texts)
    if not isinstance(scores, list) or len(scores) != len(texts):
        raise InputError(path, 'there must be one of "scores" for each of "translations"', number)
    # Sockeye 3 gives a list for each hypothesis, with the total first. All are negative log-probabilities.
    totals = [score[0] if isinstance(score, list) and score else score for score in scores]
    return [Candidate(text, -total if is_number(total) else None) for text, total in zip(texts, totals, strict=True)]


def parse_sockeye(lines: Sequence[str], path: StrPath) -> list[Entry]:
    entries: dict[int, Entry] = {}
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        row = parse_object(line, path, number)
        source_id = row.get("sentence_id", len(entries) + 1)
        if not isinstance(source_id, int) or source_id < 1 or source_id in entries:
            raise InputError(path, f'"sentence_id" must count from 1 without repeats, but is {source_id!r}', number)
        source = row["text"] if is_text(row.get("text")) else None
        entries[source_id] = Entry(number, source, _sockeye_candidates(row, path, number))
    return _in_order(entries, 1, path)


def parse_moses(lines: Sequence[str], path: StrPath) -> list[Entry]:
    entries: dict[int, Entry] = {}
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        source_id, *fields = (part.strip() for part in line.split("|||"))
        # Marian puts alignments before the total, and Moses after it.
        totals = [part for part in fields[1:] if _float(part) is not None]
        if not source_id.isdecimal() or not totals:
            raise InputError(path, "expected id ||| text ||| features ||| total", number)
        entry = entries.setdefault(int(source_id), Entry(number))
        entry.candidates.append(Candidate(fields[0], _score(totals[-1], path, number)))
    return _in_order(entries, 0, path)


def parse_jsonl(lines: Sequence[str], path: StrPath) -> list[Entry]:
    """Our own records. Ids may be anything; when all are whole numbers they give the order and may have no gaps."""
    entries = []
    for number, line in enumerate(lines, 1):
        if line.strip():
            record = parse_record(line, path, number)
            entries.append(Entry(number, record.source, list(record.candidates), record.id))
    numbered: dict[int, Entry] = {}
    for entry in entries:
        if not isinstance(entry.id, int):
            return entries
        if numbered.setdefault(entry.id, entry) is not entry:
            raise InputError(path, f"id {entry.id} is already on line {numbered[entry.id].line}", entry.line)
    return _in_order(numbered, min(numbered, default=0), path)


def _plain_candidates(lines: Sequence[str], path: StrPath) -> list[Candidate]:
    """The first line shows whether there are scores; the others must then have them too."""
    first = next((line for line in lines if line.strip()), "")
    score_first = "|||" in first and _float(first.partition("|||")[0]) is not None
    if not score_first and not ("\t" in first and _float(first.rpartition("\t")[2]) is not None):
        return [Candidate(line) for line in lines]
    candidates = []
    for number, line in enumerate(lines, 1):
        score, _, text = line.partition("|||") if score_first else line.rpartition("\t")[::-1]
        candidates.append(Candidate(text, _score(score, path, number) if line.strip() else None))
    return candidates


def parse_plain(lines: Sequence[str], path: StrPath, size: int) -> list[Entry]:
    """`size` lines for each source, as CTranslate2 and OpenNMT write them."""
    if len(lines) % size:
        raise InputError(path, f"has {len(lines)} lines, which is not {size} for each source")
    candidates = _plain_candidates(lines, path)
    entries = [Entry(start + 1, None, candidates[start : start + size]) for start in range(0, len(lines), size)]
    for entry in entries:
        scores = [candidate.score for candidate in entry.candidates if candidate.score is not None]
        if any(later > earlier for earlier, later in pairwise(scores)):
            message = "%s, line %d: these %d scores are not in falling order. Do they belong to one source?"
            logger.warning(message, path, entry.line, size)
            break
    return entries


PARSERS: dict[str, Callable[[Sequence[str], StrPath], list[Entry]]] = {
    "fairseq": parse_fairseq,
    "sockeye": parse_sockeye,
    "moses": parse_moses,
    "jsonl": parse_jsonl,
}
FORMATS = (*PARSERS, "plain")


def detect_format(lines: Sequence[str]) -> str:
    first = next((line.strip() for line in lines if line.strip()), "")
    if first in ("{", "[") or re.match(r'\[?\s*\{\s*"', first):
        return "sockeye" if '"translation' in first and '"candidates"' not in first else "jsonl"
    if _MOSES_ROW.match(first):
        return "moses"
    if any(("\t" in line and _FAIRSEQ_ROW.match(line)) or _FAIRSEQ_LOG.match(line) for line in lines):
        return "fairseq"
    return "plain"
