"""Judge one entry of `walls`, as the `wall` command prints it."""

import math

from mapkit.game.units import unit_type
from oracle import claims
from oracle.flood import Flood
from oracle.lanes import mining_lanes, resource_pixels
from oracle.placement import build, missing_prerequisites, placement_faults
from oracle.spawn import larva_px, spawn_px
from oracle.world import DEPOT_OF, Thing, depot_site, grown, overlap

LARGE_UNIT = {"terran": "Terran_Siege_Tank_Tank_Mode", "protoss": "Protoss_Dragoon", "zerg": "Zerg_Lurker"}
WORKER = {"terran": "Terran_SCV", "protoss": "Protoss_Probe", "zerg": "Zerg_Drone"}
GAS_BUILDING = {"terran": "Terran_Refinery", "protoss": "Protoss_Assimilator", "zerg": "Zerg_Extractor"}


def touching(box, unit):
    """The centres at which a unit touches or overlaps a box."""
    kind = unit_type(unit)
    return grown((box[0] - kind.right, box[1] - kind.down, box[2] + kind.left, box[3] + kind.up), 1)


def _fence(start, end):
    """Posts 4 px apart along a line, which no unit passes between."""
    steps = int(math.dist(start, end)) // 4 + 1
    points = (
        tuple(round(a + (b - a) * step / steps) for a, b in zip(start, end, strict=True))
        for step in range(steps + 1)
    )
    return [Thing.at("Protoss_Scarab", point) for point in points]


