"""The hard parts of a document, each at its place."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from plainly.documents import Document
from plainly.documents.places import Place, with_places
from plainly.editing.glossary import Glossary, Terms, opens_sentence, read_glossary
from plainly.editing.protected import protected_spans, touched
from plainly.editing.settings import Wording, check_grade, terms_from
from plainly.editing.triage import reason_not_prose
from plainly.proposers import BUNDLED
from plainly_core.english.changes import Change
from plainly_core.english.facts.literals import without_literals
from plainly_core.english.lexicon import syllables, zipf
from plainly_core.english.tokens import words
from plainly_core.errors import PlainlyError
from plainly_core.metrics.statistics import grade as grade_of

if TYPE_CHECKING:
    from plainly.editing.editor import Editor

GRADE = 12.0
MAX_WORDS = 30
RULES = {
    "long-sentence": "A sentence has too many words.",
    "grade": "A sentence is above the target reading grade.",
    "hard-word": "A word or phrase may have a plainer one.",
    "glossary": "A term has a preferred wording.",
}
_FEWEST_FOR_A_GRADE = 12  # words; in fewer, one long name decides the grade
_EVERYDAY = 4.5  # on the Zipf scale: such a word is not worth a finding


@dataclass(frozen=True)
class Finding:
    """`line` and `column` count from 1, in characters. In a Word document, `line` is the paragraph."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int  # just after the last character
    rule: str
    message: str
    suggestion: str | None = None


@dataclass(frozen=True)
class Report:
    path: str
    findings: list[Finding]
    grade: float
    sentences: int
    in_paragraphs: bool = False


class _Found(NamedTuple):
    start: int
    end: int
    rule: str
    message: str
    suggestion: str | None = None


@cache
def _plain_wording() -> Glossary:
    listed = read_glossary(BUNDLED / "plain-wording.tsv")
    return Glossary({term: plain for term, plain in listed.items() if " " in term or zipf(term) < _EVERYDAY})


class Checker:
    def __init__(
        self,
        *,
        grade: float = GRADE,
        max_words: int = MAX_WORDS,
        glossary: Wording = None,
        keep: Iterable[str] = (),
        editor: "Editor | None" = None,
    ) -> None:
        """With an editor, a hard sentence comes with its rewrite."""
        check_grade(grade)
        if grade is None or not isinstance(max_words, int) or max_words < 1:
            raise PlainlyError("grade must be a number, and max_words 1 or more")
        kept, wording = terms_from(keep, glossary)
        self._grade = grade
        self._max_words = max_words
        self._glossary = Glossary({**wording, **{term: term for term in kept}})
        self._keep = Terms([*kept, *wording, *wording.values()], any_case=True)
        self._editor = editor

    def _whole(self, place: Place, count: int, grade: float) -> Iterator[_Found]:
        span = 0, len(place.source)
        if count > self._max_words:
            message = f"This sentence has {count} words (grade {grade:.0f}); the limit is {self._max_words}."
            yield _Found(*span, "long-sentence", message)
        elif count >= _FEWEST_FOR_A_GRADE and round(grade, 1) > self._grade:
            yield _Found(*span, "grade", f"This sentence is at grade {grade:.1f}; the target is {self._grade:g}.")

    def _terms(self, place: Place) -> Iterator[_Found]:
        source = place.source
        for start, end, after in filter(place.leaves_fixed, self._glossary.changes(source)):
            yield _Found(start, end, "glossary", f'Write "{after}" for "{source[start:end]}".', after)
        changes = list(filter(place.leaves_fixed, _plain_wording().changes(source)))
        protected = protected_spans(source, place.quotations, self._keep) if changes else []
        for change in changes:
            start, end, after = _without_article(source, change)
            is_name = source[start].isupper() and not opens_sentence(source, start)
            if not is_name and not touched((change,), protected):
                yield _Found(start, end, "hard-word", f'"{source[start:end]}" may be plainer as "{after}".', after)

    def _suggestions(self, places: Sequence[Place]) -> list[str | None]:
        if not self._editor:
            return [None] * len(places)
        return [draft.sentence.text if draft.sentence.edits else None for draft in self._editor.drafts(places)]

    def check(self, document: Document, path: str) -> Report:
        findings: list[Finding] = []
        hard: dict[int, Place] = {}  # by the index of its finding
        totals = [0, 0, 0]
        for passage, places in with_places(document.passages()):
            for place in places:
                found = list(self._terms(place))
                if not reason_not_prose(place.source):
                    own = words(without_literals(place.source))
                    counts = 1, len(own), sum(map(syllables, own))
                    totals = [total + count for total, count in zip(totals, counts, strict=True)]
                    for whole in self._whole(place, len(own), grade_of(*counts)):
                        hard[len(findings)] = place
                        found.append(whole)
                found.sort(key=lambda one: (one.start, -one.end, one.rule == "glossary"))
                for start, end, rule, message, suggestion in found:
                    line, column = document.position(passage.offset(place.start + start))
                    end_line, last = document.position(passage.offset(place.start + end - 1))
                    findings.append(Finding(path, line, column, end_line, last + 1, rule, message, suggestion))
        for index, suggestion in zip(hard, self._suggestions(list(hard.values())), strict=True):
            findings[index] = replace(findings[index], suggestion=suggestion)
        return Report(path, findings, round(grade_of(*totals), 1), totals[0], document.format == "docx")


def _without_article(source: str, change: Change) -> Change:
    """A finding points at the word, though "a" may have to become "an" too."""
    before = source[change.start : change.end]
    if before.lower().startswith(("a ", "an ")) and change.after.lower().startswith(("a ", "an ")):
        return Change(change.start + before.index(" ") + 1, change.end, change.after.partition(" ")[2])
    return change
