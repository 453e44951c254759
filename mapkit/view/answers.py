"""Answers about the plan being edited, which the page sends in the form that `mapkit check` reads."""

from dataclasses import replace
from typing import Any

from mapkit.errors import MapError, Notice
from mapkit.formats import read_wall_plans
from mapkit.game import Building, Place, WallPlan, rules_for
from mapkit.map import Map
from mapkit.planning.walls import Wall
from mapkit.report import encode, features, replay
from mapkit.view.scene import tile_boxes

_ALTERNATIVES = 3
_HOLDING = ("sealed", "plugged", "partial")


def read_plans(game_map: Map, data: bytes) -> tuple[tuple[WallPlan, ...], tuple[Notice, ...]]:
    return read_wall_plans(data, game_map.chk_hash, game_map.size_tiles, game_map.start_tiles)


def read_plan(game_map: Map, data: bytes) -> WallPlan:
    plans, warnings = read_plans(game_map, data)
    if any(warning.code == "other_map" for warning in warnings):
        raise MapError("other_map", "this page was opened for another map; reload it")
    if len(plans) != 1:
        raise MapError("bad_entry", f"expected one wall, not {len(plans)}")
    return plans[0]


def creep(game_map: Map, plan: WallPlan) -> dict[str, Any]:
    """The tiles that have creep. As in a verdict, the depots of the bases behind the wall are standing."""
    start, bounds = game_map.start_at(plan.start_tile), game_map.terrain.bounds
    held = [start.base, *([start.front] if plan.at == "front" and start.front is not None else [])]
    depots = [Building(rules_for(plan.race or "terran").depot, game_map.bases[base].tile) for base in held]
    on_map = [b for b in plan.buildings if b.footprint.clipped(bounds) == b.footprint]
    return {"boxes": tile_boxes(game_map.analysis.ground.adding([*depots, *on_map]).creep)}


def open_plans(game_map: Map, data: bytes) -> dict[str, Any]:
    """The walls in a user's file, with the race, place and unit that `check` takes each to mean."""
    plans, warnings = read_plans(game_map, data)
    return {
        "walls": encode.to_json([game_map.check(plan) for plan in plans]),
        "warnings": encode.to_json(warnings),
    }


def find_walls(game_map: Map, plan: WallPlan, alternatives: bool) -> dict[str, Any]:
    """The planned wall that keeps the plan's buildings, and its plugs too if the wall holds with them."""
    if plan.buildings and (plugged := _plugged_if_walled_in(game_map, plan)):
        return {"wall": encode.to_json(plugged)}
    at = plan.chokes[0] if plan.at == "choke" and plan.chokes else plan.at
    [wall] = game_map.walls(
        plan.race or "terran",
        start=plan.start_tile,
        at=at,
        against=plan.against,
        vs=plan.vs,
        keep=plan.buildings,
        alternatives=_ALTERNATIVES if alternatives else 0,
    )
    if plan.plugs and wall.buildings:
        kept = game_map.check(
            replace(plan, buildings=wall.buildings, open_chokes=wall.open_chokes, lifted=())
        )
        if kept.status in _HOLDING:
            wall = replace(kept, alternatives=wall.alternatives)
    return {"wall": encode.to_json(wall)}


def _plugged_if_walled_in(game_map: Map, plan: WallPlan) -> Wall | None:
    """The plan with its openings plugged, if it shuts its owner's larger units in and the plugs hold.

    The search refuses every such wall, but players do build them.
    """
    wall = game_map.check(plan)
    if not wall.walled_in:
        return None
    if wall.status not in _HOLDING and wall.stages and wall.stages[-1].plugs:
        wall = game_map.check(replace(plan, plugs=wall.stages[-1].plugs))
    return wall if wall.status in _HOLDING else None


def find_layout(game_map: Map, plan: WallPlan) -> dict[str, Any]:
    [layout] = game_map.layouts(plan.race or "terran", start=plan.start_tile, vs=plan.vs)
    return {"layout": encode.to_json(layout.buildings)}


def find_features(game_map: Map) -> dict[str, Any]:
    return {
        "features": [
            {
                "px": feature.px,
                "name": feature.kind.replace("_", " "),
                "summary": features.summary(feature).replace("_", " "),
                "sides_px": getattr(feature, "sides_px", None),
            }
            for feature in game_map.features
        ]
    }


def moment(game_map: Map, slot: int, at: Place | None, seconds: float) -> dict[str, Any]:
    """One player's wall at a time of a replay, and everybody's buildings.

    Without `at`, the place is the one that the player had walled better at 5:00.
    """
    game = replay.required(game_map.replay)
    places = game.places(slot)
    if not places:
        raise MapError("unknown_place", f"no player in slot {slot} has a start")
    if at is None or at not in places:
        at = max(places, key=lambda place: _strength(game.wall(slot, place)))
    return {
        "wall": encode.to_json(game.wall(slot, at, seconds)),
        "players": encode.to_json(game.players(seconds, walls=False)),
    }


def _strength(wall: Wall) -> tuple[int, int]:
    return len(wall.stops), len(wall.buildings)
