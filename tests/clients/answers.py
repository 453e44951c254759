"""Folders for the readers to load, and checks of their answers against mapkit's own."""

import json
from itertools import combinations, pairwise

import numpy as np
from scipy import ndimage

from clients.expected import values
from mapkit import Pixel, unit_type
from mapkit.analysis import chokes_crossed
from mapkit.analysis.crossing import at_choke
from mapkit.batch import Job, with_checksum
from mapkit.ground import Router

SIZES = [unit_type(name) for name in ("zergling", "scv", "dragoon", "ultralisk")]


def tables_of(game_map, *more):
    """The document with only the parts that the tables need, which spares the time that walls take."""
    parts = ("info", "bases", "chokes", "runtime", *more)
    return json.loads(Job(parts).do(game_map).text)


def store(folder, document):
    """A folder with this one map, which the key "map" finds, as its fingerprint does."""
    files = dict.fromkeys(["map", document["map"].get("fingerprint") or "map"], "map.json")
    (folder / "index.json").write_text(json.dumps({"format": 1, "files": files}))
    (folder / "map.json").write_text(with_checksum(document), "utf-8")
    return folder


def snapshot_of(game_map):
    """What BWAPI would report, which is one type for all minerals, and the units in an order of its own."""
    info, terrain = game_map.to_json("info"), game_map.to_json("terrain")
    neutrals = [
        {"type_id": 176 if n.type.is_mineral else n.type.id, "px": list(n.px), "amount": n.amount}
        for n in reversed(game_map.neutrals)
    ]
    return {
        "snapshot": 1,
        **{key: info["map"][key] for key in ("name", "hash", "size_tiles")},
        "start_tiles": info["start_tiles"],
        "neutrals": neutrals,
        **{key: terrain[key] for key in ("walkable", "buildable", "height")},
    }


