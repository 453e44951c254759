"""The ground round one base on which optional buildings may stand, whichever of them are built.

A building only takes ground away. So if every route is open with all the buildings standing, each as large
as its site allows, then it is open with any subset of them, built in any order.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mapkit.analysis import Base, MapAnalysis
from mapkit.game import TILE_PX, ULTRALISK, WALKS_PER_TILE, Box, Building, Pixel, Race, UnitType, rules_for
from mapkit.ground import Ground, Ints, Mask, addon_room, all_in_window, open_sites, placement_fault
from mapkit.planning.layout import Access, boxes_along, holds_each
from mapkit.planning.walls import Wall

# A neutral colony this far away can still spread creep into the area.
_CREEP_MARGIN_PX = 11 * TILE_PX
# A natural's depot may stand right below the main's ramp, where one more building would jam the traffic.
_CHOKE_CLEAR_PX = 3 * TILE_PX


@dataclass(frozen=True)
class Commitments:
    """What one race's new sites must leave room for: tiles, walls, and the `buildings` chosen so far.

    Nothing may stand on `kept_clear`, and only static defence on the rest of the `mineral_lines`.
    """

    race: Race
    kept_clear: Mask
    mineral_lines: Mask
    walls: list[Wall]
    buildings: list[Building]


class BuildArea:
    """The sites within the box `works` for the owner of `base`. Its masks are per tile of the whole map.

    Routes are checked without a wall and with each wall nearby: for workers with the wall shut, and for the
    race's large units with it open. `usable` tiles are those that workers reach in all these cases and
    that are not kept clear.
    """

    def __init__(self, analysis: MapAnalysis, base: Base, works: Box, commitments: Commitments) -> None:
        self.rules, self.works = rules_for(commitments.race), works
        self.depot = Building(self.rules.depot, base.tile)
        #: The units whose routes are kept, the largest last.
        self.large_units = [self.rules.large_unit] + ([ULTRALISK] if self.rules.race == "zerg" else [])
        nearby = works.grown(4 * TILE_PX)
        neutral = analysis.ground.near(works.grown(_CREEP_MARGIN_PX)).without(base.blocked_by)
        #: With the resource depot and its creep, and nothing that is optional.
        self.ground = neutral.adding([self.depot])
        self.walls = [w for w in commitments.walls if any(b.box.overlaps(nearby) for b in w.buildings)]
        chosen = [building for building in commitments.buildings if building.box.overlaps(nearby)]
        depots = [Building(self.rules.depot, other.tile) for other in analysis.bases]
        depots = [depot for depot in depots if depot.box.overlaps(nearby)]
        addons = [addon for depot in depots for addon in addon_room(depot)]
        addons = [addon for addon in addons if not placement_fault(neutral.adding(depots), addon)]
        #: Everything of the owner's that may stand nearby, apart from the walls.
        self.standing = [*depots, *addons, *chosen]
        targets = [resource.box for resource in base.resources] + [
            building.box for building in (*depots, *chosen)
        ]
        targets += [building.box for wall in self.walls for building in wall.buildings]
        self._workers, self._army = self._accesses(chosen, targets)

        self.reached = self.under([works.grown(TILE_PX)])
        y, x = np.nonzero(self.reached)
        for access in self._workers:
            self.reached[y, x] &= holds_each(
                access.reach, x * TILE_PX + TILE_PX // 2, y * TILE_PX + TILE_PX // 2
            )
        self.kept_clear = commitments.kept_clear | self._kept_for_units(depots)
        self.kept_clear |= self.under(Box.at(choke.px).grown(_CHOKE_CLEAR_PX) for choke in analysis.chokes)
        self.usable = self.reached & self.under([works]) & ~self.kept_clear
        self.usable &= ~self.under(building.footprint for building in self.standing)

    def _accesses(self, chosen: list[Building], targets: list[Box]) -> tuple[list[Access], list[Access]]:
        full = self.ground.adding(self.standing)
        # A case requires only the routes that are open in it. So the case with no wall and no other resource
        # depot is checked too, for the routes that those would close.
        shut = [self.ground.adding(chosen)]
        if not self.walls and len(self.standing) > len(chosen) + 1:
            shut.append(full)
        opened = shut.copy()
        for wall in self.walls:
            shut.append(full.adding([*wall.buildings, *wall.plugs]))
            opened.append(full.adding(b for index, b in enumerate(wall.buildings) if index != wall.gate))

        def access(ground: Ground, unit: UnitType) -> Access:
            return Access.from_depot(ground, unit, self.works, self.depot)

        workers = [access(ground, self.rules.worker).requiring(targets=targets) for ground in shut]
        return workers, [access(ground, unit) for unit in self.large_units for ground in opened]

    def _kept_for_units(self, depots: Sequence[Building]) -> Mask:
        """Where new workers and larvae appear, and each wall's surroundings, way out and upgrade."""
        boxes = [depot.footprint._replace(bottom=depot.footprint.bottom + TILE_PX) for depot in depots]
        boxes += [a.reach.space.unit.box_at(a.points[0]) for a in (*self._workers, *self._army) if a.points]
        # A building within two tiles of a wall could change where the wall's producers put their units.
        for wall in self.walls:
            boxes += [building.footprint.grown(2 * TILE_PX) for building in wall.buildings]
            boxes += [plug.box.grown(2 * TILE_PX) for plug in wall.plugs]
            boxes += boxes_along(wall.way_out_px, self.large_units[-1])
            boxes += [building.footprint for building in wall.upgrade.buildings] if wall.upgrade else []
        return self.under(boxes)

    def under(self, boxes: Iterable[Box]) -> Mask:
        tiles = np.zeros_like(self.ground.terrain.buildable)
        for box in boxes:
            tiles[box.cells(TILE_PX)] = True
        return tiles

    def sites(self, kind: UnitType) -> Mask:
        """The top-left tiles where `kind` fits on usable tiles, given power or creep."""
        return open_sites(self.ground, kind, ~self.usable)

    def army_reaches(self, left: Ints, top: Ints) -> Mask:
        """Whether each large unit can walk to where the top-left corner of its box is at these pixels."""
        reaches = [access.reach for access in self._army]
        held = [
            holds_each(reach, left + reach.space.unit.left, top + reach.space.unit.up) for reach in reaches
        ]
        return np.asarray(np.all(held, axis=0))

    def add(self, buildings: Sequence[Building], new_units: Sequence[Box] = ()) -> bool:
        """Add `buildings`, unless that cuts a unit off from a place that it must reach. True if added.

        From then on workers must be able to walk up to each, and large units into each box of `new_units`.
        """
        boxes = tuple(building.box for building in buildings if not building.type.is_addon)
        workers: list[Access] = []
        army: list[Access] = []
        for access in self._workers:
            if not (after := replace(access, targets=access.targets + boxes).after(buildings)):
                return False
            workers.append(after)
        for access in self._army:
            unit = access.reach.space.unit
            spawn_points = [Pixel(box.left + unit.left, box.top + unit.up) for box in new_units]
            # Where no large unit fits beside the depot, there is no route of theirs to keep.
            if not (after := access.after(buildings, spawn_points) if access.points else access):
                return False
            army.append(after)
        self._workers, self._army = workers, army
        self.usable &= ~self.under(building.footprint for building in buildings)
        return True


def open_tiles(ground: Ground) -> Mask:
    """The tiles that are walkable all over, with no part of any obstacle on them."""
    cells = all_in_window(ground.terrain.walkable, WALKS_PER_TILE, WALKS_PER_TILE)
    tiles = cells[::WALKS_PER_TILE, ::WALKS_PER_TILE].copy()
    for box in ground.obstacles.tolist():
        tiles[Box(*box).cells(TILE_PX)] = False
    return tiles
