"""A result as JSONL, or as a page for comparing and choosing."""

import json
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import asdict
from itertools import accumulate
from pathlib import Path
from typing import Any

from plainly.layout import split_lines
from plainly.result import Result, Sentence, find_edits
from plainly_core.metrics.statistics import grade_level
from plainly_core.records import candidate_fields, dump_line


def _fields(sentence: Sentence) -> dict[str, Any]:
    lists = {name: list(map(candidate_fields, getattr(sentence, name))) for name in ("alternatives", "rejected")}
    return asdict(sentence) | lists


def by_line(result: Result) -> list[tuple[str, list[Sentence]]]:
    """Each input line, blank or not, with its sentences."""
    sources = split_lines(result.source)
    ends = list(accumulate(map(len, sources)))
    grouped: list[list[Sentence]] = [[] for _ in sources]
    for sentence in result.sentences:
        grouped[bisect_right(ends, sentence.start)].append(sentence)
    return list(zip(sources, grouped, strict=True))


def _line_rows(result: Result) -> Iterator[dict[str, Any]]:
    for (source, sentences), text in zip(by_line(result), split_lines(result.text), strict=True):
        row = {"source": source.rstrip("\r\n"), "text": text.rstrip("\r\n")}
        grades = {"grade_before": round(grade_level([source]), 1), "grade_after": round(grade_level([text]), 1)}
        yield {**row, **grades, "sentences": list(map(_fields, sentences))}


def as_jsonl(result: Result, *, by_lines: bool) -> str:
    """One object for each sentence, or for each input line with its sentences inside it."""
    rows = _line_rows(result) if by_lines else map(_fields, result.sentences)
    return "".join(dump_line({"version": 1, **row}) + "\n" for row in rows)


def _version(source: str, text: str) -> list[list[str]]:
    """The two sides as alternating runs: [same], [before, after], [same] and so on."""
    runs, position = [], 0
    for edit in find_edits(source, text):
        runs += [[source[position : edit.start]], [edit.before, edit.after]]
        position = edit.end
    return [*runs, [source[position:]]]


def as_html(result: Result) -> str:
    parts, position = [], 0
    for sentence in result.sentences:
        texts = dict.fromkeys([sentence.text, *(c.text for c in sentence.alternatives), sentence.source])
        parts.append(
            {
                "before": result.source[position : sentence.start],
                "versions": [_version(sentence.source, text) for text in texts],
                "original": list(texts).index(sentence.source),
                "flag": sentence.reason if sentence.hard else None,
            }
        )
        position = sentence.end
    grades = [round(grade_level(getattr(s, side) for s in result.sentences), 1) for side in ("source", "text")]
    data = {"sentences": parts, "after": result.source[position:], "grades": grades}
    # The page only ever sets textContent, and with no "<" the data cannot close its own element.
    embedded = json.dumps(data).replace("<", "\\u003c")
    return Path(__file__).with_name("report.html").read_text(encoding="utf-8").replace("@DATA@", embedded)
