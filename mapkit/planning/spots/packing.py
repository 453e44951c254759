"""The tiles of a main as slots fill it, with a quick test by whole tiles that nothing gets shut in."""

import math
from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np
from scipy import ndimage

from mapkit.analysis import MapAnalysis, Start
from mapkit.game import TILE_PX, Box, Building
from mapkit.ground import Floats, Mask, all_in_window, grow, label_components
from mapkit.planning.layout import road_to_exit, share_blocked, steps_from
from mapkit.planning.spots.build_area import BuildArea, open_tiles

# Ground that is reached only through a gap between tiles counts as this many tiles away.
_FAR_TILES = 99
# New units walk at most about this far in single file, to a road that is two tiles wide.
_NEAR_ROAD_TILES = 3
# A main with this many free tiles can spare a road to its far end, which an L-shaped one needs: otherwise the
# first blocks cut off the other wing.
_LARGE_MAIN_TILES = 550


class Packing:
    """Masks and distances per tile of the whole map. Slots may still go on `free` tiles.

    The walkway is the open ground that is joined to the resource depot. Every building must border on it,
    and the roads, the lanes below producers and the tiles that the `BuildArea` keeps clear must stay in it.
    """

    def __init__(self, analysis: MapAnalysis, start: Start, area: BuildArea, mineral_lines: Mask) -> None:
        self._area, self._cells = area, area.works.grown(TILE_PX).cells(TILE_PX)
        self._lane_width = math.ceil(area.large_units[-1].width / TILE_PX)
        self._beside_depot = area.under([area.depot.footprint.grown(TILE_PX)])
        self.from_home = np.minimum(steps_from(area.reached, self._beside_depot), _FAR_TILES)
        self.edges = share_blocked(area.reached | area.ground.occupied)
        exits = [area.under([Box.at(analysis.chokes[c].px).grown(TILE_PX)]) for c in start.main_chokes]
        exits += [
            area.under(
                box.grown(TILE_PX) for box in [b.box for b in wall.buildings] + [p.box for p in wall.plugs]
            )
            for wall in area.walls
            if wall.start_tile == start.tile and wall.at == "main"
        ]
        steps = [steps_from(grow(area.reached), tiles & grow(area.reached)) for tiles in exits]
        self.from_exit: Floats = np.minimum(np.min(steps, axis=0), _FAR_TILES) if steps else self.from_home
        roads = np.any([road_to_exit(area.reached, self.from_home, each) for each in steps], axis=0)
        resources = analysis.bases[start.base].resources
        beside_mining = self._beside_depot | area.under(r.footprint.grown(TILE_PX) for r in resources)

        in_main = np.isin(analysis.partition.area_by_tile, start.main_areas)
        self.free = area.usable & in_main & ~(roads | beside_mining | mineral_lines)
        self._open = area.reached & open_tiles(area.ground.adding(area.standing))
        self._mineral_lines = mineral_lines
        if self.free.sum() >= _LARGE_MAIN_TILES:
            walk = np.where(all_in_window(self.free, 2, 2) & (self.from_exit < _FAR_TILES), self.from_exit, 0)
            self._keep_road_from(walk == walk.max())
        self._required = (area.kept_clear | mineral_lines | roads) & self._walkway(self._open)
        # Per tile, the number of the building on it, counted from 1.
        self._numbers = np.zeros(self.free.shape, dtype=np.int32)
        self._count = 0
        self._boxes: list[Box] = []
        self._new_units: list[Box] = []

    def _walkway(self, open_: Mask) -> Mask:
        cells = self._cells
        parts = label_components(all_in_window(open_[cells], self._lane_width, 1))[0]
        sizes, beside = np.bincount(parts.ravel()), np.unique(parts[self._beside_depot[cells] & (parts > 0)])
        walkway: Mask = np.zeros_like(open_)
        if len(beside):
            largest = parts == beside[sizes[beside].argmax()]
            walkway[cells] = largest | np.roll(largest, self._lane_width - 1, axis=1)
        return walkway

    def fits(self, parts_at_origin: Sequence[Building], lane_below: bool) -> Mask:
        """The top-left tiles at which a building and its addon lie on free tiles."""
        sites: Mask = np.ones_like(self.free)
        for part in parts_at_origin:
            fitting = all_in_window(self.free, *part.type.size_tiles)
            sites &= np.roll(fitting, (-part.tile.y, -part.tile.x), axis=(0, 1))
        if lane_below:
            width, height = parts_at_origin[0].type.size_tiles
            sites &= np.roll(all_in_window(self._open, width, 1), -height, axis=0)
        return sites

    def add(self, parts: Sequence[Building], new_unit: Box | None) -> bool:
        """Add a building and its addon, unless the tiles are taken or something would be shut in.

        `new_unit` is the box of the largest unit that may appear below it, if it is a producer.
        """
        site, tiles = parts[0].footprint, self._area.under(part.footprint for part in parts)
        boxes, new_units = [*self._boxes, *(part.box for part in parts)], [new_unit] if new_unit else []
        # A new dragoon sticks out of the lane by a pixel, which only the tallest buildings mind.
        clashes = [*product(new_units, boxes), *product(self._new_units, boxes[-len(parts) :])]
        if not self.free[tiles].all() or any(unit.overlaps(box) for unit, box in clashes):
            return False
        lane = self._area.under(
            [site._replace(top=site.bottom + 1, bottom=site.bottom + TILE_PX)] if new_unit else []
        )
        walkway, numbers = self._walkway(self._open & ~tiles), self._numbers.copy()
        numbers[site.cells(TILE_PX)] = self._count + 1
        bordering = np.unique(numbers[grow(walkway)])
        if (
            not walkway[self._required | lane].all()
            or not np.isin(numbers[self._cells], [0, *bordering]).all()
        ):
            return False
        self._numbers, self._count = numbers, self._count + 1
        self._boxes, self._new_units = boxes, self._new_units + new_units
        self._open &= ~tiles
        self._required |= lane
        self.free &= ~(tiles | lane)
        return True

    def remove(self, buildings: Iterable[Building]) -> None:
        tiles = self._area.under(building.footprint for building in buildings)
        self._numbers[tiles] = 0
        self._open |= tiles
        self.free |= tiles

    def far_from_roads(self) -> Mask:
        """The tiles from which new units could leave only in single file, or through the workers."""
        parts = label_components(all_in_window(self._open & ~self._mineral_lines, 2, 2))[0]
        at_exit = np.unique(parts[(self.from_exit <= _NEAR_ROAD_TILES) & (parts > 0)])
        return steps_from(self._open, np.isin(parts, at_exit)) > _NEAR_ROAD_TILES

    def keep_way_out(self, producers: Sequence[Building]) -> None:
        """Keep a lane round a finished block of producers, and a road from there to the exit."""
        lane = self._area.under(building.footprint.grown(TILE_PX) for building in producers)
        self.free &= ~lane
        self._keep_road_from(lane)

    def _keep_road_from(self, tiles: Mask) -> None:
        walkable = self._open & ~self._mineral_lines
        self.free &= ~road_to_exit(walkable, np.where(tiles, 0.0, np.inf), self.from_exit)

    def snugness(self) -> Floats:
        """Per top-left tile of a 2x2 site, the share of the 4x4 tiles round it that are not open ground."""
        closed = ndimage.correlate(~self._open * 1, np.ones((4, 4), int), mode="constant", cval=1, origin=-1)
        return np.asarray(closed / 16)
