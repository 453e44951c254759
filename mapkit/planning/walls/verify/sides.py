"""Which side of a wall things are on: the units that it trains, its builders, and the tiles behind it."""

from collections.abc import Iterator

import numpy as np

from mapkit.game import LARVA, TILE_PX, TRAINS, WALK_PX, ZERGLING, Box, Building, Pixel, Unit, UnitType
from mapkit.ground import Ground, Ints, Mask, overlapping, regions_at_goals, spawn_px
from mapkit.planning.walls.model import Spawn
from mapkit.planning.walls.verify.gaps import Standing
from mapkit.planning.walls.verify.plugs import is_clear
from mapkit.planning.walls.verify.proof import WallProof

# A builder's spot is at most this far from its building. It has some room, as units stop a little off.
_FURTHEST_SPOT_PX, _ROOM_PX = 3 * TILE_PX, 2


def find_spawns(wall: WallProof, unplugged: Ground, producers: Standing) -> Iterator[Spawn]:
    """Where each unit appears with the plugs standing. `unplugged` has every building and depot."""
    shut = unplugged.adding(wall.plugs)
    for index, producer in producers.items():
        for unit in TRAINS.get(producer.type, ()):
            px = spawn_px(shut, producer, unit)
            inside = False if px is None else _side(wall, shut, unit, px)
            trapped = inside is None
            # With the plugs aside, the game may find an earlier spot where one of them stood.
            if wall.plugs and not trapped and (other := spawn_px(unplugged, producer, unit)) and other != px:
                trapped = _side(wall, unplugged, unit, other) is None
            yield Spawn(index, unit, px, bool(inside), trapped)


def _side(wall: WallProof, ground: Ground, unit: UnitType, px: Pixel) -> bool | None:
    """True for inside, False for outside and None for a pocket."""
    spot: Pixel | None = px
    if unit == LARVA:
        # A larva collides with nothing, so what counts is the zergling that hatches from it.
        unit = ZERGLING
        spot = ground.free_space(unit, Box.at(px).grown(TILE_PX // 2)).nearest(px)
    if spot is None:
        return None
    behind, home, enemy = wall.is_behind(px), wall.reachability.at_home, wall.reachability.attackers
    # Most units are a step from where the large unit fits, so one flood does for them all.
    roomy = wall.flood(ground, wall.target.rules.large_unit)
    beside = roomy.nearest(spot, TILE_PX)
    follows = beside and _steps_into(ground, Unit(unit, spot), roomy.unit.box_at(beside))
    if beside and follows and roomy.joins((Box.at(beside),), home if behind else enemy):
        return behind
    gets_home, gets_out = (wall.flood(ground, unit).joins((Box.at(spot),), ends) for ends in (home, enemy))
    return (behind if gets_out else True) if gets_home else (False if gets_out else None)


def _steps_into(ground: Ground, unit: Unit, room: Box) -> bool:
    """Whether `unit` can move straight from where it stands to wholly within `room`, which is free."""
    box = unit.box
    dx = max(room.left - box.left, 0) + min(room.right - box.right, 0)
    dy = max(room.top - box.top, 0) + min(room.bottom - box.bottom, 0)
    there = unit.type.box_at(Pixel(unit.px.x + dx, unit.px.y + dy))
    return there.clipped(room) == there and is_clear(ground, Box.around([box, there]))


def spot_inside(wall: WallProof, shut: Ground, building: Building) -> Pixel | None:
    """The nearest place to `building` where a worker is behind the finished wall, and off every site."""
    if not (wall.holds and building.box.overlaps(wall.window.box)):
        return None
    flood = wall.flood(shut, wall.target.rules.worker)
    taken = [other.footprint for other in wall.buildings] + [plug.box.grown(WALK_PX) for plug in wall.plugs]
    near = building.footprint.grown(_FURTHEST_SPOT_PX).clipped(flood.window.box)
    y, x = np.mgrid[near.top : near.bottom : WALK_PX, near.left : near.right : WALK_PX].reshape(2, -1)
    regions, points = flood.space.regions_at(x, y), np.array([x, y, x, y]).T
    for box in taken:
        regions[overlapping(points, flood.unit.centers_hitting(box).grown(_ROOM_PX))] = -1
    nearest_first = np.argsort((x - building.px.x) ** 2 + (y - building.px.y) ** 2, kind="stable")
    leads_home: dict[int, bool] = {}
    for index in nearest_first[regions[nearest_first] >= 0].tolist():
        px, region = Pixel(int(x[index]), int(y[index])), int(regions[index])
        if region not in leads_home:
            leads_home[region] = flood.joins((Box.at(px),), wall.reachability.at_home)
        # A worker may fit through a wall against a larger unit, and then it walks home from either side.
        if leads_home[region] and wall.is_behind(px):
            return px
    return None


def inside_tiles(wall: WallProof) -> tuple[tuple[int, int, int], ...]:
    """The tiles behind a wall that holds, as runs of x, y and length in reading order.

    A tile counts if the unit that the wall stops can stand on it coming from inside, and not from outside.
    The footprints of the wall's own pieces do not count.
    """
    reachability, inside, space = wall.reachability, wall.inside, wall.inside.space
    outside = space.regions_near_edge() | regions_at_goals(space, reachability.attackers, space.unit)
    runs, shape = np.column_stack(space.runs), reachability.target.analysis.terrain.buildable.shape
    tiles = _tiles_under(runs[np.isin(space.regions, list(inside.regions))], shape)
    tiles &= ~_tiles_under(runs[np.isin(space.regions, list(outside))], shape)
    for building in (building for building in wall.standing.values() if building.role == "wall"):
        tiles[building.footprint.cells(TILE_PX)] = False
    y, x = np.nonzero(np.diff(tiles, axis=1, prepend=False, append=False))
    return tuple(zip(x[::2].tolist(), y[::2].tolist(), (x[1::2] - x[::2]).tolist(), strict=True))


def _tiles_under(runs: Ints, shape: tuple[int, ...]) -> Mask:
    """Runs are at most a walk cell tall, so each lies in the tile rows of its top and its bottom."""
    left, top, right, bottom = runs.T // TILE_PX
    rows, stride = np.concatenate([top, bottom]), shape[1] + 1
    opened, closed = (
        np.bincount(rows * stride + np.tile(x, 2), minlength=shape[0] * stride) for x in (left, right + 1)
    )
    return np.asarray((opened - closed).cumsum().reshape(-1, stride)[:, :-1] > 0)
