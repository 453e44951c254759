"""Hands mapkit's answers to the independent oracle, and builds the small maps that several tests share."""

from functools import cache
from pathlib import Path

import mapkit
import oracle
from mapkit.report.encode import to_json
from mapmaker import CLIFF, LOW, MapBuilder

SAMPLES = sorted(path.name for path in (Path(__file__).parents[1] / "sample_maps").glob("*.sc[xm]"))
HOME, RIVAL = (9, 14), (66, 14)


@cache
def sample(name):
    return mapkit.load(Path(__file__).parents[1] / "sample_maps" / name)


def siege(game_map, wall):
    world = oracle.World.of(game_map.terrain, game_map.neutrals)
    return oracle.Siege(
        world, to_json(wall), game_map.start_tiles, to_json(game_map.bases), chokes=_chokes(game_map, wall)
    )


def _chokes(game_map, wall):
    """Those that the wall's ids refer to."""
    is_cleared = wall.assumed_gone not in ((), game_map.analysis.assumed_gone)
    return to_json((game_map.analysis.cleared if is_cleared else game_map.analysis).chokes)


def faults(game_map, wall, **checks):
    """Whatever the oracle holds against a wall, its claim to survive taking the gas included."""
    world = oracle.World.of(game_map.terrain, game_map.neutrals)
    # Only a planned wall has a style, unless it was checked again afterwards.
    checks = {"lasting": 2 if wall.style else None} | checks
    checks = {"gas": wall.holds_with_gas, "prerequisites": True, "chokes": _chokes(game_map, wall)} | checks
    return oracle.wall_faults(world, to_json(wall), game_map.start_tiles, to_json(game_map.bases), **checks)


def valley(*passes):
    """Two bases either side of a ridge at x 30..35, with a flat pass at each (y, height)."""
    builder = MapBuilder(80, 40).fill(CLIFF, 30, 0, 6, 40)
    for y, height in passes:
        builder.fill(LOW, 30, y, 6, height)
    return builder.base(*HOME, "left", start=True).base(*RIVAL, "right", start=True)


def placed(*sites):
    """Buildings from (name, x, y)."""
    return tuple(mapkit.Building(mapkit.unit_type(name), mapkit.Tile(x, y)) for name, x, y in sites)


def built(builder):
    return mapkit.load(builder.archive())


def wall_at_home(game_map, race="terran", **options):
    (wall,) = game_map.walls(race, **{"start": HOME, "at": "main"} | options)
    return wall
