"""Giving each core a task of its own, which for small tensors is faster than sharing out every operation."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


def in_threads(workers: int, tasks: Sequence[Callable[[], T]]) -> list[T]:
    """The tasks' results, in order. `workers` is the number of threads that torch was set to use."""
    import torch

    if workers == 1 or not tasks:
        return [task() for task in tasks]
    pool = ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(1,))
    try:
        return list(pool.map(lambda task: task(), tasks))
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(workers)  # threads that start later take the last setting
