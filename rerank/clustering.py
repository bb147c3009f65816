"""Keeping one candidate from each group of similar ones (section 3.2)."""

from functools import cache
from typing import Any

import numpy as np


@cache
def _thread_pools() -> Any:
    """Finding the loaded libraries takes longer than clustering does."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def cluster(vectors: np.ndarray, count: int, *, seed: int = 1) -> tuple[list[int], set[int]]:
    """Run k-means. Returns each row's cluster, and the rows nearest to the centroids.

    Clusters are numbered in order of first appearance, and of rows equally near, the first is taken.
    """
    from sklearn.cluster import KMeans

    points = vectors.astype(np.float64)
    count = min(count, len({row.tobytes() for row in points.round(6)}))
    # Threads would add in a different order in each run, and cost more than they save on a hundred points.
    with _thread_pools().limit(limits=1):
        found = KMeans(count, n_init=1, random_state=seed).fit(points)
    # The two members of a pair are exactly as far from their centroid; rounding keeps that a tie.
    distances = np.linalg.norm(points - found.cluster_centers_[found.labels_], axis=1).round(9)
    numbers = {label: number for number, label in enumerate(dict.fromkeys(found.labels_))}
    nearest = {int(np.where(found.labels_ == label, distances, np.inf).argmin()) for label in numbers}
    return [numbers[label] for label in found.labels_], nearest
