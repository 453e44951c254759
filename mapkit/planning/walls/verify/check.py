"""Judging buildings that somebody else planned."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from mapkit.analysis import MapAnalysis, Start
from mapkit.errors import MapError, Notice
from mapkit.game import TILE_PX, Box, Building, Place, RaceRules, Unit, WallPlan, rules_for
from mapkit.ground import placement_fault
from mapkit.planning.placement import usual_order
from mapkit.planning.walls.location import WallLocation, find_location, unreachable
from mapkit.planning.walls.matchups import usual_attacker
from mapkit.planning.walls.model import Fault, Wall
from mapkit.planning.walls.request import known_choke, walker
from mapkit.planning.walls.verify.evaluation import WallEvaluation
from mapkit.planning.walls.verify.order import out_of_reach
from mapkit.planning.walls.verify.reachability import UNKNOWN_TERRAIN, Reachability


def check_wall(analysis: MapAnalysis, start: Start, plan: WallPlan) -> Wall:
    for building in plan.buildings:
        if not building.type.is_building:
            raise MapError("wrong_building", f"{building.type.name} is not a building")
    for plug in plan.plugs:
        walker(plug.type)
        if not analysis.terrain.bounds.contains(plug.px):
            raise MapError("off_map", f"the {plug.type.name} at {plug.px.x},{plug.px.y} is outside the map")
    races = Counter(thing.type.race for thing in _things(plan) if thing.type.race)
    rules = rules_for(plan.race or next((race for race, _ in races.most_common(1)), "terran"))
    against = walker(plan.against or usual_attacker(rules.race))
    at, location = _location(analysis, rules, start, plan)
    blank = Wall(start.tile, rules.race, at, tuple(choke.id for choke in location.chokes), against, "none")
    reachability = _reachability(location, plan)
    faults = tuple(_faults(reachability, plan.buildings))
    if any(fault.code == "off_map" for fault in faults):
        return _illegal(replace(blank, buildings=plan.buildings, plugs=plan.plugs), faults)
    evaluation = WallEvaluation(
        reachability, against, plan.buildings, plan.plugs, _gate(reachability, plan.buildings)
    )
    wall = evaluation.fill_in(blank)
    if faults:
        return _illegal(wall, faults)
    if stranded := next(_stranded_plugs(location, plan), None):
        message = f"the {stranded.type.name} cannot stand at {stranded.px.x},{stranded.px.y}"
        return replace(wall, status="illegal", protects_tiles=(), reason=Notice("plug_does_not_fit", message))
    if wall.status == "open":
        where = f" at {wall.leak.px.x},{wall.leak.px.y}" if wall.leak else ""
        how = "hops a corner" if evaluation.way_in is None else "walks in"
        return replace(wall, reason=Notice("leak", f"a {against.name} {how}{where}"))
    if (
        analysis.terrain.unknown[reachability.works.cells(TILE_PX)].any()
        or not evaluation.holds_on_unknown_ground()
    ):
        return replace(blank, buildings=plan.buildings, plugs=plan.plugs, reason=UNKNOWN_TERRAIN)
    if reason := unreachable(analysis, start, against):
        return replace(wall, status="none", reason=reason)
    return wall


def _things(plan: WallPlan) -> list[Building | Unit]:
    return [*plan.buildings, *plan.plugs]


def _illegal(wall: Wall, faults: tuple[Fault, ...]) -> Wall:
    reason = Notice(faults[0].code, faults[0].message)
    return replace(wall, status="illegal", reason=reason, faults=faults, protects_tiles=())


def _location(
    analysis: MapAnalysis, rules: RaceRules, start: Start, plan: WallPlan
) -> tuple[Place, WallLocation]:
    """The place that the plan names, or else the one that its buildings close or stand nearest to."""
    main = find_location(analysis, rules, start, "main", None)
    assert isinstance(main, WallLocation)
    at = plan.at or ("choke" if plan.chokes else None)
    if at == "choke":
        known = [known_choke(analysis, choke) for choke in plan.chokes or ()]
        locations = (find_location(analysis, rules, start, at, choke) for choke in known)
        if location := next(
            (s for s in locations if isinstance(s, WallLocation) and {c.id for c in s.chokes} >= set(known)),
            None,
        ):
            return at, location
    front = find_location(analysis, rules, start, "front", None)
    if at == "main" or not isinstance(front, WallLocation) or not front.chokes:
        return "main", main
    if at == "front":
        return at, front

    def holds(location: WallLocation) -> bool:
        ground = analysis.ground.adding(_things(plan))
        return (
            not _reachability(location, plan).inside(ground, plan.against or usual_attacker(rules.race)).open
        )

    def distance(location: WallLocation) -> float:
        return sum(
            min((b.box.distance(Box.at(c.px)) for c in location.chokes), default=0) for b in plan.buildings
        )

    if front.held != main.held and (holds(front) or (not holds(main) and distance(front) < distance(main))):
        return "front", front
    return "main", main


def _reachability(location: WallLocation, plan: WallPlan) -> Reachability:
    boxes = [thing.box for thing in _things(plan)] or [location.depot(location.held[0]).box]
    return Reachability(location, Box.around(boxes).grown(TILE_PX))


def _faults(reachability: Reachability, buildings: tuple[Building, ...]) -> Iterator[Fault]:
    """In the order given. A held depot that the plan lists is taken as standing already."""
    ground = settled = reachability.location.settled
    planned = dict(enumerate(buildings))
    for depot in settled.buildings:
        planned.pop(
            next((i for i, b in planned.items() if b.type.is_depot and b.tile == depot.tile), -1), None
        )
    legal = True
    for index, building in planned.items():
        if fault := placement_fault(ground, building):
            legal = False
            yield _fault(index, building, fault)
        if fault is None or fault.code != "off_map":
            ground = ground.adding([building])
    for position in out_of_reach(reachability, settled, list(planned.values())) if legal else ():
        index = list(planned)[position]
        yield _fault(index, buildings[index], Notice("out_of_reach", "no builder can walk to it by then"))


def _fault(index: int, building: Building, cause: Notice) -> Fault:
    return Fault(
        index, cause.code, f"{building.type.name} at {building.tile.x},{building.tile.y}: {cause.message}"
    )


def _stranded_plugs(location: WallLocation, plan: WallPlan) -> Iterator[Unit]:
    ground = location.settled.adding(plan.buildings)
    for plug in plan.plugs:
        if not ground.free_space(plug.type, Box.at(plug.px)).fits(plug.px):
            yield plug
        ground = ground.adding([plug])


def _gate(reachability: Reachability, buildings: tuple[Building, ...]) -> Building | None:
    """The first building that can lift and so let out the largest unit that any such one does."""
    location = reachability.location
    lifters = [b for b in usual_order(location.rules, buildings) if b.type.lifts and b.role == "wall"]
    for unit in (location.rules.large_unit, location.rules.worker):
        for lifter in lifters:
            if reachability.from_home(
                location.settled.adding(b for b in buildings if b != lifter), unit
            ).open:
                return lifter
    return None
