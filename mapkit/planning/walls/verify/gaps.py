"""The gaps in a wall: between which things, how wide, and who fits through."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np

from mapkit.game import GROUND_UNITS, TILE_PX, WALK_PX, Box, Building, Pixel, UnitType
from mapkit.ground import Ground, Ints, Terrain, as_rows, label_components, overlapping
from mapkit.planning.walls.model import Gap, Opening

#: The buildings that stand, by their index in the wall.
Standing = Mapping[int, Building]


class Slot(NamedTuple):
    """The space between two obstacles."""

    one: Box
    other: Box

    @property
    def ends(self) -> tuple[Pixel, Pixel]:
        start, end = facing(np.array(self.one), np.array(self.other))
        return Pixel(*start.tolist()), Pixel(*end.tolist())

    @property
    def px(self) -> Pixel:
        (x0, y0), (x1, y1) = self.ends
        return Pixel((x0 + x1 + 1) // 2, (y0 + y1 + 1) // 2)

    @property
    def width_px(self) -> int:
        return max(*self.one.gap(self.other), 0)

    def as_gap(self, standing: Standing, passes: list[UnitType] | None = None) -> Gap:
        across, down = self.one.gap(self.other)
        limits: Literal["width", "height", "corner"] = (
            "corner" if min(across, down) >= 0 else "width" if across > down else "height"
        )
        if passes is None:
            passes = [unit for unit in GROUND_UNITS if across >= unit.width or down >= unit.height]
        span = max(across, 0), max(down, 0)
        beside = tuple(index for index, building in standing.items() if building.box in self)
        return Gap(self.px, self.width_px, limits, span, beside, tuple(passes))

    def as_opening(self, standing: Standing) -> Opening:
        gap = self.as_gap(standing, [])
        return Opening(gap.px, self.ends, gap.width_px, round(gap.width_px / TILE_PX, 2), gap.buildings)


def sealed_gaps(ground: Ground, standing: Standing, against: UnitType) -> list[Gap]:
    """The contacts of the wall's buildings that `against` cannot pass. `ground` supplies the neutrals."""
    gaps = []
    sizes = np.array([(unit.width, unit.height) for unit in GROUND_UNITS])
    neutrals = ground.obstacles[: len(ground.obstacles) - len(ground.buildings) - len(ground.units)]
    links = [building.box for building in standing.values() if building.role == "wall"]
    for position, box in enumerate(links):
        near = box.grown(against.width, against.height)
        things = np.concatenate([as_rows(links[position + 1 :]), neutrals])
        strips, stretch = terrain_strips(ground.terrain, near)
        neighbours = [
            *things[overlapping(things, near), None],
            *(strips[stretch == s] for s in np.unique(stretch)),
        ]
        for parts in neighbours:
            across, down = spans(np.array(box), parts)
            sealing = (across < against.width) & (down < against.height)
            if sealing.any():
                # Of the parts that seal, the nearest describes the gap best.
                nearest = np.lexsort((across + down, np.maximum(across, down), ~sealing))[0]
                fits = np.all((across >= sizes[:, :1]) | (down >= sizes[:, 1:]), axis=1)
                passes = [GROUND_UNITS[index] for index in np.flatnonzero(fits).tolist()]
                gaps.append(Slot(box, Box(*parts[nearest].tolist())).as_gap(standing, passes))
    return gaps


def terrain_strips(terrain: Terrain, window: Box) -> tuple[Ints, Ints]:
    """Cliffs and the map's edge within `window`, as boxes a walk cell tall, and which cliff each is in."""
    left, top, right, bottom = (side // WALK_PX for side in window)
    blocked = np.zeros((bottom - top + 1, right - left + 3), dtype=bool)
    blocked[:, 1:-1] = True
    on_map = terrain.walkable[window.cells(WALK_PX)]
    blocked[max(-top, 0) :, max(-left, 0) + 1 :][: on_map.shape[0], : on_map.shape[1]] = ~on_map
    row, column = np.nonzero(blocked[:, 1:] != blocked[:, :-1])
    row, first, stop = row[::2], column[::2], column[1::2]
    strips = np.column_stack([first + left, row + top, stop + left, row + top + 1]) * WALK_PX - (0, 0, 1, 1)
    return strips, label_components(blocked, diagonals=True)[0][row, first + 1]


def spans(one: Ints, other: Ints) -> tuple[Ints, Ints]:
    """`Box.gap` for arrays of boxes."""
    return (
        np.maximum(other[..., 0] - one[..., 2], one[..., 0] - other[..., 2]) - 1,
        np.maximum(other[..., 1] - one[..., 3], one[..., 1] - other[..., 3]) - 1,
    )


def facing(one: Ints, other: Ints) -> tuple[Ints, Ints]:
    """The nearest pixels of each two boxes, in the middle of the stretch along which they face each other."""
    middle = (np.maximum(one[..., :2], other[..., :2]) + np.minimum(one[..., 2:], other[..., 2:])) // 2
    start, end = (np.minimum(np.maximum(middle, box[..., :2]), box[..., 2:]) for box in (one, other))
    return start, end
