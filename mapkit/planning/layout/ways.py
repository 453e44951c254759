"""The ways through a base that no new building may close, judged on exact free space.

Buildings only ever take ground away, so a way that is open in the finished base is open at every step.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mapkit.game import TILE_PX, Box, Building, Pixel, UnitType
from mapkit.ground import FreeSpace, Ground, Ints, Mask
from mapkit.planning.walls import Reach


def home_reach(ground: Ground, unit: UnitType, window: Box, depot: Building) -> Reach:
    """The roomiest region beside the depot: any other is a nook between it and the minerals."""
    space = ground.free_space(unit, window)
    beside = sorted(space.regions_beside(depot.box, TILE_PX))
    if len(beside) > 1:
        runs = space.runs
        sizes = np.bincount(space.regions, (runs.right - runs.left + 1) * (runs.bottom - runs.top + 1))
        beside = [beside[int(sizes[beside].argmax())]]
    return Reach(space, set(beside), open=False)


def holds_each(reach: Reach, x: Ints, y: Ints) -> Mask:
    """`Reach.holds` for arrays of pixels, which may lie outside the window."""
    left, top, right, bottom = reach.space.window
    within = (x >= left) & (x <= right) & (y >= top) & (y <= bottom)
    held = np.zeros_like(within)
    held[within] = np.isin(reach.space.regions_at(x[within], y[within]), list(reach.regions))
    return held


@dataclass(frozen=True, eq=False)
class Ways:
    """One unit must be able to walk between all the `spots`, and from them up to each of the `doors`."""

    ground: Ground
    reach: Reach
    spots: tuple[Pixel, ...]
    doors: tuple[Box, ...] = ()

    @classmethod
    def through(cls, ground: Ground, unit: UnitType, works: Box, depot: Building) -> Ways:
        """From the depot to every way out of `works`, the box that all new buildings will lie in."""
        reach = home_reach(ground, unit, works.grown(3 * TILE_PX), depot)
        space = reach.space
        hub = space.nearest(Pixel(depot.px.x, depot.box.bottom), np.isin(space.regions, list(reach.regions)))
        if hub is None:
            return cls(ground, reach, ())
        rim = FreeSpace(space.walkable, np.vstack([ground.obstacles, works]), unit, space.window)
        runs = (int(np.argmax(rim.regions == region)) for region in sorted(rim.regions_near_edge()))
        exits = (Pixel(int(rim.runs.left[run]), int(rim.runs.top[run])) for run in runs)
        return cls(ground, reach, (hub,)).keeping(exits)

    def keeping(self, spots: Iterable[Pixel] = (), doors: Iterable[Box] = ()) -> Ways:
        """With those of `spots` and `doors` added that can be reached now."""
        return replace(
            self,
            spots=(*self.spots, *filter(self.reach.holds, spots)),
            doors=(*self.doors, *filter(self.reach.touches, doors)),
        )

    def past(self, buildings: Sequence[Building], spots: Sequence[Pixel] = ()) -> Ways | None:
        """The ways once `buildings` stand and `spots` are added; None if any is closed."""
        ground, every = self.ground.adding(buildings), (*self.spots, *spots)
        space = ground.free_space(self.reach.space.unit, self.reach.space.window)
        home = space.region_at(self.spots[0]) if self.spots else None
        if home is None:
            return None
        reach = Reach(space, {home}, open=False)
        if all(map(reach.holds, every)) and all(map(reach.touches, self.doors)):
            return Ways(ground, reach, every, self.doors)
        return None