def check_grids(reader, game_map, count):
    area = game_map.analysis.partition.area_by_cell
    clearance = ndimage.distance_transform_edt(np.pad(game_map.terrain.walkable, 1), sampling=8)[1:-1, 1:-1]
    gap = ndimage.distance_transform_edt(area < 0)
    for x, y in np.random.default_rng(0).integers(0, np.array(game_map.size_tiles) * 32, (count, 2)).tolist():
        by_px, by_walk, by_tile, *nearest, altitude, walk_altitude = reader.ask("at", x, y)
        cell, tile_area = (y // 8, x // 8), game_map.area_by_tile[y // 32, x // 32]
        assert by_px == by_walk == (None if area[cell] < 0 else area[cell])
        assert by_tile == (None if tile_area < 0 else tile_area)
        assert altitude == walk_altitude and abs(altitude - clearance[cell]) <= 4
        assert nearest[0] == nearest[1] and nearest[2] is not None and by_tile in (None, nearest[2])
        reach = int(gap[cell])
        top, left = max(cell[0] - reach, 0), max(cell[1] - reach, 0)
        rows, columns = np.nonzero(area[top : cell[0] + reach + 1, left : cell[1] + reach + 1] == nearest[0])
        assert np.isclose(np.hypot(rows + top - cell[0], columns + left - cell[1]).min(), gap[cell])


def worker_spots(game_map, count, box=None):
    """Random places where a worker can stand at the start of the game."""
    space, box = game_map.analysis.opening_ground.free_space(SIZES[1]), box or game_map.terrain.bounds
    points = np.random.default_rng(1).integers(box[:2], box[2:], (20 * count, 2))
    return [Pixel(x, y) for x, y in points[space.free_at(*points.T)][:count].tolist()]


def route_scores(reader, game_map, points, gone=()):
    """Over all pairs of points: the share of distances that are near enough, and of equal choke lists."""
    router = Router(game_map.analysis.opening_ground.without(gone).free_space(SIZES[1]), points)
    near, same = [], []
    for one, other in combinations(range(len(points)), 2):
        distance, chokes = reader.ask("route", points[one], points[other])
        length = router.lengths_from(one)[other]
        assert (distance is None) == (chokes is None)
        if distance is None or np.isinf(length):
            near.append(distance is None and np.isinf(length))
            continue
        near.append(abs(distance - length) <= max(64, length / 10))
        same.append(tuple(chokes) == chokes_crossed(router.route(one, other), game_map.chokes))
        check_chain(game_map, points[one], points[other], chokes)
    return np.mean(near), np.mean(same)


def check_walks(reader, game_map, count, ground=None):
    """For each size of unit and every two of some random points, the route is there exactly when Python's is.

    With `ground`, the routes go round its buildings. Returns the share of distances that are near enough.
    """
    points = np.random.default_rng(3).integers(0, np.array(game_map.size_tiles) * 32, (count, 2)).tolist()
    near = []
    for unit in SIZES[:3]:
        space = (ground or game_map.analysis.opening_ground).free_space(unit)
        spots = [space.nearest(Pixel(*point)) for point in points]
        router = Router(space, spots)
        for one, other in combinations(range(count), 2):
            distance, chokes, tiles = reader.ask(
                "walk", points[one], points[other], unit.id, int(bool(ground))
            )
            length = router.lengths_from(one)[other]
            assert (distance is None) == (chokes is None) == (tiles == []) == np.isinf(length)
            if tiles:
                near.append(abs(distance - length) <= max(64, length / 10))
                assert (tuple(tiles[0]), tuple(tiles[-1])) == (spots[one].tile, spots[other].tile)
                assert all(abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1 for a, b in pairwise(tiles))
                if chokes:
                    check_chain(game_map, spots[one], spots[other], chokes)
    return np.mean(near or [True])


def frame(reader, units=(), number=0, minerals=0, gas=0, creep=(), visible=()):
    """Play one frame in which the bot sees these units: see probes.py."""
    return reader.ask("frame", number, minerals, gas, units, creep, visible)


def worked_out(reader, snapshot, folder):
    """On a map that is not in the folder: each base's resources by its tile, and each start's natural."""
    (folder / "index.json").write_text('{"format": 1, "files": {}}')
    assert reader.play(folder, snapshot, folder) == "unknown_map"
    *_, neutrals, areas, chokes, bases, starts, walls, _ = reader.ask("describe")
    assert areas == chokes == walls == []
    mined = {tuple(base[1]): {tuple(neutrals[n][2]) for n in base[7] + base[8]} for base in bases}
    return mined, {tuple(start[0]): start[2] and tuple(bases[start[2]][1]) for start in starts}


def bases_of(game_map):
    """Python's answer to `worked_out`."""
    mined = {base.tile: {resource.px for resource in base.resources} for base in game_map.bases}
    return mined, {
        start.tile: start.natural and game_map.bases[start.natural].tile for start in game_map.starts
    }


def check_chain(game_map, start, end, chokes):
    """The chokes lead from the start's area to the end's, each into the area that the next one leaves."""
    first, last = game_map.area_at(start), game_map.area_at(end)
    if first and last:
        area = first.id
        for choke in chokes:
            assert area in game_map.chokes[choke].areas, (start, end, chokes)
            area = game_map.chokes[choke].beyond(area)
        assert area == last.id, (start, end, chokes)


def sizes_passing(game_map, choke, gone):
    """How many of the four sizes of unit get through the choke once these neutrals have gone."""
    crossing = at_choke(game_map.analysis.ground, game_map.analysis.partition, choke)
    ground = game_map.analysis.opening_ground.near(crossing.window).without(gone)
    return sum(crossing.passes(ground, unit) for unit in SIZES)


def check_chokes_open(reader, game_map, chokes, neutrals, steps):
    """Remove the neutrals in a random order, and compare after each of so many steps."""
    gone = []
    for batch in [[], *np.array_split(np.random.default_rng(2).permutation(len(neutrals)), steps)]:
        gone += [neutrals[index] for index in batch]
        states = reader.ask("destroy", *(neutrals[index].id for index in batch))
        for choke in chokes:
            sizes = sizes_passing(game_map, choke, gone)
            assert states[choke.id] == [sizes, sizes == 0], (choke.id, [n.id for n in gone])


def check_units(reader, game_map, snapshot):
    """Every neutral that stays is paired with a unit of its own, at its position and with its amount."""
    units = reader.ask("units")
    paired = [unit for unit in units if unit is not None]
    assert len(set(paired)) == len(paired)
    for neutral in game_map.analysis.opening_ground.neutrals:
        if not neutral.temporary:
            assert values(snapshot["neutrals"][units[neutral.id]], "px amount") == [
                list(neutral.px),
                neutral.amount,
            ]
    return units
