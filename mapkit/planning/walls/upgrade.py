"""Later buildings that take over from a plug, with every building of the wall left where it is."""

from dataclasses import replace

from mapkit.game import TILE_PX
from mapkit.planning.walls.matchups import LATER_BUILDINGS
from mapkit.planning.walls.model import Upgrade
from mapkit.planning.walls.search import Budget, Comparison, Finder, tiers
from mapkit.planning.walls.verify import WallEvaluation

_MOST_BUILDINGS = 2
# A building that narrows a gap has its centre at most this far from the plugs in it.
_BESIDE_PLUG_TILES = 3
_STEPS = 2500


def find_upgrade(finder: Finder, wall: WallEvaluation) -> Upgrade | None:
    """The upgrade that frees the most plugs with the fewest buildings, and makes nothing else worse."""
    request = finder.request
    # Without a gate, one plug has to stay as the way out.
    plug_counts = range(
        wall.gate is None and request.against.fits_within(request.rules.large_unit), len(wall.plugs)
    )
    if not plug_counts:
        return None
    keep = tuple(replace(building, role="wall") for building in wall.buildings)
    pool = LATER_BUILDINGS[request.rules.race]
    later = replace(request, keep=keep, pools=(pool,), own_pool=True, always=(), defenses=0)
    beside = [plug.box.grown(_BESIDE_PLUG_TILES * TILE_PX) for plug in wall.plugs]
    finder = Finder(finder.location, later, finder.place, Budget(_STEPS, _STEPS), beside)
    for tier in tiers(later, plug_counts).values():
        sets = [found for found in tier if found.links and len(found.buildings) <= _MOST_BUILDINGS]
        for better in Comparison(finder, sets, lambda links: True).walls():
            if _is_no_worse(better, wall) and better.is_proved:
                return Upgrade(better.buildings[len(keep) :], better.plugs_with_slack)
    return None


def _is_no_worse(better: WallEvaluation, wall: WallEvaluation) -> bool:
    return (
        (better.gate and better.gate.tile) == (wall.gate and wall.gate.tile)
        and better.holds_with_gas >= wall.holds_with_gas
        and len(better.spawns_outside) <= len(wall.spawns_outside)
        and len(better.larvae_in_the_way) <= len(wall.larvae_in_the_way)
        and not better.pocketed
        and not better.builder_cut_off
        and better.holds_on_unknown_ground()
    )
