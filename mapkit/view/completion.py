"""Finding the rest of a wall. What the user has placed stays, and in the user's order."""

from dataclasses import replace
from functools import partial
from typing import Any

from mapkit.game import WallPlan, is_source
from mapkit.map import Map
from mapkit.planning.walls import HOLDING, Draft, Wall
from mapkit.report import encode

_ALTERNATIVES = 3


def find_walls(game_map: Map, plan: WallPlan, alternatives: bool = False) -> dict[str, Any]:
    """The `wall`, and the indices of the user's buildings that do nothing for it."""
    search = partial(
        game_map.walls,
        plan.race or "terran",
        start=plan.start_tile,
        at=plan.chokes if plan.at == "choke" else plan.at,
        base=plan.base_tile if plan.at == "base" else None,
        against=plan.against,
        vs=plan.vs,
    )
    plugged = _with_plugs(game_map, plan) if plan.buildings else None
    if plugged and len(plugged.plugs) <= len(search()[0].plugs):
        wall = plugged
    else:
        standing = [building for index, building in enumerate(plan.buildings) if index not in plan.lifted]
        [wall] = search(keep=standing or plan.buildings, alternatives=_ALTERNATIVES if alternatives else 0)
        if wall.status not in HOLDING:
            wall = plugged or replace(wall, closest=wall.closest and _merged(game_map, plan, wall.closest))
        else:
            others = tuple(_merged(game_map, plan, other) for other in wall.alternatives)
            wall = replace(_merged(game_map, plan, wall), alternatives=others)
    placed = {building.tile for building in plan.buildings}
    unused = [
        index
        for index, b in enumerate(wall.buildings)
        if b.tile in placed and b.role == "wall" and not _does_anything(wall, index)
    ]
    return {"wall": encode.to_json(wall), "unused": unused}


def _does_anything(wall: Wall, index: int) -> bool:
    kind = wall.buildings[index].type
    return index in wall.opened_by or is_source(kind) or kind.is_depot or kind.is_gas_building


def _with_plugs(game_map: Map, plan: WallPlan) -> Wall | None:
    """The user's buildings, closed by the user's plugs or else by the fewest that will do."""
    if (wall := game_map.check(plan)).status in HOLDING:
        return wall
    plugs = Draft(game_map.analysis, game_map.start_at(plan.start_tile), replace(plan, plugs=())).plugs
    wall = game_map.check(replace(plan, plugs=plugs or ()))
    return wall if wall.status in HOLDING else None


def _merged(game_map: Map, plan: WallPlan, found: Wall) -> Wall:
    """The user's buildings, then those that `found` adds. A new pylon or hatchery goes first if it must."""
    if not plan.buildings and not plan.plugs:
        return found
    placed = {building.tile for building in plan.buildings}
    added = [building for building in found.buildings if building.tile not in placed]
    sources = [building for building in added if is_source(building.type)]
    orders = (*plan.buildings, *added), (*sources, *plan.buildings, *(b for b in added if b not in sources))
    for buildings in dict.fromkeys(orders):
        lifted = tuple(buildings.index(plan.buildings[index]) for index in plan.lifted)
        for plugs in dict.fromkeys((plan.plugs or found.plugs, found.plugs)):
            wall = game_map.check(replace(found.as_plan(), buildings=buildings, plugs=plugs, lifted=lifted))
            if wall.status in HOLDING:
                return wall
    return wall
