"""Sharing work among the processes that `torchrun` starts. Without it there is one process, and torch is not loaded."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Any, TypeVar

from plainly_core.errors import PlainlyError, describe

if TYPE_CHECKING:
    from torch import Tensor

T = TypeVar("T")


def _attempt(work: Callable[[], Any]) -> Any:
    """A fault that the user can mend is sent to the other processes, which would otherwise wait for ever."""
    try:
        return work()
    except (PlainlyError, OSError) as error:
        return PlainlyError(describe(error))


def _checked(result: Any) -> Any:
    if isinstance(result, PlainlyError):
        raise result
    return result


@dataclass(frozen=True)
class Group:
    """Every process must make the same calls in the same order."""

    rank: int = 0
    size: int = 1

    @property
    def leads(self) -> bool:
        """Whether this is the one process that writes files."""
        return self.rank == 0

    def gather(self, value: T) -> list[T]:
        """Every process's value, in order of rank."""
        if self.size == 1:
            return [value]
        from torch import distributed

        values: list[Any] = [None] * self.size
        distributed.all_gather_object(values, value)
        return values

    def from_leader(self, find: Callable[[], T]) -> T:
        """Call `find` in the leader alone, so that the others need not see its files, and give all its result."""
        if self.size == 1:
            return find()
        from torch import distributed

        found = [_attempt(find) if self.leads else None]
        distributed.broadcast_object_list(found)
        return _checked(found[0])

    def map(self, work: Callable[[Sequence[Any]], Sequence[T]], items: Sequence[Any]) -> list[T]:
        """`work(items)`, with each process doing a share of them."""
        if self.size == 1:
            return list(work(items))
        shares = list(map(_checked, self.gather(_attempt(lambda: work(items[self.rank :: self.size])))))
        return [shares[index % self.size][index // self.size] for index in range(len(items))]

    def add_up_gradients(self, parameters: Iterable["Tensor"]) -> None:
        """Replace each gradient with its sum over the processes."""
        if self.size == 1:
            return
        import torch

        gradients = [tensor.grad for tensor in parameters if tensor.grad is not None]
        joined = torch.cat([gradient.flatten() for gradient in gradients])
        torch.distributed.all_reduce(joined)
        for gradient, total in zip(gradients, joined.split([g.numel() for g in gradients]), strict=True):
            gradient.copy_(total.view_as(gradient))


ALONE = Group()


def _launched() -> bool:
    return "TORCHELASTIC_RUN_ID" in os.environ and os.environ.get("WORLD_SIZE", "1") != "1"


def leads() -> bool:
    """Whether this is the one process that reports progress."""
    return not _launched() or os.environ["RANK"] == "0"


@contextmanager
def _silenced() -> Iterator[None]:
    """Gloo announces its connections on standard output, which is where results go."""
    saved = os.dup(1)
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    try:
        yield
    finally:
        os.dup2(saved, 1)
        os.close(saved)
        os.close(nowhere)


@contextmanager
def process_group() -> Iterator[Group]:
    if not _launched():
        yield ALONE
        return
    from torch import distributed

    # Gloo carries tensors of any device. A process may wait long for another that is downloading a model.
    with _silenced():
        distributed.init_process_group("gloo", timeout=timedelta(hours=6))
    try:
        yield Group(distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()
