"""Whether a free rewrite says what its source says.

The rules and the entailment model each object to many faithful paraphrases, and the critic misses some slips. So their
evidence is weighed together, by a logistic regression that recipes/adapter/fit_meaning.py fits.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from plainly_core.english.changes import Change, find_changes
from plainly_core.english.lexicon import content_stems, is_content_word
from plainly_core.english.tokens import plain_typography, words
from rerank.guards.rules import LONGEST, exact_violations, violations

if TYPE_CHECKING:
    from rerank.models import Models

LIKELY = 0.5
_MOST_SHOWN = 3
_SURE = 0.99
_DOUBT_AFTER_A_CHANGE = 2.0


class Evidence(NamedTuple):
    constant: float
    critic: float  # log-odds
    not_entailed: float
    rules: float  # 1 if any objects


_CHANGED = Evidence(constant=-1.67, critic=0.47, not_entailed=1.18, rules=0.32)
_OMITTED = Evidence(constant=-4.32, critic=0.48, not_entailed=1.77, rules=0.28)


@dataclass(frozen=True)
class Comparison:
    risk: float  # that something is changed or invented
    omission: float  # the probability that something is left out
    changed: tuple[str, ...] = ()  # what, if that is likely
    omitted: tuple[str, ...] = ()


def _odds(probability: float) -> float:
    bounded = min(max(probability, 1e-5), 1 - 1e-5)
    return bounded / (1 - bounded)


def _doubt(entailed: float) -> float:
    """The model gives nearly every sound rewrite log-odds of about 6, so a small fall from there says most."""
    return math.asinh(2 * (6 - math.log(_odds(entailed))))


def _probability(weights: Evidence, evidence: Evidence) -> float:
    return 1 / (1 + math.exp(-sum(weight * value for weight, value in zip(weights, evidence, strict=True))))


def gather(source: str, text: str, models: "Models") -> tuple[Evidence, Evidence, list[Change]]:
    """The evidence of a change and that of an omission; and the changes most in doubt."""
    changes = find_changes(source, text)
    verdicts = models.critic.together(source, [(change,) for change in changes])
    forward, reverse = models.large_entailment.probabilities([(source, text), (text, source)])
    altered = set(violations(source, text, "strong"))
    dropped = set(violations(source, text, "medium")) - altered
    wrong = [_odds(verdict.wrong) for verdict in verdicts]
    omits = sum(_odds(verdict.omits) for verdict in verdicts)
    doubtful = [change for odds, change in sorted(zip(wrong, changes, strict=True))[::-1] if 3 * odds >= max(wrong)]
    return (
        Evidence(1.0, math.log(sum(wrong)), _doubt(forward), float(bool(altered))),
        Evidence(1.0, math.log(omits), _doubt(reverse), float(bool(dropped))),
        sorted(doubtful[:_MOST_SHOWN]),
    )


def _described(source: str, text: str, change: Change) -> str:
    before = source[change.start : change.end].strip()
    after = change.after.strip()
    if not any(map(str.isalnum, before + after)):
        return f'changes the break after "{" ".join(source[: change.start].split()[-3:])}"'
    if before and after:
        return f'"{before}" became "{after}"'
    if after:
        return f'moves "{after}"' if after.lower() in source.lower() else f'adds "{after}"'
    return f'moves "{before}"' if before.lower() in text.lower() else f'drops "{before}"'


def _left_out(source: str, text: str) -> Sequence[str]:
    """The stretches of the source that lose the most words for which nothing stands."""
    kept = content_stems(text)
    known = content_stems(source)

    def loss(change: Change) -> int:
        gone = [w for w in words(source[change.start : change.end].lower()) if is_content_word(w) and w[:5] not in kept]
        return len(gone) - len(content_stems(change.after) - known)

    changes = sorted((c for c in find_changes(source, text) if c.start < c.end), key=loss, reverse=True)
    worst = [change for change in changes[:_MOST_SHOWN] if loss(change) > 0] or changes[:1]
    return [f'leaves out "{source[change.start : change.end].strip(" ,")}"' for change in sorted(worst)]


def compare(source: str, text: str, models: "Models") -> Comparison:
    source, text = plain_typography(source), plain_typography(text)
    if source == text:
        return Comparison(0.0, 0.0)
    if not text:
        return Comparison(0.0, 1.0, omitted=(f'leaves out "{source}"',))
    if not source:
        return Comparison(1.0, 0.0, changed=(f'adds "{text}"',))
    if len(source) + len(text) > LONGEST:
        return Comparison(1.0, 1.0, changed=(f"could not be checked: the two are over {LONGEST:,} characters",))
    of_change, of_omission, doubtful = gather(source, text, models)
    exact = exact_violations(source, text)
    risk = max(_probability(_CHANGED, of_change), _SURE if exact else 0.0)
    if risk > LIKELY:  # a change alone stops the rewrite from entailing its source
        of_omission = of_omission._replace(not_entailed=min(of_omission.not_entailed, _DOUBT_AFTER_A_CHANGE))
    omission = _probability(_OMITTED, of_omission)
    changed = exact or [_described(source, text, change) for change in doubtful]
    omitted = _left_out(source, text) if omission > LIKELY else ()
    return Comparison(risk, omission, tuple(changed) if risk > LIKELY else (), tuple(omitted))
