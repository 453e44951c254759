"""Later buildings that take over from a plug, with every building of the wall left where it is."""

from dataclasses import replace

from mapkit.game import TILE_PX
from mapkit.planning.walls.building_sets import building_sets
from mapkit.planning.walls.matchups import LATER_BUILDINGS
from mapkit.planning.walls.model import Upgrade
from mapkit.planning.walls.request import WallRequest
from mapkit.planning.walls.search import Budget, Found, Search
from mapkit.planning.walls.verify import WallEvaluation

_MOST_BUILDINGS = 2
# A building that narrows a gap has its centre at most this far from the plugs in it.
_BESIDE_PLUG_TILES = 3
_STEPS = 2500


def find_upgrade(request: WallRequest, found: Found) -> Upgrade | None:
    """The upgrade that frees the most plugs with the fewest buildings, and makes nothing else worse."""
    wall = found.wall
    # Without a gate, one plug has to stay as the way out.
    fewest_plugs = wall.gate is None and request.attacker.fits_within(request.rules.large_unit)
    keep = tuple(replace(building, role="wall") for building in wall.buildings)
    pool = LATER_BUILDINGS[request.rules.race]
    later = replace(request, keep=keep, pools=(pool,), own_pool=True, always=(), defenses=0)
    sets = building_sets(later, range(fewest_plugs, len(wall.plugs)))
    sets = [each for each in sets if each.links and len(each.buildings) <= _MOST_BUILDINGS]
    beside = tuple(plug.box.grown(_BESIDE_PLUG_TILES * TILE_PX) for plug in wall.plugs)
    better = next(Search(later, [found.zone._replace(only_in=beside)], sets, Budget(_STEPS)).walls(), None)
    if better and _is_no_worse(better.wall, wall):
        return Upgrade(better.wall.buildings[len(keep) :], better.wall.plugs_with_slack)
    return None


def _is_no_worse(better: WallEvaluation, wall: WallEvaluation) -> bool:
    return (
        (better.gate and better.gate.tile) == (wall.gate and wall.gate.tile)
        and better.lasts >= wall.lasts
        and len(better.spawns_outside) <= len(wall.spawns_outside)
        and len(better.larvae_in_the_way) <= len(wall.larvae_in_the_way)
        and not better.pocketed
        and not better.builder_cut_off
    )
