"""A list that lives in a temporary file, so that input of any size can be checked and sorted in constant memory."""

import pickle
import sqlite3
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice, tee
from typing import Generic, TypeVar

from plainly_core.errors import PlainlyError

T = TypeVar("T")
_LARGEST_KEY = 2**63 - 1


@contextmanager
def _temporary_space() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise PlainlyError(f"could not use a temporary file ({error}). Set TMPDIR to a folder with room") from error


class Spool(Generic[T]):
    """SQLite keeps the file, which has no name and is gone with the process; only this object's pickles are in it."""

    def __init__(self, items: Iterable[T], key: Callable[[T], int] = lambda _: 0) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._database.close)
        self._key = key
        self._length = 0
        with _temporary_space():
            self._database.executescript("CREATE TABLE items (key, item); CREATE INDEX by_key ON items (key)")
        self.extend(items)

    def extend(self, items: Iterable[T]) -> None:
        rows = ((max(-_LARGEST_KEY, min(self._key(item), _LARGEST_KEY)), pickle.dumps(item)) for item in items)
        with _temporary_space():
            self._length += max(0, self._database.executemany("INSERT INTO items VALUES (?, ?)", rows).rowcount)

    def __len__(self) -> int:
        return self._length

    def _select(self, order: str) -> Iterator[T]:
        with _temporary_space():
            for (item,) in self._database.execute(f"SELECT item FROM items ORDER BY {order}"):
                yield pickle.loads(item)

    def __iter__(self) -> Iterator[T]:
        return self._select("rowid")

    def by_key(self) -> Iterator[T]:
        """Items with equal keys keep their order."""
        return self._select("key, rowid")


class Twice(Generic[T]):
    """A stream for two readers, of which the second follows closely."""

    def __init__(self, items: Iterator[T]) -> None:
        self._copies = list(tee(items))

    def __iter__(self) -> Iterator[T]:
        return self._copies.pop()


class Recorded(Generic[T]):
    """A stream that is read as it comes, and may be read again once it has ended."""

    def __init__(self, items: Iterator[T]) -> None:
        self._items = items
        self._seen: Spool[T] = Spool(())

    def __iter__(self) -> Iterator[T]:
        yield from self._seen
        for item in self._items:
            self._seen.extend([item])
            yield item


def trimmed(lines: Spool[str], count: int = 0) -> Spool[str]:
    """Without the blank lines at its end, beyond the first `count`. They shift nothing."""
    if len(lines) <= count:
        return lines
    filled = max((number for number, line in enumerate(lines, 1) if line.strip()), default=0)
    return Spool(islice(lines, max(count, filled)))
