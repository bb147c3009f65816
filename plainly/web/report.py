"""The results of a text's blocks as JSONL, as rows of alternatives, or as a page for comparing and choosing."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from plainly.result import Result, Sentence
from plainly.web import pages
from plainly_core.metrics.statistics import grade, grade_level, reading_counts
from plainly_core.records import candidate_fields, dump_line


def _fields(sentence: Sentence) -> dict[str, Any]:
    lists = {name: list(map(candidate_fields, getattr(sentence, name))) for name in ("alternatives", "rejected")}
    return asdict(sentence) | lists


def as_jsonl(result: Result, *, by_lines: bool) -> str:
    """One object for each sentence; or, if the result is one line's, one with its sentences inside it."""
    rows = list(map(_fields, result.sentences))
    if by_lines:
        source, text = result.source.rstrip("\r\n"), result.text.rstrip("\r\n")
        grades = {"grade_before": round(grade_level([source]), 1), "grade_after": round(grade_level([text]), 1)}
        rows = [{"source": source, "text": text, **grades, "sentences": rows}]
    return "".join(dump_line({"version": 1, **row}) + "\n" for row in rows)


def _versions(sentences: Sequence[Sentence]) -> str:
    versions = [[s.text, *(candidate.text for candidate in s.alternatives)] for s in sentences]
    count = max(map(len, versions), default=0)
    texts = [" ".join(each[min(rank, len(each) - 1)] for each in versions) for rank in range(count)]
    return "\t".join(text.replace("\t", " ") for text in texts)


def with_alternatives(result: Result, *, by_lines: bool) -> str:
    """A line for each sentence, or one for a line's result, with its versions separated by tabs."""
    if by_lines:
        return (_versions(result.sentences) or result.source.rstrip("\r\n")) + "\n"
    return "".join(_versions([sentence]) + "\n" for sentence in result.sentences)


def page_part(result: Result, start: int) -> dict[str, Any]:
    """What the page needs of a block that begins at `start`."""
    parts, position = [], 0
    for sentence in result.sentences:
        texts = dict.fromkeys([sentence.text, *(c.text for c in sentence.alternatives), sentence.source])
        parts.append(
            {
                "before": result.source[position : sentence.start - start],
                "versions": [pages.runs(sentence.source, text) for text in texts],
                "original": list(texts).index(sentence.source),
                "flag": sentence.reason if sentence.hard else None,
            }
        )
        position = sentence.end - start
    counts = [reading_counts(getattr(s, side) for s in result.sentences) for side in ("source", "text")]
    return {"sentences": parts, "after": result.source[position:], "counts": counts}


def as_html(parts: Iterable[dict[str, Any]]) -> Iterator[str]:
    head, tail = pages.template("review.html")
    head += '{"sentences": ['
    between, comma, counts = "", "", np.zeros((2, 3), dtype=int)
    for part in parts:
        for sentence in part["sentences"]:
            yield head + comma + pages.embed({**sentence, "before": between + sentence["before"]})
            head, between, comma = "", "", ", "
        between += part["after"]
        counts += part["counts"]
    grades = [round(grade(*side), 1) for side in counts.tolist()]
    yield f'{head}], "after": {pages.embed(between)}, "grades": {grades}}}{tail}'
