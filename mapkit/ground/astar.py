"""A* search over a unit's exact free space. It tries every run before it gives up, so "no way" is a proof."""

import math
from collections.abc import Iterable, Sequence
from heapq import heappop, heappush

from mapkit.game import Pixel
from mapkit.ground.free_space import FreeSpace

# The remaining distance is overestimated by this factor. That finds some way sooner, though not the shortest.
_HEURISTIC_WEIGHT = 2.0


def find_way(
    space: FreeSpace, starts: Sequence[Pixel], goal_runs: Iterable[int], aim: Pixel
) -> list[Pixel] | None:
    """A way from any start into any of the runs, as one pixel per run crossed, looking towards `aim` first.

    Starts that are not free are ignored. The way need not be the shortest; `Router` measures lengths.
    """
    goals = set(goal_runs)
    left, top, right, bottom = (side.tolist() for side in space.runs[:4])
    neighbours = [[bound.tolist() for bound in space.runs_beside(rows)] for rows in (-1, 1)]
    entered: dict[int, tuple[int | None, int, int]] = {}
    frontier: list[tuple[float, float, int]] = []

    def enter(run: int, previous: int | None, x: int, y: int, walked: float) -> None:
        entered[run] = (previous, x, y)
        remaining = math.hypot(max(left[run] - aim.x, aim.x - right[run], 0), aim.y - y)
        heappush(frontier, (walked + _HEURISTIC_WEIGHT * remaining, walked, run))

    def way_to(run: int | None) -> list[Pixel]:
        way = []
        while run is not None:
            run, x, y = entered[run]
            way.append(Pixel(x, y))
        return way[::-1]

    for start in starts:
        if (first_run := space.run_at(start)) is not None and first_run not in entered:
            enter(first_run, None, start.x, start.y, 0.0)
    while frontier:
        _, walked, run = heappop(frontier)
        if run in goals:
            return way_to(run)
        _, x, y = entered[run]
        for first, last in neighbours:
            for other in range(first[run], last[run]):
                if other not in entered:
                    next_x = min(max(x, left[other], left[run]), right[other], right[run])
                    next_y = min(max(y, top[other]), bottom[other])
                    enter(other, run, next_x, next_y, walked + math.hypot(next_x - x, next_y - y))
    return None
