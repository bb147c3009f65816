"""What an n-best list holds for each source, put in order on disk, since toolkits write sources in any order."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from plainly_core.errors import InputError, StrPath
from plainly_core.files import limits
from plainly_core.files.spool import Spool
from plainly_core.records import Candidate


@dataclass
class Entry:
    """Not every format has the source itself. Unless it is `whole`, more of it may stand elsewhere in the list."""

    line: int
    source: str | None = None
    candidates: list[Candidate] = field(default_factory=list)
    id: int | str | None = None
    whole: bool = False

    def add(self, candidates: Iterable[Candidate], path: StrPath) -> "Entry":
        for candidate in candidates:
            if len(self.candidates) == limits.CANDIDATES:
                raise InputError(path, f"this source is over the limit of {limits.CANDIDATES:,} candidates", self.line)
            limits.check_sentence(candidate.text, path, self.line)
            self.candidates.append(candidate)
        return self


Entries = Callable[[], Iterator[Entry]]  # may be called more than once


def spool_entries(entries: Iterable[Entry]) -> Spool[Entry]:
    return Spool(entries, key=lambda entry: entry.id if isinstance(entry.id, int) else 0)


def _joined(pieces: Iterator[Entry], path: StrPath) -> Entry:
    entry = next(pieces)
    for piece in pieces:
        if piece.whole or (piece.source is not None and entry.source is not None):
            raise InputError(path, f"id {entry.id} is already on line {entry.line}. Were two runs joined?", piece.line)
        entry.source = piece.source if entry.source is None else entry.source
        entry.add(piece.candidates, path)
    return entry


def in_order(spool: Spool[Entry], path: StrPath, *, first: int | None) -> Entries:
    """By their ids, which must count up from `first`, or else from the lowest."""

    def entries() -> Iterator[Entry]:
        expected = first
        for found, pieces in groupby(spool.by_key(), lambda piece: piece.id):
            assert isinstance(found, int)
            entry = _joined(pieces, path)
            if expected not in (None, found):
                raise InputError(
                    path,
                    f"id {expected} is missing, so the output would not line up with the input. "
                    "Was a sentence skipped, or is this one shard of several?",
                    entry.line,
                )
            expected = found + 1
            yield entry

    return entries
