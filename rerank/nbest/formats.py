"""Parsers for the n-best formats of the toolkits. Each gives one entry for each source, in input order."""

import logging
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import Any

from plainly_core.errors import InputError, StrPath
from plainly_core.files.spool import Spool
from plainly_core.files.textio import parse_object
from plainly_core.records import Candidate, is_number, is_text, parse_record
from rerank.nbest.entries import Entries, Entry, in_order, spool_entries

logger = logging.getLogger(__name__)

_FAIRSEQ_ROW = re.compile(r"([SHD])-(\d{1,18})(?:\t|$)")
_FAIRSEQ_LOG = re.compile(r"\d{4}-\d\d-\d\d [\d:]+ \| [A-Z]+ \| fairseq")
_ROW_KIND = re.compile(r"^[HD]\t")  # fairseq's rows, with their ids cut off
_MOSES_ROW = re.compile(r"\s*\d+\s*\|\|\|.*\|\|\|")


def _filled(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip())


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


def _fairseq_pieces(lines: Iterable[str], path: StrPath) -> Iterator[Entry]:
    entry = None
    current: tuple[str, ...] = ()
    for number, line in enumerate(lines, 1):
        if not (row := _FAIRSEQ_ROW.match(line)):
            continue
        previous = current
        current = row.groups()
        kind = row[1]
        rest = line[row.end() :]
        if entry is None or kind == "S" or entry.id != int(row[2]):
            yield from filter(None, [entry])
            entry = Entry(number, rest if kind == "S" else None, id=int(row[2]))
        if kind == "S":
            continue
        score_text, _, text = rest.partition("\t")
        score = _score(score_text, path, number)
        # D- is the detokenised form of the H- before it. Releases that print it score in base 2, older ones in base e.
        if kind == "D":
            score = score and score * math.log(2)
            if previous == ("H", row[2]):
                entry.candidates.pop()
        entry.add([Candidate(text, score)], path)
    yield from filter(None, [entry])


def parse_fairseq(lines: Iterable[str], path: StrPath) -> Entries:
    return in_order(spool_entries(_fairseq_pieces(lines, path)), path, first=0)


def _sockeye_candidates(row: dict[str, Any], path: StrPath, number: int) -> list[Candidate]:
    if "translations" in row:
        texts = row["translations"]
        scores = row.get("scores")
    else:
        texts = [row.get("translation")]
        scores = [row.get("score")]
    if not isinstance(texts, list) or not all(map(is_text, texts)):
        raise InputError(path, 'expected Sockeye\'s JSON, with "translation" or "translations"', number)
    if scores is None:
        scores = [None] * len(texts)
    if not isinstance(scores, list) or len(scores) != len(texts):
        raise InputError(path, 'there must be one of "scores" for each of "translations"', number)
    # Sockeye 3 gives a list for each hypothesis, with the total first. All are negative log-probabilities.
    totals = [score[0] if isinstance(score, list) and score else score for score in scores]
    return [Candidate(text, -total if is_number(total) else None) for text, total in zip(texts, totals, strict=True)]


def parse_sockeye(lines: Iterable[str], path: StrPath) -> Entries:
    def entries() -> Iterator[Entry]:
        for position, (number, line) in enumerate(_filled(lines), 1):
            row = parse_object(line, path, number)
            source_id = row.get("sentence_id", position)
            if not isinstance(source_id, int) or source_id < 1:
                raise InputError(path, f'"sentence_id" must count from 1 without repeats, but is {source_id!r}', number)
            source = row["text"] if is_text(row.get("text")) else None
            yield Entry(number, source, id=source_id, whole=True).add(_sockeye_candidates(row, path, number), path)

    return in_order(spool_entries(entries()), path, first=1)


def _moses_pieces(lines: Iterable[str], path: StrPath) -> Iterator[Entry]:
    entry = None
    for number, line in _filled(lines):
        source_id, *fields = (part.strip() for part in line.split("|||"))
        # Marian puts alignments before the total, and Moses after it.
        totals = [part for part in fields[1:] if _float(part) is not None]
        if not (source_id.isdecimal() and len(source_id) < 19 and totals):
            raise InputError(path, "expected id ||| text ||| features ||| total", number)
        if entry is None or entry.id != int(source_id):
            yield from filter(None, [entry])
            entry = Entry(number, id=int(source_id))
        entry.add([Candidate(fields[0], _score(totals[-1], path, number))], path)
    yield from filter(None, [entry])


def parse_moses(lines: Iterable[str], path: StrPath) -> Entries:
    return in_order(spool_entries(_moses_pieces(lines, path)), path, first=0)


