"""The gaps in a wall: between which things, how wide, and who fits through."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np

from mapkit.game import GROUND_UNITS, TILE_PX, Box, Building, Pixel, UnitType
from mapkit.ground import Ground, as_rows, connected, facing, overlapping, spans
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
        strips = ground.terrain.strips_in(near)
        cliff = connected(len(strips), *np.nonzero(np.maximum(*spans(strips[:, None], strips)) <= 0))
        neighbours = [
            *things[overlapping(things, near), None],
            *(strips[cliff == each] for each in np.unique(cliff)),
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
