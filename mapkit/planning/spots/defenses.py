"""Sites for the static defence of a base's workers."""

import math

import numpy as np

from mapkit.analysis import Base, MapAnalysis
from mapkit.game import COMMAND_CENTER, PYLON, TILE_PX, Box, Building, Pixel, Role, UnitType, unit_type
from mapkit.ground import Floats, Ints, Mask, all_in_window, is_powered
from mapkit.planning.layout import range_px
from mapkit.planning.placement import distances
from mapkit.planning.spots.build_area import BuildArea, Commitments

_DEFENSES = {"terran": unit_type("turret"), "protoss": unit_type("cannon"), "zerg": unit_type("sunken")}
_MOST_SITES = 4
# Sites are sought this far round the depot and its resources: one building deep, with a tile to spare.
_MARGIN_TILES = 3
# In a cramped base many sites would close the way behind the minerals. This bounds the retries.
_MOST_REFUSALS = 10
# A money map may have hundreds of fields at one base. This many of them, evenly picked, stand for all.
_MOST_GUARDED = 24
# A resource that no defence reaches counts as this far from one.
_UNCOVERED_PX = 20 * TILE_PX
# These shares of a site's distances from the depot and from all that it guards count against it. Without the
# first, defences line up behind the minerals; without the second, the later ones stand beyond the depot.
_FROM_DEPOT, _FROM_GUARDED = 0.1, 0.25
# What each tile of the mineral line under a site costs. Only the line's edges, off the mining lanes, are
# open to a defence, and it takes them when its pylon cannot power both ends of the line otherwise.
_IN_LINE_PX = 3


def find_defenses(analysis: MapAnalysis, base: Base, commitments: Commitments) -> list[Building]:
    """The defences, best first, after their pylon if they need one."""
    site = COMMAND_CENTER.footprint_at(base.tile)
    resources = sorted({resource.box for resource in base.resources})
    guarded = [site, *resources[:: math.ceil(len(resources) / _MOST_GUARDED) or 1]]
    area = BuildArea(analysis, base, Box.around(guarded).grown(_MARGIN_TILES * TILE_PX), commitments)
    sites = _Candidates(area, _DEFENSES[commitments.race], guarded, commitments.mineral_lines)
    pylons = []
    if sites.kind.needs_power:
        if (pylon := sites.add_pylon()) is None:
            return []
        pylons.append(pylon)
    # Usually all the best sites can stand together, and one check of the routes is enough.
    chosen = sites.choose(check_each=False)
    if not area.add(chosen):
        chosen = sites.choose(check_each=True)
    return [*pylons, *chosen] if chosen else []


class _Candidates:
    """The sites for one type of defence. `away` is from each guarded box (rows) to each site (columns).

    The first of `guarded` is the resource depot, and the others are resources.
    """

    def __init__(self, area: BuildArea, kind: UnitType, guarded: list[Box], mineral_lines: Mask) -> None:
        self.area, self.kind = area, kind
        sites = area.sites(kind)
        if kind.needs_creep:
            sites &= all_in_window(area.ground.creep, *kind.size_tiles)
        self.x, self.y = _centers(sites)
        covers = distances(kind, self.x, self.y, guarded) <= range_px(kind)
        depot = area.depot.box
        # Workers spend most of their time just on the depot's side of a resource, so distances go to there.
        centers = [box.center for box in guarded[1:]]
        trips = [
            Box.at(Pixel((3 * x + depot.center.x) // 4, (3 * y + depot.center.y) // 4)) for x, y in centers
        ]
        away = distances(kind, self.x, self.y, [depot, *trips])
        self.away: Floats = np.where(covers, away, _UNCOVERED_PX)
        in_line = sum(
            mineral_lines[self.y // TILE_PX - up, self.x // TILE_PX - left] * 1
            for up, left in np.ndindex(2, 2)
        )
        cost = _FROM_DEPOT * away[0] + _FROM_GUARDED * away.mean(axis=0) + _IN_LINE_PX * in_line
        self.own_cost = np.where(covers.any(axis=0), cost, np.inf)
        self._mineral_lines = mineral_lines

    def choose(self, *, check_each: bool) -> list[Building]:
        """Take, one after another, the site that brings the guarded boxes nearest to some defence."""
        chosen: list[Building] = []
        own_cost, nearest, refusals = self.own_cost.copy(), np.full((len(self.away), 1), np.inf), 0
        while len(chosen) < _MOST_SITES and refusals < _MOST_REFUSALS and np.isfinite(own_cost).any():
            best = int((np.minimum(self.away, nearest).mean(axis=0) + own_cost).argmin())
            defense = _building(self.kind, self.x[best], self.y[best], "defense")
            if check_each and not self.area.add([defense]):
                own_cost[best], refusals = np.inf, refusals + 1
                continue
            chosen.append(defense)
            nearest = np.minimum(nearest, self.away[:, [best]])
            own_cost[_overlap(self.x - defense.px.x, self.y - defense.px.y)] = np.inf
        return chosen

    def add_pylon(self) -> Building | None:
        """Add the pylon that leaves the best sites powered, and drop the sites that it does not power."""
        x, y = _centers(self.area.sites(PYLON) & all_in_window(~self._mineral_lines, 2, 2))
        dx, dy = self.x - x[:, None], self.y - y[:, None]
        powers = is_powered(dx, dy) & ~_overlap(dx, dy)
        # Many pylons power all the good sites. Of those, take one that is near the depot.
        cost = self._cost_of_best(powers) + distances(PYLON, x, y, [self.area.depot.box])[0] / TILE_PX
        for index in np.argsort(cost, kind="stable")[:_MOST_REFUSALS]:
            pylon = _building(PYLON, x[index], y[index], "support")
            if self.area.add([pylon]):
                self.own_cost[~powers[index]] = np.inf
                return pylon
        return None

    def _cost_of_best(self, allowed: Mask) -> Floats:
        """For each row of `allowed` sites, the total cost of those that `choose` would take from them."""
        total, own_cost = np.zeros(len(allowed)), np.where(allowed, self.own_cost, np.inf)
        nearest = np.full((len(allowed), len(self.away), 1), np.inf)
        for _ in range(_MOST_SITES if allowed.size else 0):
            cost = np.minimum(self.away, nearest).mean(axis=1) + own_cost
            best = cost.argmin(axis=1)
            total += np.minimum(cost.min(axis=1), _UNCOVERED_PX)
            nearest = np.minimum(nearest, self.away.T[best, :, None])
            own_cost[_overlap(self.x - self.x[best, None], self.y - self.y[best, None])] = np.inf
        return total


# Pylons and defences are all two tiles square, which the three functions below rely on.
def _centers(sites: Mask) -> tuple[Ints, Ints]:
    row, column = np.nonzero(sites)
    return (column + 1) * TILE_PX, (row + 1) * TILE_PX


def _building(kind: UnitType, x: int, y: int, role: Role) -> Building:
    return Building(kind, Pixel(int(x) - TILE_PX, int(y) - TILE_PX).tile, role)


def _overlap(dx: Ints, dy: Ints) -> Mask:
    return np.asarray(np.maximum(abs(dx), abs(dy)) < 2 * TILE_PX)
