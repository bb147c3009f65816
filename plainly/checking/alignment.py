"""Which sentences of a rewrite stand for which of the original, through splits, merges and moves."""

from collections.abc import Sequence

import numpy as np

Group = tuple[list[int], list[int]]  # of the original's sentences, and of the rewrite's

_JUMP = 0.15  # the similarity that it costs to leave the order of the original
_MERGED = 0.45  # the least similarity of a sentence to one that it was merged into
_RELATED = 0.2


def _origins(old: np.ndarray, new: np.ndarray) -> list[int]:
    """For each new sentence, the old one that it comes from. By Viterbi: to stay or to step on is free."""
    places = np.arange(len(old))
    best = np.where(places == 0, 0.0, -_JUMP)
    steps = []  # 0 for a step on, 1 for a stay, 2 for a jump; and where a jump is from
    for vector in new:
        ways = np.stack([np.append(-np.inf, best[:-1]), best - 1e-6, np.full(len(old), best.max() - _JUMP)])
        steps.append((ways.argmax(axis=0).astype(np.int8), int(best.argmax())))
        best = ways.max(axis=0) + old @ vector
    origins = [int(best.argmax())]
    for way, jumped_from in steps[:0:-1]:
        origins.append((origins[-1] - 1, origins[-1], jumped_from)[way[origins[-1]]])
    return origins[::-1]


def align(old: np.ndarray, new: np.ndarray, same: Sequence[bool]) -> list[Group]:
    """Takes the sentences' vectors, of length 1; and for each new one, whether the original has it as it is.

    A sentence with no counterpart is in a group by itself.
    """
    if not (len(old) and len(new)):
        return [*(([index], []) for index in range(len(old))), *(([], [index]) for index in range(len(new)))]
    origins = _origins(old, new)
    copied = {origin for origin, is_same in zip(origins, same, strict=True) if is_same}
    groups: dict[int, Group] = {}
    alone: list[tuple[int, Group]] = []
    for index, origin in enumerate(origins):
        # Nothing is split off a sentence that is still there whole.
        if origin in copied and not same[index] and old[origin] @ new[index] < _RELATED:
            alone.append((origin, ([], [index])))
        else:
            groups.setdefault(origin, ([origin], []))[1].append(index)
    for index in sorted(set(range(len(old))) - set(origins)):
        near = np.abs(np.array(origins) - index) <= 2
        similarity = np.where(same, -1.0, new @ old[index] - _JUMP * ~near)
        origin = origins[int(similarity.argmax())]
        if similarity.max() >= _MERGED and origin in groups:
            groups[origin][0].append(index)
        else:
            alone.append((index, ([index], [])))
    ordered = sorted([*groups.items(), *alone], key=lambda pair: pair[0])
    return [(sorted(sources), rewrites) for _, (sources, rewrites) in ordered]
