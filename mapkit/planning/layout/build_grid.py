"""The tiles of one main as it fills up: which are free, which are kept clear, and how far away they are."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from mapkit.analysis import mining_lanes
from mapkit.game import PYLON, TILE_PX, Box, Building, Pixel, Tile, UnitType
from mapkit.ground import (
    ADDON_OFFSET,
    Floats,
    Mask,
    addon_room,
    all_in_window,
    grow,
    legal_sites,
    open_sites,
    placement_fault,
)
from mapkit.planning.layout.access import Access, aligned_center, holds_each, spawn_offset
from mapkit.planning.layout.build_list import CREEP_COLONY, range_px
from mapkit.planning.layout.walking import mineral_line, road_to_exit, share_blocked, steps_from
from mapkit.planning.layout.walled_base import WalledBase


class BuildGrid:
    """The state of a base while it is planned. Its masks and distances are per tile of the whole map.

    Nothing is built on `reserved_tiles`, and on `lanes` only when no other site is left. `from_home` and
    `from_exit` are walking distances in tiles, from the resource depot and from the main's exit.
    """

    def __init__(self, base: WalledBase) -> None:
        self.base, self.large = base, base.large
        self.buildings: list[Building] = []
        #: The wall, plus the pylons, creep colonies and hatcheries so far. Power and creep are judged on
        #: this alone: these need no other building first, so the schedule can always bring one forward.
        self.with_sources = base.with_wall
        self._require_access()
        analysis = base.analysis
        self._walkable = self._tiles_reached()
        in_main = np.isin(analysis.partition.area_by_tile, base.start.main_areas)
        self.reserved_tiles = analysis.kept_clear | ~(self._walkable & in_main & self._under([base.main]))
        self._reserve_fixed_tiles()
        self.from_home = steps_from(self._walkable, self._under([base.depot.footprint], 1))
        self.from_exit = self._steps_from_exit()
        resources = [resource.footprint for resource in base.home.resources]
        self.behind_minerals = self._under(resources, 1)
        #: The tiles beside the mining lanes and the resource depot, where only static defence may stand.
        self.worker_traffic = grow(mining_lanes([base.home], self.reserved_tiles.shape))
        self.worker_traffic |= self._under([base.depot.footprint], 1)
        self.lanes = np.zeros_like(self.reserved_tiles)
        if self.from_exit is not self.from_home:
            self.lanes = road_to_exit(self._walkable, self.from_home, self.from_exit)
        self.edges = share_blocked(self._walkable | base.with_wall.occupied)

    def _require_access(self) -> None:
        base = self.base
        depot, worker = base.depot, base.rules.worker
        works = base.main.grown(TILE_PX)
        room = [addon for addon in addon_room(depot) if not placement_fault(base.with_wall, addon)]
        spawns = [(unit, px) for _, unit, px, _ in base.spawns if px]
        self._spawn_boxes = [unit.box_at(px) for unit, px in spawns]
        army = Access.from_depot(base.wall_open.adding(room), self.large, works, depot)
        army = army.requiring(base.wall.way_out_px)
        self.army = army.requiring(filter(None, (army.reach.space.nearest(px) for _, px in spawns)))
        targets = [resource.box for resource in base.home.resources]
        targets += [b.box for b in base.buildings] + [plug.box for plug in base.wall.plugs]
        # Some mains hold further bases, which are not at any exit.
        sites = (depot.type.footprint_at(other.tile) for other in base.analysis.bases if other != base.home)
        targets += [site for site in sites if site.overlaps(works)]
        self.workers = Access.from_depot(base.wall_closed.adding(room), worker, works, depot).requiring(
            (aligned_center(unit, px, worker) for unit, px in spawns), targets
        )

    def _tiles_reached(self) -> Mask:
        """The tiles whose centres a worker gets to with the wall shut."""
        walkable = self._under([self.workers.reach.space.window])
        y, x = np.nonzero(walkable)
        walkable[y, x] = holds_each(
            self.workers.reach, x * TILE_PX + TILE_PX // 2, y * TILE_PX + TILE_PX // 2
        )
        return walkable

    def _reserve_fixed_tiles(self) -> None:
        base = self.base
        site = base.depot.footprint
        self.reserved_tiles |= self._under([site._replace(bottom=site.bottom + TILE_PX)])
        self.reserved_tiles |= self._under(self._spawn_boxes, 1) | self._under(base.way_out_boxes)
        self.reserved_tiles |= self._under(addon.footprint for addon in addon_room(base.depot))
        # Gas workers take turns at one geyser, so any detour costs income.
        for tile in mineral_line(base.analysis, base.home, base.home.geysers):
            self.reserved_tiles[tile.y, tile.x] = True
        # A building within two tiles of the wall could change where the wall's producers put their units.
        self.reserved_tiles |= self._under((building.footprint for building in base.buildings), 2)
        self.reserved_tiles |= self._under((plug.box for plug in base.wall.plugs), 2)

    def _under(self, boxes: Iterable[Box], margin_tiles: int = 0) -> Mask:
        tiles = np.zeros_like(self.base.analysis.terrain.buildable)
        for box in boxes:
            tiles[box.grown(margin_tiles * TILE_PX).cells(TILE_PX)] = True
        return tiles

    def _steps_from_exit(self) -> Floats:
        """Walking distances from the gate or the main's chokes; on an island, from the resource depot."""
        base = self.base
        chokes = [Box.at(base.analysis.chokes[choke].px) for choke in base.start.main_chokes]
        gates = [thing.box for thing in (base.gate, *base.wall.plugs) if thing]
        for exits in (gates if base.wall.at == "main" else [], chokes):
            for margin_tiles in (1, 3):
                if (sources := self._under(exits, margin_tiles) & grow(self._walkable)).any():
                    return steps_from(grow(self._walkable), sources)
        return self.from_home

    def sites(self, kind: UnitType, avoid: Mask, *, powered: bool = True) -> Mask:
        """The top-left tiles where `kind` fits off `avoid`, with room for its addon and for its units."""
        reserved = self.reserved_tiles | avoid
        if not range_px(kind):
            reserved |= self.worker_traffic
        find = open_sites if kind.needs_power and not powered else legal_sites
        sites = find(self.with_sources, kind, reserved)
        for addon in addon_room(Building(kind, Tile(0, 0))):
            room = open_sites(self.with_sources, addon.type, reserved)
            sites &= np.roll(room, (-ADDON_OFFSET.y, -ADDON_OFFSET.x), axis=(0, 1))
        if step := spawn_offset(kind, self.large):
            y, x = np.nonzero(sites)
            sites[y, x] = holds_each(self.army.reach, x * TILE_PX + step.x, y * TILE_PX + step.y)
        if step and kind.spreads_creep:
            # Larvae gather below only if the ground there is free and takes creep.
            free = self.with_sources.terrain.takes_creep & ~self.army.ground.occupied
            sites &= np.roll(all_in_window(free, kind.size_tiles[0], 1), -kind.size_tiles[1], axis=0)
        return sites

    def add(
        self, block: Sequence[Building], sources: Sequence[Building] = (), largest: UnitType | None = None
    ) -> list[Building] | None:
        """Add `block` and the pylons in `sources`. Returns `block` in an order in which it can be built.

        If they would cut a unit off, nothing is added and the result is None. Sites get their final types
        later, so routes are checked with `largest`, a type whose box holds the box of each of those.
        """
        new = [*sources, *block]
        solid = [*sources, *(replace(building, type=largest or building.type) for building in block)]
        solid += (addon for building in block for addon in addon_room(building))
        steps = [(building.footprint, spawn_offset(building.type, self.large)) for building in block]
        spots = [Pixel(site.left + step.x, site.top + step.y) for site, step in steps if step]
        army = self.army.after(solid, spots)
        workers = army and self.workers.after(solid)
        if army is None or workers is None or not all(workers.reach.touches(b.box) for b in sources):
            return None
        targets = dict(zip(new, (building.box for building in solid), strict=False))
        order = _inside_out(block, [b for b in block if workers.reach.touches(targets[b])])
        if order is None:
            return None
        self.army, self.workers = army, workers.requiring(targets=targets.values())
        self.buildings += new
        self.reserved_tiles |= self._under(building.footprint for building in solid)
        self.reserved_tiles |= self._under(
            site._replace(top=site.bottom + 1, bottom=site.bottom + TILE_PX) for site, step in steps if step
        )
        new_sources = [b for b in new if b.type in (PYLON, CREEP_COLONY) or b.type.is_depot]
        self.with_sources = self.with_sources.adding(new_sources) if new_sources else self.with_sources
        return order

    def keep_lane_around(self, block: Iterable[Building]) -> None:
        """Mark the tiles round a finished block as a lane."""
        solid = (part.footprint for building in block for part in (building, *addon_room(building)))
        self.lanes |= self._under(solid, 1)


def _inside_out(block: Sequence[Building], reached: Sequence[Building]) -> list[Building] | None:
    """Order a block so that a builder can reach each site, or return None if there is no such order.

    `reached` can be walked up to in the finished block. The others come first, while their builder can
    still walk over a neighbour's empty site.
    """
    order, pending = list(reached), [building for building in block if building not in reached]
    while pending:
        layer = [b for b in pending if any(_share_a_side(b.footprint, other.footprint) for other in order)]
        if not layer:
            return None
        order, pending = layer + order, [building for building in pending if building not in layer]
    return order


def _share_a_side(one: Box, other: Box) -> bool:
    gaps = one.gap(other)
    return max(gaps) == 0 and min(gaps) <= -2 * TILE_PX
