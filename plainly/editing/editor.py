"""A sentence's path: glossary, protected spans, proposers, selection, and back to the user's own characters."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from plainly.documents.places import Place
from plainly.editing.engine import Engine
from plainly.editing.proposal import Proposal, kind_of
from plainly.editing.protected import Span, protected_spans
from plainly.editing.selection import Judged, select, total_risk
from plainly.editing.settings import Settings
from plainly.editing.triage import reason_to_skip, too_long
from plainly.editing.view import View
from plainly.result import Edit, Sentence, describe, edited
from plainly_core.english.changes import Change
from plainly_core.files import limits
from plainly_core.records import Candidate
from plainly_core.running.threads import in_threads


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
    """Threads may share one."""

    def __init__(self, engine: Engine, settings: Settings) -> None:
        self._engine = engine
        self._settings = settings

    def _glossed(self, place: Place) -> list[Change]:
        """A glossary's term is replaced across formats, but never in code."""
        return [change for change in self._settings.glossary.changes(place.source) if place.leaves_fixed(change)]

    def _protected(self, place: Place, view: View) -> list[Span]:
        return [
            *view.glossed,
            *(Span(*view.span(*span), "code, a field or a symbol") for span in place.fixed),
            *(Span(*view.span(seam, seam), "the formatting") for seam in place.seams),
            *protected_spans(view.text, [view.span(*span) for span in place.quotations], self._settings.keep),
        ]

    def _proposals(self, place: Place, view: View) -> Iterator[Proposal]:
        for proposer in self._engine.models().proposers:
            for proposal in proposer(view.text, self._settings.level):
                if not proposal.changes or (not place.may_split and kind_of(view.text, proposal.changes) == "split"):
                    continue
                # An edit is shown as one span, which cannot hold one of the glossary's.
                start, end = proposal.changes[0].start, proposal.changes[-1].end
                if not any(start < span.end and span.start < end for span in view.glossed):
                    yield proposal

    def draft(self, place: Place) -> Draft:
        source = place.source
        settings = self._settings
        finish = partial(describe, source, place.span, target=settings.grade)
        if len(source) > limits.SENTENCE:
            return Draft(finish(reason=too_long(source)))
        changes = self._glossed(place)
        glossed = [Edit(start, end, source[start:end], after, 1.0, kind="glossary") for start, end, after in changes]
        if reason := reason_to_skip(edited(source, glossed), settings.grade):
            return Draft(finish(glossed, reason=reason))
        models = self._engine.models()
        if not all(proposer.fits(edited(source, glossed)) for proposer in models.proposers):
            return Draft(finish(glossed, reason=too_long(source)))

        view = View(source, changes)
        proposals = self._proposals(place, view)
        found = select(
            view.text,
            proposals,
            self._protected(place, view),
            models.judge,
            settings.level,
            versions=settings.versions,
            grade=settings.grade,
        )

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

    def drafts(self, places: Sequence[Place]) -> list[Draft]:
        done: list[Draft] = []
        # Text that needs no model must not load one.
        while len(done) < len(places) and not self._engine.loaded:
            done.append(self.draft(places[len(done)]))
        if models := self._engine.loaded:
            done += in_threads(models.workers, [partial(self.draft, place) for place in places[len(done) :]])
        return done
