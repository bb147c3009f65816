"""One wording for each term throughout a document, and none for a term that the document defines."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from plainly.editing.editor import Draft
from plainly.result import Edit, Sentence, describe
from plainly_core.english.lexicon import is_content_word

_DEFINITION = re.compile(
    r"[\"“'‘*_]([^\W\d_][\w -]{1,60})[,.]?[\"”'’*_]+(?:\)| (?:shall )?"
    r"(?:means?|includes?|refers to|has the (?:same )?meaning|is defined)\b)"
)
# A verb's best wording depends on its object, so only nouns and what describes them count as terms.
_BEFORE_A_VERB = re.compile(
    r"\b(?:to|not|must|may|shall|should|will|would|can|cannot|could|might|please|I|you|we|they|he|she|it|who|which)\W*$",
    re.IGNORECASE,
)


def _term(source: str, edit: Edit) -> str | None:
    found = edit.before.lower().split()
    if edit.kind != "rewording" or _BEFORE_A_VERB.search(source[max(0, edit.start - 12) : edit.start]):
        return None
    if found[:1] in (["a"], ["an"]):
        del found[0]
    is_term = found and all(map(is_content_word, found)) and not found[-1].endswith(("ed", "ing", "ly"))
    return " ".join(found) if is_term else None


def _wording(edit: Edit) -> str:
    return re.sub("^an? ", "", edit.after.lower().strip())


@dataclass
class Wordings:
    """What a document has settled so far. It takes the sentences in order."""

    chosen: dict[str, str] = field(default_factory=dict)  # for each term
    defined: dict[str, list[str]] = field(default_factory=dict)  # terms, by their first word

    def _is_defined(self, source: str, edit: Edit) -> bool:
        lower = source.lower()
        terms = {term for word in re.findall(r"\w+", lower) for term in self.defined.get(word.removesuffix("s"), ())}
        places = (found for term in terms for found in re.finditer(rf"\b{re.escape(term)}s?\b", lower))
        return any(p.start() < edit.end and edit.start < p.end() and p[0] not in edit.after.lower() for p in places)

    def _agreeing(self, draft: Draft, edit: Edit) -> Edit | None:
        """The edit, or one that passed in its place and has the term's first wording."""
        source = draft.sentence.source
        if edit.kind != "glossary" and self._is_defined(source, edit):
            return None
        if not (term := _term(source, edit)):
            return edit
        wording = self.chosen.setdefault(term, _wording(edit))
        options = (other for other in (edit, *draft.spare) if (other.start, other.end) == (edit.start, edit.end))
        return next((other for other in options if _wording(other) == wording), None)

    def _settle(self, draft: Draft) -> Sentence:
        old = draft.sentence
        for term in _DEFINITION.findall(old.source.lower()):
            terms = self.defined.setdefault(re.split(r"\W", term)[0].removesuffix("s"), [])
            if term.strip() not in terms:
                terms.append(term.strip())
        edits = tuple(filter(None, (self._agreeing(draft, edit) for edit in old.edits)))
        if edits == old.edits:
            return old
        risk = round(1 - math.prod(1 - (edit.risk or 0.0) for edit in edits), 4)
        new = describe(old.source, (old.start, old.end), edits, scores={"risk": risk}, rejected=old.rejected)
        reason = None if edits else "no rewrite kept the document's terms"
        return replace(new, alternatives=old.alternatives, reason=reason, hard=new.hard or old.hard)

    def settle(self, drafts: Iterable[Draft]) -> list[Draft]:
        return [replace(draft, sentence=self._settle(draft)) for draft in drafts]
