"""More candidates at no cost in decoding, from the edits that the model's rewrites make.

A rewrite often has one good edit beside one that loses something, and two rewrites often simplify different words.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean

from plainly.documents.layout import splice
from plainly.result import Edit, find_edits, join_edits
from plainly_core.english.lexicon import content_stems
from plainly_core.records import Candidate

_STOP = re.compile(r"[.!?]")
_SEVERAL = 3
_LEAST_GAP = 1  # unchanged words between edits from different rewrites


def _apply(source: str, edits: Iterable[Edit]) -> str:
    return splice(source, sorted((edit.start, edit.end, edit.after) for edit in edits))


def _splits(edit: Edit) -> bool:
    return len(_STOP.findall(edit.after)) != len(_STOP.findall(edit.before))


def _one_split(first: Edit, gap: str, second: Edit) -> bool:
    """A split is joined with any edit up to three words away, since the new sentence needs both to be whole."""
    return len(gap.split()) <= 3 and (_splits(first) or _splits(second))


def _sort_edits(source: str, text: str) -> tuple[list[Edit], list[Edit], bool]:
    """The edits that reword and those that mostly drop; and whether no word moves, so that each can stand alone."""
    kept, known = content_stems(text), content_stems(source)
    rewording: list[Edit] = []
    dropping: list[Edit] = []
    local = True
    for edit in join_edits(source, find_edits(source, text), _one_split):
        before, after = content_stems(edit.before), content_stems(edit.after)
        in_place = before & kept == after & known
        # A new sentence may repeat the subject.
        local = local and (in_place or (_splits(edit) and before & kept <= after))
        drops = in_place and not _splits(edit) and len(before - kept) > 2 * len(after - known)
        (dropping if drops else rewording).append(edit)
    return rewording, dropping, local


def _merge(source: str, votes: dict[Edit, list[float]], least: int, floor: float) -> Iterator[Candidate]:
    """The most popular edit, then the two most popular that keep clear of each other, and so on."""

    def clear(one: Edit, other: Edit) -> bool:
        return len(source[min(one.end, other.end) : max(one.start, other.start)].split()) >= _LEAST_GAP

    chosen: list[Edit] = []
    for edit in sorted(votes, key=lambda edit: (-len(votes[edit]), -max(votes[edit]))):
        trusted = max(votes[edit]) >= floor or len(votes[edit]) >= _SEVERAL
        if trusted and len(votes[edit]) >= least and all(clear(edit, other) for other in chosen):
            chosen.append(edit)
            yield Candidate(_apply(source, chosen), max(floor, fmean(max(floor, *votes[edit]) for edit in chosen)))


def recombine(source: str, rewrites: Sequence[Candidate], floor: float) -> Iterator[Candidate]:
    """Each rewrite with what it dropped put back; and the edits of all of them, merged.

    An edit is merged if a rewrite that scores at least `floor` makes it, or if several make it.
    """
    reworded: dict[Edit, list[float]] = {}
    dropped: dict[Edit, list[float]] = {}
    for rewrite in rewrites:
        rewording, dropping, local = _sort_edits(source, rewrite.text)
        yield Candidate(_apply(source, rewording), rewrite.score)
        for votes, edits in ((reworded, rewording), (dropped, dropping)) if local else ():
            for edit in edits:
                votes.setdefault(edit, []).append(rewrite.score or 0.0)
    unsplit = {edit: votes for edit, votes in reworded.items() if not _splits(edit)}
    tallies = (reworded, 1), (unsplit, 1), (reworded | dropped, 2)
    yield from {c.text: c for votes, least in tallies for c in _merge(source, votes, least, floor)}.values()
