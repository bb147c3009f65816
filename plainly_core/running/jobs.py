"""Running a command over a stream of items: in constant memory, resumably, and on every process of `torchrun`."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import Any, Generic, TypeVar

from plainly_core.errors import PlainlyError, StrPath
from plainly_core.files.writing import is_stream
from plainly_core.running.command import progress
from plainly_core.running.journal import open_journal
from plainly_core.running.processes import Group, process_group
from plainly_core.storage import BUNDLED_MODELS

logger = logging.getLogger(__name__)

Item = TypeVar("Item")
_WORKING = (".resume", ".part", ".lock")
_LEAST_SHARE = 32  # items for each process between two meetings, which evens out the slow ones


def _settings(options: Mapping[str, Any], inputs: Sequence[str], files: Sequence[StrPath | None]) -> Any:
    """What a result depends on beside its item: the options, and the state of the files."""
    given = {name: value for name, value in options.items() if name not in ("run", "output", "device", *inputs)}
    stamps = []
    for place in map(Path, filter(None, (*files, BUNDLED_MODELS))):
        with suppress(OSError, ValueError):
            inside = sorted(place.iterdir()) if place.is_dir() else [place]
            found = ((file.name, file.stat()) for file in inside if file.is_file() and file.suffix not in _WORKING)
            stamps += [(name, status.st_size, status.st_mtime_ns) for name, status in found]
    return sorted(given.items()), stamps


@dataclass(frozen=True)
class Job(Generic[Item]):
    """Only the leader reads and writes, so the other processes need the models and nothing else."""

    description: str
    read: Callable[[], Iterable[Item]]
    work: Callable[[Sequence[Item]], Sequence[Any]]  # a result for each item, of the types that JSON holds
    write: Callable[[Iterable[Any]], None]
    batch: int = 1

    def _results(self, items: Iterator[Item], group: Group) -> Iterator[tuple[Item, Any]]:
        size = self.batch if group.size == 1 else group.size * max(self.batch, _LEAST_SHARE)
        while batch := list(islice(items, size)):
            yield from zip(batch, group.map(self.work, group.from_leader(lambda: batch)), strict=True)

    def _lead(
        self, options: Mapping[str, Any], inputs: Sequence[str], files: Sequence[StrPath | None], group: Group
    ) -> None:
        items: Iterator[Item] = progress(self.read(), self.description)
        if is_stream(options["output"]):
            self.write(result for _, result in self._results(items, group))
            return
        with open_journal(options["output"], _settings(options, inputs, files)) as journal:
            items = chain(list(islice(dropwhile(journal.holds, items), 1)), items)
            if journal.count:
                logger.info("resuming after %d items", journal.count)
            for item, result in self._results(items, group):
                journal.add(item, result)
            self.write(journal.results())

    def run(self, options: Mapping[str, Any], *, inputs: Sequence[str], files: Sequence[StrPath | None] = ()) -> None:
        """`options` are the command's, with its "output". `inputs` names those that the items come from.

        `files` are the other files and folders that the results depend on.
        """
        with process_group() as group:
            if not group.leads:
                while batch := group.from_leader(list[Item]):
                    with suppress(PlainlyError):  # the leader reports it
                        group.map(self.work, batch)
                return
            try:
                self._lead(options, inputs, files, group)
            except (PlainlyError, OSError):
                group.from_leader(list)
                raise
            group.from_leader(list)  # an empty batch sends the others home