def parse_jsonl(lines: Iterable[str], path: StrPath) -> Entries:
    """Our own records. Ids may be anything; when all are whole numbers they give the order and may have no gaps."""
    records = ((number, parse_record(line, path, number)) for number, line in _filled(lines))
    spool = spool_entries(Entry(n, r.source, id=r.id, whole=True).add(r.candidates, path) for n, r in records)
    numbered = all(isinstance(entry.id, int) for entry in spool)
    return in_order(spool, path, first=None) if numbered else spool.__iter__


def _list_item(item: Any) -> Any:
    """A pipeline of transformers gives each text in an object."""
    keys = ("text", "generated_text", "summary_text", "translation_text")
    return next((item[key] for key in keys if key in item), None) if isinstance(item, dict) else item


def parse_lists(lines: Iterable[str], path: StrPath) -> Entries:
    """A JSON list of candidates on each line."""

    def entries() -> Iterator[Entry]:
        for number, line in _filled(lines):
            items = parse_object(f'{{"items": {line}}}', path, number)["items"]
            texts: list[Any] = list(map(_list_item, items)) if isinstance(items, list) else [None]
            if not all(map(is_text, texts)):
                raise InputError(path, 'expected a list of candidates on each line, such as ["One.", "Two."]', number)
            yield Entry(number).add(map(Candidate, texts), path)

    return spool_entries(entries()).__iter__


def parse_tabs(lines: Iterable[str], path: StrPath) -> Entries:
    """A source's candidates on one line, as `plainly simplify --nbest` writes them."""

    def entries() -> Iterator[Entry]:
        for number, line in enumerate(lines, 1):
            cells = line.split("\t")
            if len(cells) > 1 and any(_float(cell) is not None for cell in cells):
                raise InputError(path, "expected only candidates between the tabs, and no ids or scores", number)
            yield Entry(number).add(map(Candidate, cells), path)

    return spool_entries(entries()).__iter__


def _plain_candidates(lines: Spool[str], path: StrPath) -> Iterator[Candidate]:
    """The first line shows whether there are scores, and where; the others must then have them too."""
    first = _ROW_KIND.sub("", next((line for line in lines if line.strip()), ""))
    mark = "|||" if "|||" in first else "\t"
    score_first = mark in first and _float(first.partition(mark)[0]) is not None
    scored = score_first or ("\t" in first and _float(first.rpartition("\t")[2]) is not None)
    if score_first and mark == "\t" and first.partition(mark)[0].strip().isdecimal():
        raise InputError(path, "the first column seems to hold ids. Write id ||| text ||| score, or leave them out", 1)
    for number, whole in enumerate(lines, 1):
        line = _ROW_KIND.sub("", whole)
        score, _, text = line.partition(mark) if score_first else line.rpartition("\t")[::-1]
        if "\t" in (text if scored else line).strip():
            raise InputError(path, "expected one candidate and at most its score, but there are more columns", number)
        yield Candidate(text, _score(score, path, number) if line.strip() else None) if scored else Candidate(line)


def parse_plain(lines: Spool[str], path: StrPath, size: int) -> Entries:
    """`size` lines for each source, as CTranslate2 and OpenNMT write them."""
    if len(lines) % size:
        raise InputError(path, f"has {len(lines)} lines, which is not a multiple of {size} for each source")
    candidates = _plain_candidates(lines, path)
    spool = spool_entries(Entry(start + 1).add(islice(candidates, size), path) for start in range(0, len(lines), size))
    for entry in spool:
        scores = [candidate.score for candidate in entry.candidates if candidate.score is not None]
        if any(later > earlier for earlier, later in pairwise(scores)):
            message = "%s, line %d: these %d scores are not in falling order. Do they belong to one source?"
            logger.warning(message, path, entry.line, size)
            break
    return spool.__iter__


PARSERS: dict[str, Callable[[Iterable[str], StrPath], Entries]] = {
    "fairseq": parse_fairseq,
    "sockeye": parse_sockeye,
    "moses": parse_moses,
    "jsonl": parse_jsonl,
    "lists": parse_lists,
    "tabs": parse_tabs,
}
FORMATS = (*PARSERS, "plain")


def detect_format(lines: Sequence[str]) -> str:
    """From a list's first lines."""
    first = next((line.strip() for line in lines if line.strip()), "")
    if re.fullmatch(r'\[\s*(?:".*"|\{.*\}|)\s*\]', first) and '"candidates"' not in first:
        return "lists"
    if first in ("{", "[") or re.match(r'\[?\s*\{\s*"', first):
        return "sockeye" if '"translation' in first and '"candidates"' not in first else "jsonl"
    if _MOSES_ROW.match(first):
        return "moses"
    if any(("\t" in line and _FAIRSEQ_ROW.match(line)) or _FAIRSEQ_LOG.match(line) for line in lines):
        return "fairseq"
    cells = next((line.strip().split("\t") for line in lines if "\t" in line.strip()), [])
    return "tabs" if cells and all(_float(cell) is None for cell in cells) else "plain"
