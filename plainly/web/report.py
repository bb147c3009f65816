"""Edited sentences as JSONL, as rows of alternatives, as a page for choosing edits, or summed up in a line."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from plainly.documents import Document
from plainly.documents.passage import Passage
from plainly.editing.editor import Draft
from plainly.editing.placing import changes_of, in_document
from plainly.editing.triage import is_hard
from plainly.result import Edit, Sentence
from plainly.web import pages
from plainly_core.english.changes import splice
from plainly_core.english.lexicon import syllables
from plainly_core.english.tokens import words
from plainly_core.metrics.statistics import grade, grade_level, reading_counts
from plainly_core.records import candidate_fields, dump_line

_MOST_ALTERNATIVES = 3


def sentence_fields(sentence: Sentence) -> dict[str, Any]:
    lists = {name: list(map(candidate_fields, getattr(sentence, name))) for name in ("alternatives", "rejected")}
    return asdict(sentence) | lists


def as_jsonl(passage: Passage, sentences: Sequence[Sentence], *, by_lines: bool) -> str:
    """One object for each sentence; or, if the passage is a line, one with its sentences inside it."""
    rows = [sentence_fields(in_document(passage, sentence)) for sentence in sentences]
    if by_lines:
        source, text = passage.text, splice(passage.text, changes_of(sentences))
        grades = {"grade_before": round(grade_level([source]), 1), "grade_after": round(grade_level([text]), 1)}
        rows = [{"source": source, "text": text, **grades, "sentences": rows}]
    return "".join(dump_line({"version": 1, **row}) + "\n" for row in rows)


def with_alternatives(passage: Passage, sentences: Sequence[Sentence], *, by_lines: bool) -> str:
    """A line for each sentence, or one for a passage that is a line, with its versions separated by tabs."""

    def versions(sentence: Sentence) -> list[str]:
        return [sentence.text, *(candidate.text for candidate in sentence.alternatives)]

    def line(rank: int) -> str:
        return splice(passage.text, [(s.start, s.end, versions(s)[: rank + 1][-1]) for s in sentences])

    if by_lines:
        rows = [list(map(line, range(max(map(len, map(versions, sentences)), default=1))))]
    else:
        rows = [versions(in_document(passage, sentence)) for sentence in sentences]
    return "".join("\t".join(text.replace("\t", " ") for text in row) + "\n" for row in rows)


class Summary:
    def __init__(self, target: float | None) -> None:
        self.sentences = 0
        self.missed = 0
        self._target = target
        self._changed = 0
        self._edits = 0
        self._counts = np.zeros((2, 3), dtype=int)

    def add(self, sentences: Iterable[Sentence]) -> None:
        for sentence in sentences:
            self.sentences += 1
            self.missed += self._target is not None and sentence.hard
            self._changed += bool(sentence.edits)
            self._edits += len(sentence.edits)
            self._counts += [reading_counts([sentence.source]), reading_counts([sentence.text])]

    def __str__(self) -> str:
        before, after = (grade(*side) for side in self._counts.tolist())
        line = f"changed {self._changed:,} of {self.sentences:,} sentences, with {self._edits:,} edits; "
        line += f"grade {before:.1f} before and {after:.1f} after"
        if self.missed:
            line += (
                f"; {self.missed:,} could not be brought safely to grade {self._target:g} (`plainly check` lists them)"
            )
        return line


def _overlap(one: Edit, other: Edit) -> bool:
    return one.start <= other.end and other.start <= one.end


def _options(draft: Draft, edit: Edit) -> list[Edit]:
    """An edit, and others that passed and could take its place."""
    others = [other for other in draft.sentence.edits if other != edit]
    rivals = [e for e in draft.spare if _overlap(e, edit) and not any(_overlap(e, other) for other in others)]
    distinct = [rival for rival in rivals if (rival.before, rival.after) != (edit.before, edit.after)]
    return [edit, *sorted(distinct, key=lambda rival: rival.risk or 0.0)[:_MOST_ALTERNATIVES]]


def page_sentence(draft: Draft, passage: Passage | None = None) -> dict[str, Any]:
    """What the page needs of a sentence. With its passage, it is shown as it is written in the document."""

    def placed(*edits: Edit) -> Sentence:
        bare = replace(draft.sentence, edits=edits, alternatives=(), rejected=())
        return in_document(passage, bare) if passage else bare

    choices = [[placed(option).edits[0] for option in _options(draft, edit)] for edit in draft.sentence.edits]
    sentence = placed()
    texts = [sentence.source, *(option.after for options in choices for option in options)]
    return {
        "start": sentence.start,
        "end": sentence.end,
        "source": sentence.source,
        "counts": reading_counts([draft.sentence.source]),
        "syllables": {word: syllables(word) for text in texts for word in words(text.lower())},
        "hard": sentence.hard or (bool(choices) and is_hard(draft.sentence.text)),
        "choices": [[{**asdict(e), "runs": pages.runs(e.before, e.after)} for e in options] for options in choices],
    }


def as_html(document: Document, results: Iterable[Sequence[Draft]], name: str) -> str:
    """The page gives back the text of a text or Word document, and the prose alone of a web page or a table."""
    results = list(results)
    passages = []
    is_text = document.format not in ("html", "csv")
    source = "".join(map(str, document.write([()] * len(results)))).removeprefix("\ufeff") if is_text else ""
    for passage, drafts in zip(document.passages(), results, strict=True):
        start = passage.pieces[0].start if is_text else len(source)
        sentences = [page_sentence(draft, passage if is_text else None) for draft in drafts]
        for sentence in sentences if is_text else ():
            sentence["start"] -= start
            sentence["end"] -= start
        text = source[start : passage.pieces[-1].end] if is_text else passage.text
        passages.append({"role": passage.role, "start": start, "text": text, "sentences": sentences})
        if not is_text:
            source += text + "\n\n"
    return pages.page("review.html", {"name": name, "source": source, "passages": passages})
