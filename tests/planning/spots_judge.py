"""Judge a map's spots with the oracle alone. Each function yields what is wrong, in words."""

import math
import random
from collections import Counter
from dataclasses import replace
from itertools import combinations, cycle
from types import SimpleNamespace

import numpy as np

from mapkit.game import unit_type
from oracle import Flood, Thing, World, depot_site, larva_px, placement_faults, powers, spawn_px, touching
from oracle.world import Floor, grown, overlap
from planning.layout_replay import LARGEST, game_distance

# What is put on large, medium and small slots in turn: the producers, and the types with the largest boxes.
FILLERS = {
    "terran": ("factory barracks starport", "armory academy depot", "turret"),
    "protoss": ("gateway gateway stargate", "robo robotics_support_bay arbiter_tribunal", "cannon"),
    "zerg": ("hatchery", "ultralisk_cavern den evo", "nydus_canal spire"),
}
DEFENSE = {"terran": "turret", "protoss": "cannon", "zerg": "sunken"}
SOURCE = {"protoss": "pylon", "zerg": "creep_colony"}
LARGE_UNITS = {"terran": ["tank"], "protoss": ["dragoon"], "zerg": ["lurker", "ultralisk"]}
WORKER = unit_type("scv")


def things_of(buildings):
    return [Thing.on_tile(building.type, building.tile) for building in buildings]


def defenses_of(base_spots, race):
    """The pylon, if any, and then the defences."""
    [sites] = (sites for sites in base_spots.defenses if sites.race == race)
    pylons = [Thing.on_tile("pylon", sites.pylon_tile)] if sites.pylon_tile else []
    return pylons + [Thing.on_tile(DEFENSE[race], tile) for tile in sites.tiles]


def tiles_under(thing):
    (left, top), (width, height) = thing.tile, thing.kind.size_tiles
    return {(left + x, top + y) for x in range(width) for y in range(height)}


