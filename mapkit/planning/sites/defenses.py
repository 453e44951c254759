"""Sites for the static defence of a base's workers, and for pylons."""

import math
from collections.abc import Sequence

import numpy as np

from mapkit.game import PYLON, TILE_PX, Box, Building, Pixel, Role, UnitType, attack, types
from mapkit.ground import Floats, Ints, Mask, all_in_window, is_powered
from mapkit.planning.placement import best_first, distances
from mapkit.planning.sites.build_area import BuildArea, share_around

# One ground unit and one flyer, to ask whether a building has a weapon.
_TARGETS = types("zergling mutalisk")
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

    With `cover`, more are added for as long as one would reach a resource that none does.
    """
    sites = area.sites(kind, area.ground.creep[area.cells] if kind.needs_creep else None)
    _add_best(area, kind, sites, count, cover)
    if not kind.needs_power:
        return
    off_line = ~area.analysis.mineral_lines[area.cells]
    while unpowered := [b for b in area.placed(kind, "defense") if not _has_power(area, *b.px)]:
        standing = len(area.placed(PYLON, "defense"))
        if standing == pylons or not add_pylon(area, unpowered, off_line, "defense"):
            # In a cramped base the cannons may have taken every site for their first pylon.
            area.remove(unpowered if standing else unpowered[-1:])
            if standing:
                sites[sites] = _has_power(area, *area.centers(kind, sites))
                _add_best(area, kind, sites, count, cover)


def _has_power(area: BuildArea, x: Ints | int, y: Ints | int) -> Mask:
    powered = [is_powered(x - pylon.px.x, y - pylon.px.y) for pylon in area.placed(PYLON, "defense")]
    return np.asarray(np.any(powered, axis=0))


def _add_best(area: BuildArea, kind: UnitType, sites: Mask, count: int, cover: bool) -> None:
    """Each defence takes the site that brings the depot and the resources nearest to some defence."""
    resources = sorted({resource.box for resource in area.base.resources})
    guarded = [area.depot.footprint, *resources[:: math.ceil(len(resources) / _MOST_GUARDED) or 1]]
    x, y = area.centers(kind, sites)
    away = _away(kind, x, y, guarded)
    own_cost = _FROM_DEPOT * distances(kind, x, y, guarded[:1])[0] + _FROM_GUARDED * away.mean(axis=0)
    own_cost += (
        _IN_LINE_PX * ~all_in_window(~area.analysis.mineral_lines[area.cells], *kind.size_tiles)[sites]
    )
    while (missing := count - len(placed := area.placed(kind, "defense"))) > 0 or cover:
        at = np.array([building.px for building in placed], dtype=int).reshape(-1, 2)
        nearest = _away(kind, at[:, 0], at[:, 1], guarded).min(axis=1, initial=_UNCOVERED_PX)
        needy = (nearest == _UNCOVERED_PX) | (missing > 0)
        useful = area.sites(kind)[sites] & (away[needy] < _UNCOVERED_PX).any(axis=0)
        cost = np.where(useful, np.minimum(away, nearest[:, None]).mean(axis=0) + own_cost, np.inf)
        if not any(area.add(best, on_walkway=False) for best in best_first(kind, x, y, cost, "defense")):
            return


def _away(kind: UnitType, x: Ints, y: Ints, guarded: list[Box]) -> Floats:
    """From each guarded box (rows) to a defence at each centre (columns). The first box is the depot."""
    home = guarded[0].center
    # Workers spend most of their time just on the depot's side of a resource, so distances go to there.
    trips = (Pixel((3 * box.center.x + home.x) // 4, (3 * box.center.y + home.y) // 4) for box in guarded[1:])
    away = distances(kind, x, y, [*guarded, guarded[0], *map(Box.at, trips)]).reshape(2, len(guarded), -1)
    return np.where(away[0] <= range_px(kind), away[1], _UNCOVERED_PX).astype(float)


def add_pylon(area: BuildArea, buildings: Sequence[Building], allowed: Mask, role: Role) -> bool:
    """Add the pylon that powers the most of `buildings`. False if none powers any."""
    sites, at = area.sites(PYLON, allowed), np.array([building.px for building in buildings])
    x, y = area.centers(PYLON, sites)
    # Defences come best first, and each is worth more than all the later ones.
    worth = (2.0 if role == "defense" else 1.0) ** np.arange(len(at))[::-1]
    served = worth @ is_powered(at[:, :1] - x, at[:, 1:] - y)
    # Of equals, take one that is tucked against other buildings or a cliff.
    cost = np.where(served, -served - share_around(~area.open, 4)[sites], np.inf)
    return any(area.add(pylon, on_walkway=role != "defense") for pylon in best_first(PYLON, x, y, cost, role))
