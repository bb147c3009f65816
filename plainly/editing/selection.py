"""The one selection: from proposals to the edits that are made, always judged against the user's sentence."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import TYPE_CHECKING

from plainly.editing.judge import Judge
from plainly.editing.levels import Level
from plainly.editing.proposal import Proposal, apply, kind_of
from plainly.editing.protected import Span, broken_form, lost_names, touched
from plainly.editing.triage import is_above
from plainly_core.english.changes import splice
from plainly_core.metrics.statistics import grade_level
from rerank.guards.readings import words_between
from rerank.guards.rules import violations

if TYPE_CHECKING:
    from rerank.guards.critic import Verdict

_MOST_EDITS = 18  # in the search for the best set
_MOST_FOR_A_GRADE = 5  # edits, in the search for the fewest
_WORDS_BETWEEN_SPLITS = 6
_GRADES_FOR_AN_EDIT = 1.5  # a fall of this many grades is worth as much again as a helpful edit
_MOST_GRADES = 8.0
_RISKY = "may be ungrammatical or change the meaning"


@dataclass(frozen=True)
class Judged:
    proposal: Proposal
    risk: float = 1.0
    gain: float = 0.0
    rejected: tuple[str, ...] = ()


@dataclass(frozen=True)
class Selection:
    versions: list[list[Judged]]  # sets of edits that passed whole, the best first
    passed: list[Judged]
    rejected: list[Judged]


def total_risk(edits: Iterable[Judged]) -> float:
    return 1 - math.prod(1 - edit.risk for edit in edits)


def objections(sentence: str, proposals: Sequence[Proposal], level: Level) -> tuple[str, ...]:
    """What the rules have against making these edits together."""
    changes = tuple(sorted(change for proposal in proposals for change in proposal.changes))
    text = splice(sentence, changes)
    names = () if level.may_drop else lost_names(sentence, text)
    return tuple(dict.fromkeys([*broken_form(sentence, changes), *names, *violations(sentence, text, level.name)]))


def distinct(sentence: str, proposals: Iterable[Proposal]) -> list[Proposal]:
    """Of those that give the same text, the first."""
    by_text: dict[str, Proposal] = {}
    for proposal in proposals:
        by_text.setdefault(apply(sentence, [proposal]), proposal)
    return [proposal for text, proposal in by_text.items() if text != sentence]


def _weigh(sentence: str, proposal: Proposal, verdict: "Verdict", level: Level) -> Judged:
    fall = min(grade_level([sentence]) - grade_level([apply(sentence, [proposal])]), _MOST_GRADES)
    gain = verdict.simpler * (1 + max(fall, 0.0) / _GRADES_FOR_AN_EDIT)
    risk = verdict.risk(may_drop=level.may_drop)
    worthwhile = risk <= min(level.limit, level.limit_for_one) and gain > level.price * risk
    return Judged(proposal, risk, gain, () if worthwhile else (_RISKY,))


def _compatible(sentence: str, one: Judged, other: Judged) -> bool:
    first, second = one.proposal.changes, other.proposal.changes
    both_split = kind_of(sentence, first) == kind_of(sentence, second) == "split"
    return words_between(sentence, first, second) >= (_WORDS_BETWEEN_SPLITS if both_split else 0)


def best_set(sentence: str, edits: Sequence[Judged], level: Level) -> list[Judged]:
    """The compatible edits with the most gain less the price of their risk, within the limit. By branch and bound."""

    def worth(chosen: Iterable[Judged]) -> float:
        return sum(edit.gain - level.price * edit.risk for edit in chosen)

    def search(chosen: list[Judged], left: list[Judged], best: list[Judged]) -> list[Judged]:
        if worth(chosen) + worth(left) <= worth(best):
            return best
        if not left:
            return chosen
        more = [*chosen, left[0]]
        rest = left[1:]
        fitting = [e for e in rest if _compatible(sentence, left[0], e) and total_risk([*more, e]) <= level.limit]
        return search(chosen, rest, search(more, fitting, best))

    return search([], sorted(edits, key=lambda edit: -worth([edit]))[:_MOST_EDITS], [])


def _check_whole(sentence: str, chosen: list[Judged], judge: Judge, level: Level) -> list[Judged]:
    """Edits that are each right may be wrong together. Gives them with their risks as they now read, or rejected."""
    if len(chosen) < 2:
        return chosen
    for count in range(2, len(chosen) + 1) if objections(sentence, [e.proposal for e in chosen], level) else ():
        if reasons := objections(sentence, [edit.proposal for edit in chosen[:count]], level):
            return [replace(chosen[count - 1], rejected=reasons)]
    verdicts = judge.together(sentence, [edit.proposal for edit in chosen])
    again = (_weigh(sentence, edit.proposal, verdict, level) for edit, verdict in zip(chosen, verdicts, strict=True))
    return [max(pair, key=lambda edit: edit.risk) for pair in zip(chosen, again, strict=True)]


def _choose(sentence: str, edits: Sequence[Judged], judge: Judge, level: Level) -> tuple[list[Judged], list[Judged]]:
    """The best set that passes whole, and the edits that fell on the way to it."""
    pool = {edit.proposal: edit for edit in edits}
    while True:
        chosen = best_set(sentence, [edit for edit in pool.values() if not edit.rejected], level)
        checked = _check_whole(sentence, chosen, judge, level)
        if not any(edit.rejected for edit in checked) and total_risk(checked) <= level.limit:
            return checked, [edit for edit in pool.values() if edit.rejected]
        # Risks only rise here, so this ends.
        pool.update((edit.proposal, edit) for edit in checked)


def _fewest(sentence: str, best: list[Judged], judge: Judge, level: Level, grade: float) -> list[Judged]:
    """The fewest of the edits that reach a grade, and of those the safest. All of them, if they fall short."""
    for count in range(1, min(len(best), _MOST_FOR_A_GRADE + 1)):
        for chosen in sorted(combinations(best, count), key=total_risk):
            if not is_above(apply(sentence, [edit.proposal for edit in chosen]), grade):
                checked = _check_whole(sentence, list(chosen), judge, level)
                if not any(edit.rejected for edit in checked) and total_risk(checked) <= level.limit:
                    return checked
    return best


def select(
    sentence: str,
    proposals: Iterable[Proposal],
    protected: Sequence[Span],
    judge: Judge,
    level: Level,
    *,
    versions: int = 1,
    grade: float | None = None,
) -> Selection:
    allowed: list[Proposal] = []
    rejected: list[Judged] = []
    for proposal in distinct(sentence, proposals):
        if reasons := touched(proposal.changes, protected) or objections(sentence, [proposal], level):
            rejected.append(Judged(proposal, rejected=tuple(dict.fromkeys(reasons))))
        else:
            allowed.append(proposal)
    verdicts = judge.each(sentence, allowed)
    judged = [_weigh(sentence, proposal, verdict, level) for proposal, verdict in zip(allowed, verdicts, strict=True)]
    best, fallen = _choose(sentence, judged, judge, level)
    passed = [edit for edit in judged if edit.proposal not in {other.proposal for other in fallen}]
    if grade is not None:
        best = _fewest(sentence, best, judge, level, grade)
    found = {apply(sentence, [edit.proposal for edit in best]): best}
    # Each alternative does without one of the best set's edits, the riskiest first.
    for spared in sorted(best, key=lambda edit: -edit.risk):
        if len(found) == versions:
            break
        other, _ = _choose(sentence, [edit for edit in passed if edit.proposal != spared.proposal], judge, level)
        if other:
            found.setdefault(apply(sentence, [edit.proposal for edit in other]), other)
    return Selection(list(found.values()), passed, [*rejected, *fallen])
