"""Replay one entry of `layouts`, as the command prints it, with the oracle alone.

Flooding after every step would take an hour on the ladder set. But a flood that gets somewhere past
everything that will ever stand also gets there at each step, so a step has its own flood only if that fails.
"""

import math
from functools import cache
from itertools import combinations, pairwise

from mapkit.game import Pixel
from mapkit.game.units import unit_type
from mapkit.report.encode import to_json
from oracle import (
    Flood,
    Thing,
    World,
    build,
    depot_site,
    larva_px,
    mining_lanes,
    missing_prerequisites,
    placement_faults,
    spawn_px,
    touching,
)
from oracle.walls import WORKER
from oracle.world import grown, overlap


def _by_type(**names):
    return {unit_type(key): unit_type(value) for key, value in names.items()}


LARGEST = _by_type(
    command_center="scv", barracks="firebat", factory="tank", nexus="probe", gateway="dragoon", robo="reaver"
)
ADDON = _by_type(
    command_center="comsat", factory="machine_shop", starport="control_tower", science_facility="physics_lab"
)
GROWS_FROM = _by_type(lair="hatchery", hive="lair", greater_spire="spire")
RANGES = {"Terran_Siege_Tank_Siege_Mode": (64, 384), "Protoss_Reaver": (0, 256), "Zerg_Lurker": (0, 192)}
ARMY = {"terran": "tank", "protoss": "dragoon"}
STAND_INS = [unit_type(name) for name in ("scv", "tank", "dragoon")]
COLONY, CAVERN = unit_type("creep_colony"), unit_type("ultralisk_cavern")


def gap(a, b):
    return max(a[0] - b[2], b[0] - a[2], 0), max(a[1] - b[3], b[1] - a[3], 0)


@cache
def same_box(name):
    """The first ground unit with this one's box. Floods for units of one size then share their work."""
    unit = unit_type(name)
    return next(kind for kind in (*STAND_INS, unit) if kind.box_at(Pixel(0, 0)) == unit.box_at(Pixel(0, 0)))


