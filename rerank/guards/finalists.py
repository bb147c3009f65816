"""The costly guards, which only the best candidates have to face."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from plainly_core.english.changes import find_changes
from plainly_core.english.tokens import plain_typography
from plainly_core.records import Candidate
from rerank.guards.asides import without_dropped_asides
from rerank.guards.entailment import check_entailment
from rerank.models import Models

Veto = Callable[[str, str], Sequence[str]]  # from a source and a candidate to the reasons for rejecting it

_MOST_RISK = {"light": 0.3, "medium": 0.5, "strong": 0.8}


def _criticise(source: str, candidate: Candidate, models: Models, level: str) -> Candidate:
    source, text = plain_typography(source), plain_typography(candidate.text)
    risk = 0.0
    if text != source:
        (verdict,) = models.critic.together(source, [find_changes(source, text)])
        risk = verdict.risk(may_drop=level != "light")
    reasons = ("may be ungrammatical or change the meaning",) if risk > _MOST_RISK[level] else ()
    return replace(candidate, scores={"risk": risk, **candidate.scores}, rejected=reasons)


def check_finalists(
    source: str,
    ranked: Sequence[Candidate],
    models: Models,
    level: str,
    *,
    wanted: int,
    coverage: float | None = None,
    veto: Veto | None = None,
) -> list[Candidate]:
    """Check candidates from the best down until `wanted` have passed. Those that fail move to the end."""

    def check(candidate: Candidate) -> Candidate:
        if veto and candidate.text != source and (reasons := tuple(veto(source, candidate.text))):
            return replace(candidate, rejected=reasons)
        checked = check_entailment(source, candidate, models.entailment, level, coverage)
        core = source if coverage is None else without_dropped_asides(source, candidate.text)
        return checked if checked.rejected else _criticise(core, checked, models, level)

    passed: list[Candidate] = []
    failed: list[Candidate] = []
    for candidate in ranked:
        checked = check(candidate) if len(passed) < wanted else candidate
        (failed if checked.rejected else passed).append(checked)
    return passed + failed
