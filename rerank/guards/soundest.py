"""The default selection: the best candidate once each is discounted by the chance that it loses the meaning."""

from collections.abc import Sequence
from dataclasses import replace

from plainly_core.english.tokens import plain_typography
from plainly_core.records import Candidate
from rerank.guards.finalists import Veto
from rerank.guards.meaning import Comparison, compare
from rerank.models import Models

_MOST_RISK = 0.8
_MOST_OMISSION = 0.9
_ENOUGH = 6  # candidates that have passed, after which the search for a better one ends


def soundness(found: Comparison) -> float:
    return (1 - found.risk) * (1 - found.omission / 2)


def _judge(source: str, candidate: Candidate, models: Models, veto: Veto | None) -> Candidate:
    if veto and (reasons := tuple(veto(source, candidate.text))):
        return replace(candidate, rejected=reasons)
    found = compare(source, candidate.text, models)
    reasons = found.changed if found.risk > _MOST_RISK else ()
    if found.omission > _MOST_OMISSION:
        reasons += found.omitted
    scores = {**candidate.scores, "risk": found.risk, "omission": found.omission}
    return replace(candidate, scores=scores, total=(candidate.total or 0.0) * soundness(found), rejected=reasons)


def choose_soundest(
    source: str, ranked: Sequence[Candidate], models: Models, *, wanted: int, in_order: bool, veto: Veto | None = None
) -> list[Candidate]:
    """Judge from the top down, until no total that is left could win. With `in_order`, the first that passes wins.

    A copy of the source comes after every rewrite that has passed.
    """
    is_copy = [plain_typography(candidate.text) == plain_typography(source) for candidate in ranked]
    waiting = [candidate for candidate, copy in zip(ranked, is_copy, strict=True) if not copy]
    copies = [candidate for candidate, copy in zip(ranked, is_copy, strict=True) if copy]
    passed: list[Candidate] = []
    failed: list[Candidate] = []
    for candidate in waiting:
        if len(passed) >= wanted:
            is_beaten = (passed[wanted - 1].total or 0.0) >= (candidate.total or 0.0)
            if in_order or is_beaten or len(passed) >= _ENOUGH:
                break
        judged = _judge(source, candidate, models, veto)
        (failed if judged.rejected else passed).append(judged)
        if not in_order:
            passed.sort(key=lambda each: -(each.total or 0.0))
    return [*passed, *waiting[len(passed) + len(failed) :], *copies, *failed]
