"""Sites for the static defence of a base's workers."""

import math

import numpy as np

from mapkit.game import PYLON, TILE_PX, Box, Pixel, UnitType, attack, types
from mapkit.ground import Floats, Ints, Mask, all_in_window, is_powered
from mapkit.planning.placement import best_first, distances
from mapkit.planning.sites.build_area import BuildArea

# One ground unit and one flyer, to ask whether a building has a weapon.
_TARGETS = types("zergling mutalisk")
# Sites are sought this far round the depot and its resources: one building deep, with a tile to spare.
_MARGIN_PX = 3 * TILE_PX
# A money map may have hundreds of fields at one base. This many of them, evenly picked, stand for all.
_MOST_GUARDED = 24
# A resource that no defence reaches counts as this far from one.
_UNCOVERED_PX = 20 * TILE_PX
# These shares of a site's distances from the depot and from all that it guards count against it. Without the
# first, defences line up behind the minerals; without the second, the later ones stand beyond the depot.
_FROM_DEPOT, _FROM_GUARDED = 0.1, 0.25
# What it costs to stand partly in the mineral line, whose edges are open to a defence.
_IN_LINE_PX = 8


def range_px(kind: UnitType) -> int:
    """How far it shoots at the ground or else at the air; 0 if it is unarmed."""
    return next((shot.range_px for target in _TARGETS if (shot := attack(kind, target))), 0)


def add_defenses(
    area: BuildArea, kind: UnitType, count: int, *, cover: bool = False, pylons: int = 1
) -> None:
    """Bring the area's defences of this type up to `count`, best first, with up to so many `pylons`.

    Each takes the site that brings the depot and the resources nearest to some defence. With `cover`, more
    are added for as long as one would reach a resource that none does.
    """
    resources = sorted({resource.box for resource in area.base.resources})
    guarded = [area.depot.footprint, *resources[:: math.ceil(len(resources) / _MOST_GUARDED) or 1]]
    near = area.under([Box.around(guarded).grown(_MARGIN_PX)])
    off_line = ~area.analysis.mineral_lines[area.cells]
    sites = area.sites(kind, near & area.ground.creep[area.cells] if kind.needs_creep else near)
    x, y = area.centers(kind, sites)
    away = _away(kind, x, y, guarded)
    own_cost = _FROM_DEPOT * distances(kind, x, y, guarded[:1])[0] + _FROM_GUARDED * away.mean(axis=0)
    own_cost += _IN_LINE_PX * ~all_in_window(off_line, *kind.size_tiles)[sites]
    while (missing := count - len(placed := area.placed(kind, "defense"))) > 0 or cover:
        at = np.array([building.px for building in placed], dtype=int).reshape(-1, 2)
        nearest = _away(kind, at[:, 0], at[:, 1], guarded).min(axis=1, initial=_UNCOVERED_PX)
        needy = (nearest == _UNCOVERED_PX) | (missing > 0)
        useful = area.sites(kind)[sites] & (away[needy] < _UNCOVERED_PX).any(axis=0)
        costs, own = np.minimum(away, nearest[:, None]) + own_cost, area.placed(PYLON, "defense")
        powered = np.any([is_powered(x - pylon.px.x, y - pylon.px.y) for pylon in own], axis=0)
        cost = np.where(useful & (powered | (not kind.needs_power)), costs.mean(axis=0), np.inf)
        if any(area.add(best, on_walkway=False) for best in best_first(kind, x, y, cost, "defense")):
            continue
        if own and not placed:
            # Every site that this pylon powers would shut something in.
            area.remove(own)
        elif not (
            kind.needs_power
            and len(own) < pylons
            and _add_pylon(area, near & off_line, x[useful], y[useful], costs[:, useful])
        ):
            return


def _away(kind: UnitType, x: Ints, y: Ints, guarded: list[Box]) -> Floats:
    """From each guarded box (rows) to a defence at each centre (columns). The first box is the depot."""
    home = guarded[0].center
    # Workers spend most of their time just on the depot's side of a resource, so distances go to there.
    trips = (Pixel((3 * box.center.x + home.x) // 4, (3 * box.center.y + home.y) // 4) for box in guarded[1:])
    away = distances(kind, x, y, [*guarded, guarded[0], *map(Box.at, trips)]).reshape(2, len(guarded), -1)
    return np.where(away[0] <= range_px(kind), away[1], _UNCOVERED_PX).astype(float)


def _add_pylon(area: BuildArea, allowed: Mask, site_x: Ints, site_y: Ints, costs: Floats) -> bool:
    """Add the pylon that powers the best sites. `costs` are by guarded box (rows) and site (columns)."""
    x, y = area.centers(PYLON, area.sites(PYLON, allowed))
    dx, dy = site_x - x[:, None], site_y - y[:, None]
    powers = is_powered(dx, dy) & (np.maximum(abs(dx), abs(dy)) >= 2 * TILE_PX)
    cost = np.where(powers[:, None], costs, np.inf).min(axis=2, initial=np.inf).mean(axis=1)
    # Many pylons power all the good sites. Of those, take one that is near the depot.
    cost += distances(PYLON, x, y, [area.depot.box])[0] / TILE_PX
    return any(area.add(pylon, on_walkway=False) for pylon in best_first(PYLON, x, y, cost, "defense"))
