"""Answers about the plan being edited, which the page sends in the form that `mapkit check` reads."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from mapkit.errors import MapError, Notice
from mapkit.formats import read_wall_plans
from mapkit.game import Box, Building, WallPlan, rules_for
from mapkit.ground import Ground
from mapkit.map import Map
from mapkit.planning.walls import Draft
from mapkit.replays import SECONDS_PER_FRAME
from mapkit.report import encode, features, pictures, replay
from mapkit.view.scene import tile_boxes


def read_plans(game_map: Map, data: bytes) -> tuple[tuple[WallPlan, ...], tuple[Notice, ...]]:
    return read_wall_plans(data, game_map.chk_hash, game_map.size_tiles, game_map.start_tiles)


def read_plan(game_map: Map, data: bytes) -> WallPlan:
    plans, warnings = read_plans(game_map, data)
    if any(warning.code == "other_map" for warning in warnings):
        raise MapError("other_map", "this page was opened for another map; reload it")
    if len(plans) != 1:
        raise MapError("bad_entry", f"expected one wall, not {len(plans)}")
    return plans[0]


# Cached, because the enemy's ground needs the same verdict again, and a drag often returns to a tile.
judged = lru_cache(8)(Map.check)


def enemy_ground(game_map: Map, plan: WallPlan) -> dict[str, Any]:
    return {"boxes": pictures.enemy_ground(game_map.facts, judged(game_map, plan), game_map.terrain.bounds)}


def about(game_map: Map, posted: WallPlan) -> dict[str, Any]:
    """A verdict, the fewest plugs that close its buildings, and which of its own plugs cannot stand."""
    wall = judged(game_map, posted)
    plan = replace(wall.as_plan(), plugs=())
    can_close = wall.status != "none" and not wall.faults
    closing = Draft(game_map.analysis, game_map.start_at(plan.start_tile), plan).plugs if can_close else None
    ground = _with_depots(game_map, plan, [b for i, b in enumerate(wall.buildings) if i not in wall.lifted])
    stranded = [
        index
        for index, plug in enumerate(wall.plugs)
        if wall.status == "illegal"
        and not ground.adding(wall.plugs[:index]).free_space(plug.type, Box.at(plug.px)).fits(plug.px)
    ]
    return {"wall": encode.to_json(wall), "closing": encode.to_json(closing), "stranded": stranded}


def _with_depots(game_map: Map, plan: WallPlan, buildings: Iterable[Building]) -> Ground:
    """As in a verdict, the depots of the bases behind the wall are standing."""
    start, bounds = game_map.start_at(plan.start_tile), game_map.terrain.bounds
    outer = (
        game_map.bases[start.front].tile if plan.at == "front" and start.front is not None else plan.base_tile
    )
    depots = [Building(rules_for(plan.race or "terran").depot, tile) for tile in (start.tile, outer) if tile]
    on_map = [b for b in buildings if b.footprint.clipped(bounds) == b.footprint]
    return game_map.analysis.ground.adding([*depots, *on_map])


def creep(game_map: Map, plan: WallPlan) -> dict[str, Any]:
    return {"boxes": tile_boxes(_with_depots(game_map, plan, plan.buildings).creep)}


def open_plans(game_map: Map, data: bytes) -> dict[str, Any]:
    """The walls in a user's file, with the race, place and unit that `check` takes each to mean."""
    plans, warnings = read_plans(game_map, data)
    return {
        "walls": encode.to_json([game_map.check(plan) for plan in plans]),
        "warnings": encode.to_json(warnings),
    }


def find_layout(game_map: Map, plan: WallPlan) -> dict[str, Any]:
    [layout] = game_map.layouts(plan.race or "terran", start=plan.start_tile, vs=plan.vs)
    return {"layout": encode.to_json(layout.buildings)}


def find_features(game_map: Map) -> dict[str, Any]:
    return {
        "features": [
            {
                "px": feature.px,
                "name": feature.kind.replace("_", " "),
                "summary": features.summary(feature),
                "sides_px": getattr(feature, "sides_px", None),
            }
            for feature in game_map.features
        ]
    }


def reviews(game_map: Map) -> dict[int, Any]:
    """By slot: the review, its sentence, and the second at which its wall was complete."""
    game, found = replay.required(game_map.replay), {}
    for player in game.players(0, walls=False):
        review = game.review(player.slot)
        found[player.slot] = {
            "review": encode.to_json(review),
            "sentence": replay.verdict(game, replace(player, review=review)),
            "seconds": int(review.frame * SECONDS_PER_FRAME) if review and review.frame else None,
        }
    return found


def moment(game_map: Map, slot: int, seconds: float, place: WallPlan) -> dict[str, Any]:
    """What one player has at the place of a plan at a time of a replay, and everybody's buildings."""
    game = replay.required(game_map.replay)
    # Up to the last frame at which the clock still shows that second.
    seconds += 1 - SECONDS_PER_FRAME
    return {
        "buildings": encode.to_json(game.as_played(slot, place, seconds)),
        "players": encode.to_json(game.players(seconds, walls=False)),
    }
