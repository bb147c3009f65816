"""A sentence with edits as the critic reads it: like tracked changes, with the old words beside the new."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from plainly_core.english.changes import Changes, inverse, splice

KEPT, OLD, NEW = range(3)
_NEIGHBOURS = 2  # on each side of a change
_LEAST_GAP = 2  # words between the edits of one reading


class Token(NamedTuple):
    id: int
    kind: int
    old_place: int  # in the source
    new_place: int  # in the edited sentence


class Site(NamedTuple):
    """The tokens of one change, by their indices in the reading."""

    edit: int
    old: list[int]
    new: list[int]
    around: list[int]


@dataclass(frozen=True)
class Reading:
    tokens: list[Token]
    sites: list[Site]


def words_between(source: str, one: Changes, other: Changes) -> int:
    """-1 if the edits touch or overlap."""
    first, second = sorted((one, other))
    return len(source[first[-1].end : second[0].start].split()) if first[-1].end < second[0].start else -1


def share_out(source: str, edits: Sequence[Changes]) -> list[list[int]]:
    """Put the edits' indices in few groups, in each of which the edits keep clear of each other."""
    groups: list[list[int]] = []
    for index, edit in enumerate(edits):
        for group in groups:
            if all(words_between(source, edit, edits[other]) >= _LEAST_GAP for other in group):
                group.append(index)
                break
        else:
            groups.append([index])
    return groups


def _covered(offsets: Sequence[tuple[int, int]], text: str, start: int, end: int) -> range:
    """The tokens in a span. A token's offsets may take in the space before it."""
    begins = [first + (text[first : first + 1] == " ") for first, _ in offsets]
    first = sum(last <= start for _, last in offsets)
    return range(first, max(first, sum(begin < end for begin in begins)))


def read(tokenizer: Any, source: str, edits: Sequence[Changes]) -> Reading:
    """The edits must not overlap."""
    owned = sorted((change, number) for number, edit in enumerate(edits) for change in edit)
    changes = [change for change, _ in owned]
    text = splice(source, changes)
    old, new = (tokenizer.encode(version, add_special_tokens=False) for version in (source, text))
    old_ids = old.ids
    new_ids = [*new.ids, tokenizer.token_to_id("[SEP]")]
    tokens = [Token(tokenizer.token_to_id("[CLS]"), KEPT, -1, -1)]
    spans = []
    written, shift = 0, 0  # tokens of the edited sentence so far, and how far ahead of them the source is

    def write(end: int, kind: int) -> None:
        nonlocal written
        tokens.extend(Token(new_ids[place], kind, place + shift, place) for place in range(written, end))
        written = max(written, end)

    for change, undoing in zip(changes, inverse(source, changes), strict=True):
        removed = _covered(old.offsets, source, change.start, change.end)
        added = _covered(new.offsets, text, undoing.start, undoing.end)
        write(added.start, KEPT)
        first = len(tokens)
        tokens.extend(Token(old_ids[place], OLD, place, place - shift) for place in removed)
        middle = len(tokens)
        write(added.stop, NEW)
        spans.append((first, middle, len(tokens)))
        shift = removed.stop - written
    write(len(new_ids), KEPT)
    sites = []
    for (_, number), (first, middle, last) in zip(owned, spans, strict=True):
        around = [*range(max(0, first - _NEIGHBOURS), first), *range(last, min(len(tokens), last + _NEIGHBOURS))]
        sites.append(Site(number, list(range(first, middle)), list(range(middle, last)), around))
    return Reading(tokens, sites)
