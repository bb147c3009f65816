"""A sentence's path: glossary, protected spans, proposers, selection, and back to the user's own characters."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from threading import Lock
from typing import TYPE_CHECKING, Any

from plainly.documents.layout import Block, Place
from plainly.editing.glossary import Glossary, Terms
from plainly.editing.levels import Level
from plainly.editing.proposal import kind_of
from plainly.editing.protected import protected_spans
from plainly.editing.selection import Judged, select, total_risk
from plainly.editing.triage import reason_to_skip, too_long
from plainly.editing.view import View
from plainly.result import Edit, Sentence, describe, edited
from plainly_core.files import limits
from plainly_core.records import Candidate
from plainly_core.running.threads import in_threads

if TYPE_CHECKING:
    from plainly.proposers import Proposer
    from rerank.guards.critic import Critic


@dataclass(frozen=True)
class Models:
    proposers: Sequence["Proposer"]
    critic: "Critic"
    workers: int = 1  # sentences to edit at once


@dataclass(frozen=True)
class Draft:
    """A sentence edited by itself, before its wording is made to agree with the rest of the document."""

    sentence: Sentence
    spare: tuple[Edit, ...] = ()  # other edits that passed

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Draft":
        """The reverse of `asdict`."""
        sentence = dict(fields["sentence"])
        sentence["edits"] = tuple(Edit(**edit) for edit in sentence["edits"])
        for name in ("alternatives", "rejected"):
            sentence[name] = tuple(Candidate(**{**row, "rejected": tuple(row["rejected"])}) for row in sentence[name])
        return cls(Sentence(**sentence), tuple(Edit(**edit) for edit in fields["spare"]))


def _public(source: str, view: View, judged: Judged) -> Edit:
    proposal = judged.proposal
    start, end, after = view.restore(proposal.changes)
    confidence = None if proposal.confidence is None else round(proposal.confidence, 3)
    kind = kind_of(view.text, proposal.changes)
    return Edit(start, end, source[start:end], after, confidence, round(judged.risk, 4), kind)


class Editor:
    """Threads may share one. The models load when a sentence first needs them."""

    def __init__(
        self, load: Callable[[], Models], level: Level, *, glossary: Glossary, keep: Terms, versions: int = 1
    ) -> None:
        self._load = load
        self._level = level
        self._glossary = glossary
        self._keep = keep
        self._versions = versions
        self._loaded: Models | None = None
        self._loading = Lock()

    def _models(self) -> Models:
        with self._loading:
            self._loaded = self._loaded or self._load()
            return self._loaded

    def draft(self, place: Place, span: tuple[int, int]) -> Draft:
        source = place.source
        finish = partial(describe, source, span)
        if len(source) > limits.SENTENCE:
            return Draft(finish(reason=too_long(source)))
        changes = list(self._glossary.changes(source))
        glossed = [Edit(start, end, source[start:end], after, 1.0, kind="glossary") for start, end, after in changes]
        if reason := reason_to_skip(edited(source, glossed)):
            return Draft(finish(glossed, reason=reason))
        models = self._models()
        if not all(proposer.fits(edited(source, glossed)) for proposer in models.proposers):
            return Draft(finish(glossed, reason=too_long(source)))

        view = View(source, changes)
        quoted = [view.span(*quotation) for quotation in place.quotations]
        protected = [*view.glossed, *protected_spans(view.text, quoted, self._keep)]
        proposals = [proposal for proposer in models.proposers for proposal in proposer(view.text)]
        # An edit is shown as one span, which cannot hold one of the glossary's.
        proposals = [
            proposal
            for proposal in proposals
            if not any(proposal.changes[0].start < s.end and s.start < proposal.changes[-1].end for s in view.glossed)
        ]
        found = select(view.text, proposals, protected, models.critic, self._level, versions=self._versions)

        def edits(version: Sequence[Judged]) -> list[Edit]:
            return [*glossed, *(_public(source, view, judged) for judged in version)]

        def scores(version: Sequence[Judged]) -> dict[str, float]:
            return {"risk": round(total_risk(version), 4)}

        best, *others = found.versions
        if not best:
            reason = "no rewrite passed the guards" if found.rejected else "no rewrite was better"
        sentence = finish(
            edits(best),
            scores=scores(best),
            alternatives=[Candidate(edited(source, edits(other)), scores=scores(other)) for other in others],
            rejected=[Candidate(edited(source, edits([edit])), rejected=edit.rejected) for edit in found.rejected],
            reason=reason,
        )
        return Draft(sentence, tuple(_public(source, view, judged) for judged in found.passed))

    def drafts(self, blocks: Sequence[Block]) -> list[list[Draft]]:
        """For each block, one for each sentence."""
        places = [[(place, block.span(place)) for place in block.places()] for block in blocks]
        waiting = [pair for pairs in places for pair in pairs]
        done: list[Draft] = []
        # Text that needs no model must not load one.
        while len(done) < len(waiting) and not self._loaded:
            done.append(self.draft(*waiting[len(done)]))
        if self._loaded:
            done += in_threads(self._loaded.workers, [partial(self.draft, *pair) for pair in waiting[len(done) :]])
        results = iter(done)
        return [[next(results) for _ in pairs] for pairs in places]