def along(one, other, step_px):
    count = int(math.dist(one, other) // step_px) + 1
    return [
        [a + (b - a) * index // count for a, b in zip(one, other, strict=True)] for index in range(count + 1)
    ]


def game_distance(a, b):
    """The game's estimate of the distance between two boxes, which weapon ranges are compared with."""
    short, long = sorted(max(side - 1, 0) for side in gap(a, b))
    if long // 4 >= short:
        return long
    return long - long // 16 - long // 64 + 3 * short // 8 + 3 * short // 256


class Judge:
    """One map, as the oracle sees it."""

    def __init__(self, game_map):
        gone = {neutral.id for start in game_map.starts for neutral in start.assumed_gone}
        self.world = World.of(game_map.terrain, [n for n in game_map.neutrals if n.id not in gone])
        self.start_tiles = list(map(tuple, game_map.start_tiles))
        for tile in self.start_tiles:
            self.world = self.world.cleared_for_start(tile)
        self.bases = to_json(game_map.bases)
        self.chokes = [tuple(choke.px) for choke in game_map.chokes]
        self.choke_ends = [choke.ends_px for choke in game_map.chokes]
        self.lanes = set().union(*map(mining_lanes, self.bases))

    def faults(self, layout):
        """Everything that is wrong with a layout, in words."""
        return list(dict.fromkeys(_Replay(self, to_json(layout)).faults()))


class _Replay:
    def __init__(self, judge, layout):
        self.judge, self.layout, self.worker = judge, layout, WORKER[layout["race"]]
        start = tuple(layout["start_tile"])
        self.home = next(base for base in judge.bases if tuple(base["tile"]) == start)
        self.enemies = tuple(depot_site(tile) for tile in judge.start_tiles if tile != start)
        self.steps = [Thing.on_tile(entry["type"], entry["tile"]) for entry in layout["buildings"]]
        self.plugs = [Thing.at(entry["type"], entry["px"]) for entry in layout["plugs"]]
        self.gate = None if layout["gate"] is None else self.steps[layout["gate"]]
        self.wall = [i for i, entry in enumerate(layout["buildings"]) if entry["role"] == "wall"]
        self.wall_things = [self.steps[index] for index in self.wall]
        self.first = judge.world.started(layout["race"], start)
        self.depot = self.first.things[-1]
        self.hatchling = unit_type("ultralisk" if any(s.kind == CAVERN for s in self.steps) else "lurker")
        # No room is promised beside the wall's buildings, or beside the expansion behind it.
        roles = (entry["role"] for entry in layout["buildings"])
        parents = [
            self.depot,
            *(s for s, role in zip(self.steps, roles, strict=True) if role not in ("wall", "support")),
        ]
        rooms = {
            p: Thing.on_tile(ADDON[p.kind], (p.tile[0] + 4, p.tile[1] + 1))
            for p in parents
            if p.kind in ADDON
        }
        # The map itself may leave the first depot no room.
        if self.depot in rooms and placement_faults(self.first, rooms[self.depot]):
            del rooms[self.depot]
        self.rooms = rooms
        self.fullest = self.first.plus(*self.steps, *rooms.values())
        self.flood = cache(self._flood)
        self.reaches = cache(lambda world, unit, rect, lifted: self.flood(world, unit, lifted).reaches(rect))

    def _flood(self, world, unit, lifted):
        """From the depot. With the gate lifted, from the other starts, or from both if the map parts them."""
        sources = [touching(self.depot.box, unit)]
        if lifted and self.flood(self.first, unit, False).reaches(*self.enemies):
            sources = self.enemies
        elif lifted:
            sources += self.enemies
        return Flood(world.without(self.gate) if lifted else world, unit, sources)

    def gets_to(self, world, unit, rect, *, lifted=False):
        return any(self.reaches(state, same_box(unit), rect, lifted) for state in (self.fullest, world))

    def faults(self):
        world = self.first
        for index, step in enumerate(self.steps):
            yield from self.site_faults(world, step)
            host = self.host_of(world, step)
            world = build(world.without(host), step)
            yield from self.spawn_faults(world)
            if self.wall and index >= self.wall[-1]:
                yield from self.spawn_faults(world, self.plugs)
            yield from self.worker_faults(world)
            yield from self.addon_faults(world)
            # Only a gas building is smaller than what it replaces.
            if index >= max(self.wall, default=0) and (index in (0, *self.wall) or step.kind.is_gas_building):
                yield from self.wall_faults(world)
        yield from self.wall_faults(world)
        yield from self.position_faults(world)
        yield from self.way_out_faults()

    def host_of(self, world, step):
        grown_from = (GROWS_FROM.get(step.kind), step.tile)
        return next((thing for thing in world.things if (thing.kind, thing.tile) == grown_from), None)

    def site_faults(self, world, step):
        yield from (f"{step} lacks its {k.name}" for k in missing_prerequisites(world, step) if k != COLONY)
        if step.kind in GROWS_FROM:
            if not self.host_of(world, step):
                yield f"{step} has nothing to grow from"
            return
        yield from placement_faults(world, step)
        if step.kind.is_addon:
            return
        site = step.footprint if step.kind.is_gas_building else step.box
        if self.steps.index(step) in self.layout.get("lift_first", ()):
            world = world.without(*(thing for thing in self.wall_things if thing.kind.lifts))
        if not self.gets_to(world, self.worker, touching(site, self.worker)):
            yield f"{step} is out of its builder's reach"
        if step.kind.is_gas_building:
            return
        (left, top), (width, height) = step.tile, step.kind.size_tiles
        tiles = {(left + x, top + y) for x in range(width) for y in range(height)}
        sites = [depot_site(base["tile"]) for base in self.judge.bases]
        if not (step.kind.is_depot and step.footprint in sites):
            if tiles & self.judge.lanes:
                yield f"{step} is in a mining lane"
            if any(overlap(step.footprint, site) for site in sites):
                yield f"{step} is on a depot site"

    def spawn_faults(self, world, plugs=()):
        crowded = world.plus(*plugs) if plugs else world
        for producer in (thing for thing in world.things if not thing.neutral):
            if producer.kind in LARGEST:
                unit, slack = LARGEST[producer.kind], 0
                px = spawn_px(crowded, producer, unit)
            elif producer.kind.is_depot:
                # What hatches is pushed clear of the hatchery.
                unit, slack, px = self.hatchling, 16, larva_px(world, producer)
            else:
                continue
            if px is None or not self.gets_to(world, unit, grown((*px, *px), slack), lifted=True):
                yield f"a {unit.name} from {producer} is trapped"

    def worker_faults(self, world):
        for entry in (*self.home["minerals"], *self.home["geysers"]):
            beside = touching(Thing.at(entry["type"], entry["px"]).box, self.worker)
            if not self.gets_to(world, self.worker, beside) and self.gets_to(self.first, self.worker, beside):
                yield f"workers cannot get to the resource at {entry['tile']}"
        if not self.gets_to(world, self.worker, touching(self.depot.box, self.worker), lifted=True):
            yield "workers cannot get out"

    def addon_faults(self, world):
        for parent, room in self.rooms.items():
            built = any(thing.kind.is_addon and thing.tile == room.tile for thing in world.things)
            if parent in world.things and not built and placement_faults(world, room):
                yield f"{parent} has no room for an addon"

    def wall_faults(self, world):
        if self.layout["wall_status"] == "none":
            return
        if self.gate and not self.gate.kind.lifts:
            yield "the gate cannot lift"
        yield from (f"{plug} cannot stand there" for plug in self.plugs if not world.can_stand(plug))
        enemy = self.layout["against"]
        if self.inside(world, enemy).reaches(*self.enemies):
            yield "the wall leaks"

    def inside(self, world, unit):
        """The flood from the depot with the plugs standing, and mines along each choke that is left open."""
        ends = [self.judge.choke_ends[choke] for choke in self.layout.get("open_chokes", ())]
        fence = [Thing.at("spider_mine", px) for one, other in ends for px in along(one, other, 8)]
        return Flood(world.plus(*self.plugs, *fence), unit, [touching(self.depot.box, unit)], hops=True)

    def way_out_faults(self):
        """The army's unit walks to the first waypoint, straight on to each next one, and from there away."""
        waypoints, unit = self.layout.get("way_out_px"), ARMY.get(self.layout["race"], self.hatchling)
        kept_in = any(caveat["code"] == "kept_in" for caveat in self.layout.get("caveats", ()))
        if self.layout["wall_status"] == "none" or kept_in:
            return
        if not waypoints:
            yield "there are no waypoints out"
            return
        opened = self.fullest.without(self.gate)
        for px in waypoints:
            if not self.gets_to(self.fullest, unit, (*px, *px), lifted=True):
                yield f"the waypoint {px} cannot be walked to"
        added = [thing for thing in opened.things if not thing.neutral and thing not in self.wall_things]
        for px in (px for one, other in pairwise(waypoints) for px in along(one, other, 4)):
            box = Thing.at(unit, px).box
            yield from (f"{thing} is in the way out" for thing in added if overlap(thing.box, box))

    def position_faults(self, world):
        units = [Thing.at(entry["type"], entry["px"]) for entry in self.layout["positions"]]
        inside = cache(lambda kind: self.inside(world, same_box(kind)))
        for unit, entry in zip(units, self.layout["positions"], strict=True):
            least, most = RANGES[entry["type"]]
            if not least <= game_distance(unit.box, self.judge.chokes[entry["choke"]] * 2) <= most:
                yield f"{unit} is out of range of its choke"
            if not self.gets_to(world, unit.kind, (unit.x, unit.y) * 2, lifted=True) or not world.can_stand(
                unit
            ):
                yield f"{unit} cannot be walked to"
            elif self.layout["wall_status"] != "none" and not inside(unit.kind).reaches_px((unit.x, unit.y)):
                yield f"{unit} is outside the wall"
        for one, other in combinations(units, 2):
            if max(gap(one.box, other.box)) <= 96:
                yield f"one storm hits {one} and {other}"
