"""Areas and chokes. The areas are the parts that the chokes cut the ground into, so the two always agree."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import ndimage

from mapkit.analysis.areas.barriers import ChokeLine, chokes_across
from mapkit.analysis.areas.chokes import Cut, cut_ends_px, find_cuts, measure_clearance
from mapkit.analysis.areas.label_runs import LabelRuns
from mapkit.analysis.areas.mask import AreaMask
from mapkit.analysis.areas.twins import Image, slid_to, with_twins
from mapkit.analysis.model import Area, Choke
from mapkit.game import TILE_PX, WALK_PX, WALKS_PER_TILE, Box, Neutral, Pixel
from mapkit.ground import Ground, Ints, label_components, line_cells, overlapping

# Cliffs and doodads hide many specks of walkable ground. One under this size is no area.
SMALLEST_AREA_CELLS = 64
# Two cuts across one passage leave a sliver between them, and a cut across a niche leaves one behind it.
# Ground beside a cut joins the other side if it is under this size, or on average under this deep.
SLIVER_CELLS, SLIVER_DEPTH_CELLS = 256, 10
# Between just two cuts it is a stretch of one passage even at this depth. With more it may be a junction.
PASSAGE_DEPTH_CELLS = 16
# The ghost's width. No unit gets through a narrower gap, so that is no choke.
NARROWEST_CHOKE_PX = 15
# A depot site whose centre is in no area, as under a neutral building, belongs to the area this near it.
DEPOT_SLACK_PX = 4 * TILE_PX
# A choke is a ramp when the ground this far to either side differs by this share of a level.
# A smaller difference comes from raised doodads, or from a ramp that only happens to be nearby.
RAMP_REACH_PX, RAMP_RISE = 6 * TILE_PX, 0.35
_LEVELS = 4


@dataclass(frozen=True, eq=False)
class Partition:
    """The map cut into areas. `area_by_cell` has an area id per walk cell, and -1 where there is none."""

    areas: tuple[Area, ...]
    chokes: tuple[Choke, ...]
    area_by_cell: Ints

    @cached_property
    def area_by_tile(self) -> Ints:
        """The area that holds most of each tile, or -1."""
        rows, columns = (side // WALKS_PER_TILE for side in self.area_by_cell.shape)
        blocks = self.area_by_cell.reshape(rows, WALKS_PER_TILE, columns, WALKS_PER_TILE)
        cells = blocks.transpose(1, 3, 0, 2).reshape(-1, rows, columns)
        votes = np.stack([(cells == cell).sum(axis=0, dtype=np.int8) for cell in cells]) * (cells >= 0)
        return np.asarray(np.take_along_axis(cells, votes.argmax(axis=0)[None], axis=0)[0])

    @cached_property
    def bounds(self) -> list[Box]:
        """The box round each area."""
        found = (
            cells or (slice(0, 1),) * 2
            for cells in ndimage.find_objects(self.area_by_cell + 1, len(self.areas))
        )
        return [
            Box(x.start * WALK_PX, y.start * WALK_PX, x.stop * WALK_PX - 1, y.stop * WALK_PX - 1)
            for y, x in found
        ]

    def area_at(self, px: Pixel, slack_px: int = 0) -> int | None:
        """The area at a pixel, or failing that the commonest one within `slack_px`."""
        return _area_at(self.area_by_cell, px, slack_px)

    def with_chokes(self, chokes: Iterable[Choke]) -> "Partition":
        """The same areas with these chokes, which are numbered afresh."""
        numbered = tuple(replace(choke, id=index) for index, choke in enumerate(chokes))
        chokes_of: list[list[int]] = [[] for _ in self.areas]
        for choke in numbered:
            for area in choke.areas:
                chokes_of[area].append(choke.id)
        areas = tuple(replace(area, chokes=tuple(chokes_of[area.id])) for area in self.areas)
        return Partition(areas, numbered, self.area_by_cell)


def _area_at(area_by_cell: Ints, px: Pixel, slack_px: int) -> int | None:
    for box in (Box.at(px), Box.at(px).grown(slack_px)):
        ids = area_by_cell[box.cells(WALK_PX)]
        if (ids >= 0).any():
            return int(np.bincount(ids[ids >= 0]).argmax())
    return None


def find_partition(
    ground: Ground,
    mask: AreaMask,
    depots: Sequence[Pixel],
    starts: int,
    images: Sequence[Image],
    removed: Sequence[Neutral],
) -> Partition:
    """`depots` are the bases' centres, the `starts` first. `images` are the map's symmetries.

    `removed` are neutrals that no longer stand. A choke stays where they blocked it, if its width allows.
    """
    fenced = np.pad(mask.open, 1)
    clearance = measure_clearance(fenced)
    depot_cells = [(px.x // WALK_PX + 1, px.y // WALK_PX + 1) for px in depots]
    cuts = with_twins(find_cuts(clearance, depot_cells, starts), images, clearance, depot_cells)
    if spots := [(neutral.px.x // WALK_PX + 1, neutral.px.y // WALK_PX + 1) for neutral in removed]:
        cuts = list(dict.fromkeys(slid_to(cut, spots, clearance) for cut in cuts))
    area_by_cell, borders = _cut_up(mask, [Cut((a[0] - 1, a[1] - 1), (b[0] - 1, b[1] - 1)) for a, b in cuts])
    borders = [border._replace(ends=_on_neutrals(ground, border.ends)) for border in borders]
    areas = _describe(ground, area_by_cell, clearance.squared[1:-1, 1:-1])
    for barrier in mask.barriers:
        borders += chokes_across(ground, barrier, area_by_cell, borders)
    borders.sort(key=lambda border: (sorted(border.sides), border.ends))
    chokes = [_choke(index, border, ground, area_by_cell) for index, border in enumerate(borders)]
    area_by_cell.setflags(write=False)
    homes = [_area_at(area_by_cell, px, DEPOT_SLACK_PX) for px in depots]
    bases_of = [tuple(base for base, home in enumerate(homes) if home == area) for area in range(len(areas))]
    described = tuple(Area(i, *facts, (), bases_of[i]) for i, facts in enumerate(areas))
    return Partition(described, (), area_by_cell).with_chokes(
        c for c in chokes if c.width_px >= NARROWEST_CHOKE_PX
    )


def _cut_up(mask: AreaMask, cuts: list[Cut]) -> tuple[Ints, list[ChokeLine]]:
    """Label the components between the cuts, and keep the cuts that really part two areas."""
    remaining = mask.open.copy()
    lines = [tuple(axis[1:-1] for axis in line_cells(*cut)) for cut in cuts]
    for line in lines:
        remaining[line] = False
    components = label_components(remaining)[0]
    runs = LabelRuns(components)
    sizes = runs.sizes.copy()
    sizes[0] = 0
    sides = [_sides(components, cut) for cut in cuts]
    cuts_round = Counter(side for pair in sides for side in pair)
    owner = np.arange(len(sizes))
    for index in sorted(range(len(cuts)), key=lambda index: -math.dist(*cuts[index])):
        small, large = sorted(owner[list(sides[index])].tolist(), key=lambda component: sizes[component])
        depth = PASSAGE_DEPTH_CELLS if cuts_round[small] == 2 else SLIVER_DEPTH_CELLS
        sliver = sizes[small] < max(SLIVER_CELLS, depth * math.dist(*cuts[index]))
        passable = _width_px(cut_ends_px(cuts[index])) >= NARROWEST_CHOKE_PX
        if small and large and small != large and sliver and passable:
            owner[owner == small] = large
            sizes[large] += sizes[small]
            cuts_round[large] += cuts_round[small] - 2
    kept = (owner == np.arange(len(sizes))) & (sizes >= SMALLEST_AREA_CELLS)
    area_of_component = np.where(kept, np.cumsum(kept) - 1, -1)[owner].astype(np.int16)
    area_by_cell = runs.painted(area_of_component)
    for line, pair in zip(lines, sides, strict=True):
        area_by_cell[line] = area_of_component[max(pair) * mask.open[line]]
    area_by_cell[mask.open & ~mask.passable] = -1
    borders = []
    for cut, pair in zip(cuts, sides, strict=True):
        one, other = area_of_component[list(pair)].tolist()
        if one != other and min(one, other) >= 0:
            borders.append(ChokeLine(cut_ends_px(cut), (one, other)))
    return area_by_cell, borders


def _on_neutrals(ground: Ground, ends: tuple[Pixel, Pixel]) -> tuple[Pixel, Pixel]:
    """Move each end that lies in a neutral's walk cell onto the neutral, which may cover only part of it."""
    bounds, walkable = ground.terrain.bounds, ground.terrain.walkable

    def moved(end: Pixel) -> Pixel:
        if not (bounds.contains(end) and walkable[end.y // WALK_PX, end.x // WALK_PX]):
            return end
        boxes = ground.obstacles[overlapping(ground.obstacles, Box.at(end).grown(WALK_PX))]
        nearest = (Pixel(*point) for point in np.clip(end, boxes[:, :2], boxes[:, 2:]).tolist())
        return min(nearest, key=lambda point: math.dist(point, end), default=end)

    return moved(ends[0]), moved(ends[1])


def _width_px(ends: tuple[Pixel, Pixel]) -> int:
    """The length of the gap between two obstacle pixels."""
    (x0, y0), (x1, y1) = ends
    return round(math.hypot(max(abs(x1 - x0) - 1, 0), max(abs(y1 - y0) - 1, 0)))


def _sides(components: Ints, cut: Cut) -> tuple[int, int]:
    """The component on either side of a cut's middle, 0 if there is none."""
    (x0, y0), (x1, y1) = cut
    length, (rows, columns) = math.dist(*cut), components.shape

    def first_component(sign: int) -> int:
        for cells in (1.3, 2, 3):
            x = round((x0 + x1) / 2 + sign * cells * (y1 - y0) / length)
            y = round((y0 + y1) / 2 - sign * cells * (x1 - x0) / length)
            if 0 <= x < columns and 0 <= y < rows and components[y, x]:
                return int(components[y, x])
        return 0

    return first_component(1), first_component(-1)


def _describe(ground: Ground, area_by_cell: Ints, clearance: Ints) -> list[tuple[Pixel, int, int]]:
    """Each area's most open point, usual height and size in tiles."""
    facts = []
    runs = LabelRuns(area_by_cell + 1)
    levels = ground.terrain.height // 2
    pairs = _LEVELS * (_at_tile_centers(area_by_cell).astype(np.intp) + 1) + levels
    tiles_by_level = np.bincount(pairs.ravel(), minlength=_LEVELS * len(runs.sizes)).reshape(-1, _LEVELS)
    for area, (left, top, right, bottom) in enumerate(np.column_stack(runs.bounds())[1:].tolist()):
        cells = slice(top, bottom + 1), slice(left, right + 1)
        inside = area_by_cell[cells] == area
        row, column = divmod(int((clearance[cells] * inside).argmax()), inside.shape[1])
        px = Pixel((left + column) * WALK_PX + WALK_PX // 2, (top + row) * WALK_PX + WALK_PX // 2)
        # A thin area may hold no tile's centre, so its most open point has a vote too.
        tiles_by_level[area + 1, levels[px.tile.y, px.tile.x]] += 1
        height = 2 * int(tiles_by_level[area + 1].argmax())
        facts.append((px, height, int(runs.sizes[area + 1]) // WALKS_PER_TILE**2))
    return facts


def _at_tile_centers(area_by_cell: Ints) -> Ints:
    return area_by_cell[WALKS_PER_TILE // 2 :: WALKS_PER_TILE, WALKS_PER_TILE // 2 :: WALKS_PER_TILE]


def _choke(index: int, border: ChokeLine, ground: Ground, area_by_cell: Ints) -> Choke:
    one, other = border.ends
    px = Pixel((one.x + other.x) // 2, (one.y + other.y) // 2)
    low, high = sorted(border.sides)
    tiles = Box.at(px).grown(RAMP_REACH_PX).cells(TILE_PX)
    levels, ids = ground.terrain.height[tiles] // 2, _at_tile_centers(area_by_cell)[tiles]
    near_low, near_high = levels[ids == low].tolist(), levels[ids == high].tolist()
    rise = sum(near_high) / len(near_high) - sum(near_low) / len(near_low) if near_low and near_high else 0.0
    high_area = None if abs(rise) < RAMP_RISE else high if rise > 0 else low
    return Choke(index, px, border.ends, _width_px(border.ends), (low, high), high_area, border.blocked_by)