class Siege:
    """A wall in its world, with the owner's depots standing and an enemy at every other start.

    The enemy is in when it can touch a protected depot. With `depot_links` a depot may itself be part of
    the wall, and the enemy is in when it gets to the middle of one of that depot's mining lanes.
    Given the map's `chokes`, those that the wall lists as `open_chokes` are fenced off.
    """

    def __init__(self, world, wall, start_tiles, bases=(), *, depot_links=False, chokes=()):
        gone = [Thing.at(entry["type"], entry["px"]).box for entry in wall.get("assumed_gone", ())]
        world = world.without(*(thing for thing in world.things if thing.box in gone))
        self.wall, self.race, self.bases = wall, wall["race"], bases
        start = tuple(wall["start_tile"])
        # A wall at a further base or at a choke may have the owner's start outside it.
        named = [*map(tuple, wall.get("protects_tiles", ()))]
        if wall.get("at") in ("base", "choke") and wall.get("base_tile"):
            self.protected = named or [tuple(wall["base_tile"])]
        else:
            self.protected = list(dict.fromkeys([start, *named]))
        self.base_tile = tuple(wall.get("base_tile") or start)
        self.depots = [Thing.on_tile(DEPOT_OF[self.race], tile) for tile in self.protected]
        self.buildings = [Thing.on_tile(entry["type"], entry["tile"]) for entry in wall["buildings"]]
        self.plugs = [Thing.at(entry["type"], entry["px"]) for entry in wall.get("plugs", ())]
        self.protected_bases = [base for base in bases if tuple(base["tile"]) in self.protected]
        self.depot_links = depot_links

        enemy_tiles = [tile for tile in start_tiles if tuple(tile) not in (start, *self.protected)]
        self.enemy_sites = [depot_site(tile) for tile in enemy_tiles]
        for tile in enemy_tiles:
            world = world.cleared_for_start(tile)
        # A protected depot that the wall lists is built in its turn.
        standing = [depot for depot in self.depots if depot.tile != start and depot not in self.buildings]
        self.stages = [world.started(self.race, start).plus(*standing)]
        self.lifted = [self.buildings[index] for index in wall.get("lifted", ())]
        for building in self.buildings:
            self.stages.append(
                self.stages[-1] if building in self.lifted else build(self.stages[-1], building)
            )
        self.bare, self.built = self.stages[0], self.stages[-1]
        left_open = [choke for choke in chokes if choke["id"] in wall.get("open_chokes", ())]
        self.fences = [post for choke in left_open for post in _fence(*choke["ends_px"])]
        self.closed = self.built.plus(*self.plugs)
        gate = wall.get("gate")
        self.opened = self.built if gate is None else self.built.without(self.buildings[gate])

    def gets_in(self, unit, world=None, hops=False):
        """Whether the unit can walk from some other start to a protected depot."""
        inside = [rect for depot in self.depots for rect in self._heart(depot, unit)]
        return Flood((world or self.closed).fenced(self.fences), unit, inside, hops).reaches(
            *self.enemy_sites
        )

    def gets_out(self, unit, world):
        return self.from_home(unit, world).reaches(*self.enemy_sites)

    def from_home(self, unit, world):
        return Flood(world, unit, self._heart(self.depots[0], unit))

    def with_gas_taken(self):
        """The closed wall with the owner's gas buildings on the protected bases' geysers."""
        pixels = {tuple(geyser["px"]) for base in self.protected_bases for geyser in base["geysers"]}
        geysers = [thing for thing in self.closed.things if thing.kind.id == 188]
        taken = [geyser for geyser in geysers if (geyser.x, geyser.y) in pixels]
        return self.closed.without(*taken).plus(
            *(Thing.at(GAS_BUILDING[self.race], (g.x, g.y)) for g in taken)
        )

    def in_the_late_game(self):
        """With the gas taken, the protected bases mined out, and any plugs that the wall says to add then."""
        world = self.with_gas_taken()
        pixels = {tuple(patch["px"]) for base in self.protected_bases for patch in base["minerals"]}
        world = world.without(*(t for t in world.things if t.kind.is_mineral and (t.x, t.y) in pixels))
        return world, [Thing.at(e["type"], e["px"]) for e in self.wall.get("plugs_once_mined_out") or ()]

    def _heart(self, depot, unit):
        resources = [
            px for base in self.bases if tuple(base["tile"]) == depot.tile for px in resource_pixels(base)
        ]
        if not (self.depot_links and resources):
            return [touching(depot.box, unit)]
        middles = (((depot.x + x) // 2, (depot.y + y) // 2) for x, y in resources)
        return [grown((*middle, *middle), 8) for middle in middles]

    def order_faults(self, prerequisites=False):
        granted = {unit_type(name) for name in self.wall.get("requires", ())}
        for world, building in zip(self.stages, self.buildings, strict=False):
            if building in self.lifted:
                continue
            faults = placement_faults(world, building)
            yield from faults
            if prerequisites:
                missing = (kind for kind in missing_prerequisites(world, building) if kind not in granted)
                yield from (f"{building} comes before its {kind.name}" for kind in missing)
            # An addon has no builder, and a geyser is entered from beside it.
            site = (
                touching(building.box, WORKER[self.race])
                if building.kind.is_gas_building
                else building.footprint
            )
            lifted = world.without(*(other for other in self.buildings if other.kind.lifts))
            if not (
                faults or building.kind.is_addon or self.from_home(WORKER[self.race], lifted).reaches(site)
            ):
                yield f"{building} is out of its builder's reach"

    def crowding_faults(self):
        lanes = set().union(*map(mining_lanes, self.protected_bases))
        for building in self.buildings:
            is_own_depot = building.kind.is_depot and building.tile in (*self.protected, self.base_tile)
            if is_own_depot or building.kind.is_gas_building:
                continue
            if any(overlap(building.footprint, (32 * x, 32 * y, 32 * x, 32 * y)) for x, y in lanes):
                yield f"{building} is in a mining lane"
            for base in self.bases:
                if overlap(building.footprint, depot_site(base["tile"])):
                    yield f"{building} is on the depot site at {tuple(base['tile'])}"

    def plug_faults(self):
        world = self.built
        for plug in self.plugs:
            if not world.can_stand(plug):
                yield f"{plug} cannot stand there"
            world = world.plus(plug)
        if self.wall.get("status") == ("sealed" if self.plugs else "plugged"):
            yield f"the status is {self.wall['status']} with {len(self.plugs)} plugs"

    def exit_faults(self):
        gate, unit = self.wall.get("gate"), LARGE_UNIT[self.race]
        if gate is not None and not self.buildings[gate].kind.lifts:
            yield f"the gate, {self.buildings[gate]}, cannot lift"
        if not self.gets_out(unit, self.opened) and self.gets_out(unit, self.bare):
            yield f"{unit} is walled in"

    def spawn_faults(self):
        for spawn in self.wall.get("spawns", ()):
            producer, kind = self.buildings[spawn["building"]], unit_type(spawn["type"])
            px = spawn["px"] and tuple(spawn["px"])
            if producer.kind.race == "zerg":
                spots = {larva_px(self.built, producer)}
                if spots == {None}:
                    continue
            else:
                # The plugs may or may not be in place when the unit is finished.
                spots = {spawn_px(world, producer, kind) for world in (self.built, self.closed)}
            if px not in spots:
                right = " or ".join(sorted(map(str, spots)))
                yield f"{kind.name} from {producer} appears at {right}, not {px}"
            elif px and spawn["inside"] not in self._sides(kind, px):
                yield f"{kind.name} from {producer} appears {'outside' if spawn['inside'] else 'inside'}"

    def _sides(self, kind, px):
        """The answers to "inside?" that are right. Both are, for a unit that the wall does not stop."""
        spot = (*px, *px)
        if kind.id == 35:  # a larva collides with nothing, so ask about what may hatch from it
            kind, spot = unit_type("Zerg_Zergling"), grown(spot, 8)
        world = self.closed if self.closed.can_stand(Thing(kind, *px)) else self.built
        home = self.from_home(kind, world.fenced(self.fences))
        if not home.reaches(spot):
            return {False}
        return {True, False} if home.reaches(*self.enemy_sites) else {True}


def wall_faults(
    world,
    wall,
    start_tiles,
    bases=(),
    *,
    stops=False,
    hops=True,
    gas=False,
    prerequisites=False,
    depot_links=False,
    chokes=(),
    thorough=False,
    lasting=None,
):
    """Everything that is wrong with a wall, in words; empty for a sound one, and for status `none`.

    `stops` also tries each unit that the wall lists under `stops` and `passes`. `hops` lets gliding units
    cross corners. `gas` also tries the wall with the protected geysers taken. `prerequisites` requires each
    building's tech to come earlier or be listed in `requires`. For `depot_links` and `chokes` see
    `Siege`. `thorough` tries each stage rather than one.
    With `lasting`, a slack in pixels, the wall must hold with that slack once the bases are mined out.
    The wall's `alternatives`, `closest` and `upgrade` are judged too.
    """
    options = {"stops": stops, "hops": hops, "gas": gas, "prerequisites": prerequisites}
    options |= {"depot_links": depot_links, "chokes": chokes, "thorough": thorough}
    faults = [] if wall.get("status") == "none" else _own_faults(world, wall, start_tiles, bases, **options)
    if lasting is not None and wall.get("status") != "none":
        faults += claims.lasting_faults(Siege(world, wall, start_tiles, bases, chokes=chokes), lasting)
    for name, other in _further_walls(wall):
        checks = options | {"gas": gas and other.get("holds_with_gas", False)}
        checks["lasting"] = lasting if name == "alternative" else None
        faults += [f"{name}: {fault}" for fault in wall_faults(world, other, start_tiles, bases, **checks)]
    return faults


def _further_walls(wall):
    yield from (("alternative", other) for other in wall.get("alternatives", ()))
    if wall.get("closest"):
        yield "closest", wall["closest"]
    if upgrade := wall.get("upgrade"):
        kept = (
            "at",
            "base_tile",
            "start_tile",
            "race",
            "against",
            "protects_tiles",
            "gate",
            "open_chokes",
            "assumed_gone",
        )
        later = {"buildings": wall["buildings"] + upgrade["buildings"], "plugs": upgrade["plugs"]}
        requires = [kind.name for entry in later["buildings"] for kind in unit_type(entry["type"]).requires]
        yield "upgrade", {key: wall.get(key) for key in kept} | later | {"requires": requires}


def _own_faults(
    world, wall, start_tiles, bases, stops, hops, gas, prerequisites, depot_links, chokes, thorough
):
    siege = Siege(world, wall, start_tiles, bases, depot_links=depot_links, chokes=chokes)
    # What a partial wall says of each unit is true with its other exits open.
    unfenced = Siege(world, wall, start_tiles, bases, depot_links=depot_links) if siege.fences else siege
    faults = [*siege.order_faults(prerequisites), *siege.crowding_faults(), *siege.plug_faults()]
    if not siege.enemy_sites:
        faults.append("there is no other start to be walled off from")

    if wall.get("open_chokes") and (wall.get("status") in ("sealed", "plugged") or wall["protects_tiles"]):
        faults.append("it claims to protect a base, with a choke left open")

    stopped = ((unfenced, unit) for unit in (wall.get("stops", ()) if stops else ()))
    for judge, unit in dict.fromkeys([(siege, wall["against"]), *stopped]):
        if judge.gets_in(unit, hops=hops):
            faults.append(f"{unit} gets in")
        elif gas and unit == wall["against"] and judge.gets_in(unit, judge.with_gas_taken(), hops):
            faults.append(f"{unit} gets in once the gas is taken")
    for unit in wall.get("passes", ()) if stops else ():
        if not any(
            unfenced.gets_in(unit, state, hops=True) for state in (siege.closed, siege.with_gas_taken())
        ):
            faults.append(f"{unit} is said to pass but is stopped")
    faults += [*siege.exit_faults(), *siege.spawn_faults(), *claims.pocket_faults(siege)]
    faults += [*claims.slack_faults(siege), *claims.stage_faults(siege, thorough)]
    return [
        *faults,
        *claims.way_out_faults(siege, LARGE_UNIT[siege.race], WORKER[siege.race]),
        *claims.tile_faults(siege),
        *claims.builder_faults(siege, WORKER[siege.race]),
    ]