def cropped(world, rect):
    """The world with no ground outside `rect`, so that a flood stays there."""
    floor, (left, top, right, bottom) = world.floor, (max(side // 8, 0) for side in rect)
    walkable = np.zeros_like(floor.walkable)
    walkable[top:bottom, left:right] = floor.walkable[top:bottom, left:right]
    grids = {name: getattr(floor, name) for name in ("buildable", "takes_creep", "creep")}
    return World(Floor(SimpleNamespace(walkable=walkable, **grids)), world.things, floor.creep)


def with_depot(judge, base, race):
    blockers = {(neutral.type, *neutral.px) for neutral in base.blocked_by}
    gone = [thing for thing in judge.world.things if (thing.kind, thing.x, thing.y) in blockers]
    return judge.world.without(*gone).started(race, base.tile)


def site_faults(judge, things):
    for one, other in combinations(things, 2):
        if overlap(one.footprint, other.footprint):
            yield f"{one} overlaps {other}"
    for thing in things:
        on_depot_site = any(overlap(thing.footprint, depot_site(base["tile"])) for base in judge.bases)
        if on_depot_site or tiles_under(thing) & judge.lanes:
            yield f"{thing} is in a mining lane or on a depot site"


def defense_faults(judge, game_map, base, base_spots, race):
    world, things = with_depot(judge, base, race), defenses_of(base_spots, race)
    depot, resources = world.things[-1], [tuple(resource.box) for resource in base.resources]
    yield from site_faults(judge, things)
    for index, thing in enumerate(things):
        yield from placement_faults(
            world.plus(*things[: min(index, 1)]) if race == "protoss" else world, thing
        )
        in_range = min(game_distance(thing.box, box) for box in (depot.box, *resources)) <= 224
        if thing.kind != unit_type("pylon") and not in_range:
            yield f"{thing} protects nothing"
    for wall in (wall for wall in game_map.default_walls if wall.race == race):
        for piece in things_of(wall.buildings):
            yield from (f"{t} overlaps a wall" for t in things if overlap(t.footprint, piece.footprint))
    before, after = (Flood(w, WORKER, [touching(depot.box, WORKER)]) for w in (world, world.plus(*things)))
    for box in resources:
        if not after.reaches(touching(box, WORKER)) and before.reaches(touching(box, WORKER)):
            yield f"the {race} defences of base {base.id} cut off a resource"
    yield from (f"{t} is out of reach" for t in things if not after.reaches(touching(t.box, WORKER)))


def pool_faults(judge, game_map, home, pool):
    """With every slot filled, and with a random half of them; without a wall, and with each default one."""
    race = pool.race
    empty = with_depot(judge, home, race)
    sources = [Thing.on_tile(SOURCE[race], tile) for tile in pool.source_tiles]
    things = [*sources, *defenses_of(game_map.spots.bases[home.id], race)]
    for source in sources:
        yield from placement_faults(empty, source)
    fed = [empty.plus(source) for source in sources]
    for slots, names in zip((pool.large, pool.medium, pool.small), FILLERS[race], strict=True):
        for slot, name in zip(slots, cycle(names.split())):
            thing = Thing.on_tile("factory" if slot.addon else name, slot.tile)
            things.append(thing)
            for world in [fed[index] for index in slot.sources] or [empty]:
                yield from placement_faults(world, thing)
            if race == "protoss" and slot.sources != tuple(
                i for i, p in enumerate(sources) if powers(p, thing)
            ):
                yield f"{thing} does not list all its pylons"
            if slot.addon:
                things.append(Thing.on_tile("machine_shop", (slot.tile[0] + 4, slot.tile[1] + 1)))
                yield from placement_faults(empty.plus(thing), things[-1])
    yield from site_faults(judge, things)
    half = random.Random(0).sample(things, len(things) // 2)
    yield from _route_faults(judge, home, race, empty, [], half)
    yield from _route_faults(judge, home, race, empty, [], things)
    for wall in game_map.default_walls:
        is_near = any(math.dist(building.tile, home.tile) < 16 for building in wall.buildings)
        if wall.race == race and wall.buildings and (is_near or wall.start_tile == home.tile):
            pieces = things_of(wall.buildings)
            yield from (
                f"{t} overlaps a wall" for t in things for p in pieces if overlap(t.footprint, p.footprint)
            )
            for box in (Thing.at(LARGE_UNITS[race][0], px).box for px in wall.way_out_px):
                yield from (f"{t} stands on a waypoint" for t in things if overlap(t.box, box))
            standing = [piece for index, piece in enumerate(pieces) if index != wall.gate]
            yield from _route_faults(judge, home, race, empty, standing, things)


def _route_faults(judge, home, race, empty, wall, things):
    depot, before = empty.things[-1], empty.plus(*wall)
    after = before.plus(*things)
    enemies = [depot_site(tile) for tile in judge.start_tiles if tile != home.tile]
    workers = Flood(after, WORKER, [touching(depot.box, WORKER)])
    for thing in things:
        if not thing.kind.is_addon and not workers.reaches(touching(thing.box, WORKER)):
            yield f"{thing} is out of its builder's reach"
    for name in ("scv", *LARGE_UNITS[race]):
        unit = unit_type(name)
        was, now = (Flood(world, unit, [grown(touching(depot.box, unit), 31)]) for world in (before, after))
        goals = [enemies] + [[touching(tuple(r.box), unit)] for r in home.resources if unit == WORKER]
        if any(not now.reaches(*goal) and was.reaches(*goal) for goal in goals):
            yield f"a {name} is cut off from a resource or from the way out"
    for producer in things:
        if producer.kind in LARGEST:
            unit, slack, px = LARGEST[producer.kind], 0, spawn_px(after, producer, LARGEST[producer.kind])
        elif producer.kind.is_depot:
            unit, slack, px = unit_type("ultralisk"), 16, larva_px(after.plus(), producer)
        else:
            continue
        if px is None or not Flood(after, unit, [grown((*px, *px), slack)]).reaches(
            grown(depot.footprint, 64)
        ):
            yield f"a {unit.name} from {producer} is trapped"


def block_faults(judge, game_map, choke, block):
    """Within five tiles of the choke, the units part its two areas, and no fewer of them do.

    Each unit counts only with the part of its box that it covers however it is off within the slack.
    """
    (x0, y0), (x1, y1) = choke.ends_px
    line = (min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))
    world, units = cropped(judge.world, grown(line, 160)), [Thing.at(block.type, px) for px in block.px]
    for index, unit in enumerate(units):
        if not judge.world.plus(*units[:index]).can_stand(unit):
            yield f"{unit} cannot stand there"
    step = 8 if choke.width_px < 48 else 24
    sides = {area: [] for area in choke.areas}
    for x in range(line[0] - 144, line[2] + 145, step):
        for y in range(line[1] - 144, line[3] + 145, step):
            beyond_the_units = min(game_distance(unit.box, (x, y, x, y)) for unit in units) > 72
            if beyond_the_units and world.floor.contains((x, y, x, y)) and (area := game_map.area_at((x, y))):
                sides.get(area.id, []).append((x, y, x, y))
    here, there = sides.values()
    sides = {side: getattr(block.type, side) - block.slack_px for side in ("left", "up", "right", "down")}
    units = [Thing(replace(block.type, **sides), unit.x, unit.y) for unit in units]
    if Flood(world.plus(*units), block.against, here, hops=True).reaches(*there):
        yield f"a {block.against.name} gets past {units[0]}"
    if not Flood(world.plus(*units[1:]), block.against, here, hops=True).reaches(*there):
        yield f"{units[0]} is not needed"


def proxy_faults(judge, spots, start, site):
    pylon, gateway = Thing.on_tile("pylon", site.pylon_tile), Thing.on_tile("gateway", site.tile)
    yield from placement_faults(judge.world, pylon)
    yield from placement_faults(judge.world.plus(pylon), gateway)
    yield from site_faults(judge, [pylon, gateway])
    for defense in (
        d for base in spots.bases for race in ("terran", "protoss") for d in defenses_of(base, race)
    ):
        if overlap(defense.footprint, gateway.footprint) or overlap(defense.footprint, pylon.footprint):
            yield f"the proxy {gateway} takes the site of {defense}"
    world = judge.world.plus(pylon, gateway)
    px = spawn_px(world, gateway, "zealot")
    if px is None or not Flood(world, "zealot", [(*px, *px)]).reaches(depot_site(start.tile)):
        yield f"zealots from {gateway} cannot get to the start"


def overlap_faults(spots, race):
    things = [thing for base in spots.bases for thing in defenses_of(base, race)]
    for pool in (pool for owner in spots.bases + spots.starts for pool in owner.slots if pool.race == race):
        things += [Thing.on_tile("pylon", tile) for tile in pool.source_tiles]
        for slots, name in ((pool.large, "factory"), (pool.medium, "depot"), (pool.small, "turret")):
            things += [Thing.on_tile(name, slot.tile) for slot in slots]
            things += [Thing.on_tile("comsat", (s.tile[0] + 4, s.tile[1] + 1)) for s in slots if s.addon]
    uses = Counter(tile for thing in things for tile in tiles_under(thing))
    yield from (f"two {race} sites share the tile {tile}" for tile, count in uses.items() if count > 1)


def all_faults(judge, game_map, starts):
    """Of every base and choke, and of these starts. Of the other bases' pools, the races take turns."""
    spots = game_map.spots
    for base, base_spots in zip(game_map.bases, spots.bases, strict=True):
        for race in FILLERS:
            yield from defense_faults(judge, game_map, base, base_spots, race)
        for pool in base_spots.slots[base.id % 3 :][:1]:
            yield from pool_faults(judge, game_map, base, pool)
    for race in FILLERS:
        yield from overlap_faults(spots, race)
    for choke in spots.chokes:
        for block in choke.blocks:
            yield from block_faults(judge, game_map, game_map.chokes[choke.choke], block)
    for start in starts:
        start_spots = spots.starts[game_map.starts.index(start)]
        for site in start_spots.proxy_sites:
            yield from proxy_faults(judge, spots, start, site)
        for pool in start_spots.slots:
            yield from pool_faults(judge, game_map, game_map.bases[start.base], pool)
