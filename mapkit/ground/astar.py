"""A* over exact free space: is there a way at all? It is complete, so "no" is a proof."""

import math
from collections.abc import Sequence
from heapq import heappop, heappush

from mapkit.game.geometry import Pixel
from mapkit.ground.free_space import FreeSpace


def find_way(space: FreeSpace, starts: Sequence[Pixel], goals: Sequence[Pixel]) -> list[Pixel] | None:
    """A way from any start to any goal, as one pixel per run crossed. Points that are not free are ignored.

    The way is short but not the shortest; `Router` measures lengths.
    """
    goal_by_run = {run: goal for goal in goals if (run := space.run_at(goal)) is not None}
    left, top, right, bottom = (side.tolist() for side in space.runs[:4])
    neighbours = [[bound.tolist() for bound in space.runs_beside(rows)] for rows in (-1, 1)]
    entered: dict[int, tuple[int | None, int, int]] = {}
    frontier: list[tuple[float, float, int]] = []

    def enter(run: int, previous: int | None, x: int, y: int, walked: float) -> None:
        entered[run] = (previous, x, y)
        remaining = min([math.hypot(goal.x - x, goal.y - y) for goal in goals], default=0.0)
        heappush(frontier, (walked + remaining, walked, run))

    for start in starts:
        if (run := space.run_at(start)) is not None and run not in entered:
            enter(run, None, start.x, start.y, 0.0)
    while frontier:
        _, walked, run = heappop(frontier)
        if run in goal_by_run:
            way = [goal_by_run[run]]
            while run is not None:
                run, x, y = entered[run]
                way.append(Pixel(x, y))
            return way[::-1]
        _, x, y = entered[run]
        for first, last in neighbours:
            for other in range(first[run], last[run]):
                if other not in entered:
                    next_x = min(max(x, left[other], left[run]), right[other], right[run])
                    next_y = min(max(y, top[other]), bottom[other])
                    enter(other, run, next_x, next_y, walked + math.hypot(next_x - x, next_y - y))
    return None
