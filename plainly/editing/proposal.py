"""The unit of all editing: changes to the user's sentence that are made together or not at all."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from plainly_core.english.changes import Change, Changes, find_changes, splice
from plainly_core.english.lexicon import content_stems

_STOP = re.compile(r"[.!?](?= |$)")


@dataclass(frozen=True)
class Proposal:
    changes: Changes  # several, where they need each other: "While X, Y" to "X. But Y"
    proposer: str
    confidence: float | None = None  # the proposer's own, from 0 to 1


def splits(sentence: str, change: Change) -> bool:
    return len(_STOP.findall(change.after)) > len(_STOP.findall(sentence[change.start : change.end]))


def kind_of(sentence: str, changes: Changes) -> str:
    if any(splits(sentence, change) for change in changes):
        return "split"
    return "rewording" if any(change.after.strip(" ,") for change in changes) else "deletion"


def apply(sentence: str, proposals: Iterable[Proposal]) -> str:
    return splice(sentence, [change for proposal in proposals for change in proposal.changes])


def cut_into_edits(sentence: str, rewrite: str, *, near: int = 2) -> Iterator[Changes]:
    """A whole rewrite's changes, in groups. Two go together if `near` words at most part them, or if a word moves."""
    groups: list[list[Change]] = []
    for change in find_changes(sentence, rewrite):
        removed, added = content_stems(sentence[change.start : change.end]), content_stems(change.after)
        first = len(groups)
        if groups and len(sentence[groups[-1][-1].end : change.start].split()) <= near:
            first -= 1
        for number, group in enumerate(groups[:first]):
            if any(added & content_stems(sentence[c.start : c.end]) or removed & content_stems(c.after) for c in group):
                first = number
                break
        groups[first:] = [[*(earlier for group in groups[first:] for earlier in group), change]]
    return map(tuple, groups)
