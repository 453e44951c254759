"""Rough walking distances from each start, in straight lines from choke to choke.

They take a small fraction of the time of the exact routes in `distances.py`, and are enough to tell which
bases are whose.
"""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from mapkit.analysis.areas import Partition
from mapkit.analysis.model import Base
from mapkit.game import SCV


class RoughWalks:
    """Shortest paths in a graph of the bases and the chokes that a worker passes. Bases go by id."""

    def __init__(self, partition: Partition, bases: Sequence[Base]) -> None:
        self._first_choke = len(bases)
        points = [base.px for base in bases] + [choke.px for choke in partition.chokes]
        usable = {c.id for c in partition.chokes if not c.blocked_by and c.width_px >= SCV.width}
        links: dict[tuple[int, int], float] = {}
        for area in partition.areas:
            nodes = [*area.bases, *(len(bases) + choke for choke in area.chokes if choke in usable)]
            # A length of 0 would mean no link.
            links |= {(a, b): max(math.dist(points[a], points[b]), 1) for a, b in combinations(nodes, 2)}
        one, other = np.array(list(links), dtype=np.int32).reshape(-1, 2).T
        link_px = np.fromiter(links.values(), dtype=np.float64)
        graph = csr_array((link_px, (one, other)), shape=(len(points), len(points)))
        starts = [base.id for base in bases if base.start]
        lengths, previous = dijkstra(graph, directed=False, indices=starts, return_predecessors=True)
        self._lengths: dict[int, list[float]] = dict(zip(starts, lengths.tolist(), strict=True))
        self._previous: dict[int, list[int]] = dict(zip(starts, previous.tolist(), strict=True))

    def between(self, start: int, base: int) -> float:
        """Infinite if there is no way."""
        return self._lengths[start][base]

    def from_rivals(self, start: int, base: int) -> float:
        """The shortest walk to `base` from any start but `start`."""
        return min((row[base] for other, row in self._lengths.items() if other != start), default=math.inf)

    def chokes(self, start: int, base: int) -> set[int]:
        """The ids of the chokes on the way."""
        found, node = set(), base
        while (node := self._previous[start][node]) >= 0:
            if node >= self._first_choke:
                found.add(node - self._first_choke)
        return found
