"""Judging buildings that somebody else planned."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from mapkit.analysis import Base, MapAnalysis, Start
from mapkit.errors import MapError, Notice, suggest
from mapkit.game import (
    TILE_PX,
    Box,
    Building,
    Place,
    RaceRules,
    Unit,
    UnitType,
    WallPlan,
    rules_for,
)
from mapkit.ground import placement_fault
from mapkit.planning.placement import usual_order
from mapkit.planning.walls.location import WallLocation, find_location, unreachable
from mapkit.planning.walls.matchups import usual_attacker
from mapkit.planning.walls.model import Fault, Plug, Wall
from mapkit.planning.walls.request import known_choke, plug_type, walker
from mapkit.planning.walls.verify.evaluation import WallEvaluation
from mapkit.planning.walls.verify.plugs import is_clear
from mapkit.planning.walls.verify.reachability import UNKNOWN_TERRAIN, Reachability

_PLACES: dict[str, Place] = {"main": "main", "front": "front", "natural": "front", "choke": "choke"}


def check_wall(analysis: MapAnalysis, start: Start, plan: WallPlan) -> Wall:
    """The verdict for the place that `plan` names. If that is no place for a wall, the status is none."""
    _refuse_nonsense(analysis, plan)
    races = Counter(thing.type.race for thing in _things(plan) if thing.type.race)
    rules = rules_for(plan.race or next((race for race, _ in races.most_common(1)), "terran"))
    against = walker(plan.against or usual_attacker(rules.race, plan.vs))
    at, location = _location(analysis, rules, start, plan, against)
    blank = Wall(start.tile, rules.race, at, (), against, "none", vs=plan.vs, style=plan.style)
    plugs = tuple(Plug(plug.type, plug.px) for plug in plan.plugs)
    blank = replace(blank, buildings=plan.buildings, plugs=plugs, lifted=plan.lifted)
    blank = replace(blank, open_chokes=plan.open_chokes, assumed_gone=analysis.assumed_gone)
    if isinstance(location, Notice):
        return replace(blank, chokes=plan.chokes or (), reason=location)
    location = _with_own_depots(location, plan)
    blank = replace(blank, chokes=tuple(choke.id for choke in location.chokes))
    faults = tuple(_placement_faults(location, plan))
    if any(fault.code == "off_map" for fault in faults):
        return _illegal(blank, faults)

    reachability = _reachability(location, plan)
    gate = _gate(reachability, list(_standing(plan).values()))
    # Whether a builder gets to them is not asked of buildings that cannot be placed.
    first = len(plan.buildings) if faults else 0
    evaluation = WallEvaluation(
        reachability, against, plan.buildings, plan.plugs, gate, lifted=plan.lifted, first=first
    )
    wall = evaluation.fill_in(replace(blank, faults=faults))
    wall = replace(wall, caveats=(*_ignored_chokes(plan, wall), *wall.caveats))
    too_far = Notice("out_of_reach", "no builder can walk to it by then")
    faults = faults or tuple(
        _fault(index, plan.buildings[index], too_far)
        for index, step in enumerate(evaluation.steps)
        if step.out_of_reach
    )
    if faults:
        return _illegal(wall, faults)
    if stranded := next(_stranded_plugs(location, plan), None):
        message = f"the {stranded.type.short_name} cannot stand at pixel {stranded.px.x},{stranded.px.y}"
        return replace(_illegal(wall, ()), reason=Notice("plug_does_not_fit", message))
    if wall.status == "open":
        where = f" at pixel {wall.leak.px.x},{wall.leak.px.y}" if wall.leak else ""
        how = "hops a corner" if wall.leak and len(wall.leak.route_px) == 1 else "walks in"
        return replace(wall, reason=Notice("leak", f"an enemy {against.short_name} {how}{where}"))
    if at == "choke" and _holds_only_elsewhere(evaluation):
        message = "these buildings make a wall somewhere else; near the chokes asked for they leave a way in"
        return replace(blank, reason=Notice("elsewhere", message))
    unknown = analysis.terrain.unknown[reachability.works.cells(TILE_PX)].any()
    if unknown or not evaluation.holds_on_unknown_ground():
        return replace(blank, reason=UNKNOWN_TERRAIN)
    if reason := unreachable(analysis, start, against):
        return replace(wall, status="none", reason=reason, inside_tiles=())
    return wall


def _refuse_nonsense(analysis: MapAnalysis, plan: WallPlan) -> None:
    for building in plan.buildings:
        if not building.type.is_building:
            raise MapError("wrong_building", f"{building.type.name} is not a building")
    for index in plan.lifted:
        if index not in range(len(plan.buildings)):
            raise MapError("out_of_range", f"lifted: there is no building {index}; they are numbered from 0")
        if not plan.buildings[index].type.lifts:
            raise MapError("wrong_building", f"a {plan.buildings[index].type.name} cannot lift")
    for plug in plan.plugs:
        plug_type(plug.type)
        if not analysis.terrain.bounds.contains(plug.px):
            raise MapError("off_map", f"the {plug.type.name} at {plug.px.x},{plug.px.y} is outside the map")


def _ignored_chokes(plan: WallPlan, wall: Wall) -> Iterator[Notice]:
    """This is no error, since a stored wall's choke ids may be those of another edition of the map."""
    if others := sorted(set(plan.chokes or ()) - {*wall.chokes, *wall.open_chokes}):
        message = f'choke {others[0]} is no exit of the {wall.at}; to judge it instead, give "at": "choke"'
        yield Notice("chokes_ignored", message)


def _holds_only_elsewhere(wall: WallEvaluation) -> bool:
    """A wall at the main protects it from what comes through any choke further out, yet closes none."""
    return wall.leaks(
        wall.bare.adding(wall.reachability.near_the_chokes([*wall.standing.values(), *wall.plugs]))
    )


def _things(plan: WallPlan) -> list[Building | Unit]:
    return [*plan.buildings, *plan.plugs]


def _standing(plan: WallPlan) -> dict[int, Building]:
    return {index: building for index, building in enumerate(plan.buildings) if index not in plan.lifted}


def _illegal(wall: Wall, faults: tuple[Fault, ...]) -> Wall:
    reason = Notice(faults[0].code, faults[0].message) if faults else None
    return replace(wall, status="illegal", reason=reason, faults=faults, protects_tiles=(), inside_tiles=())


def _location(
    analysis: MapAnalysis, rules: RaceRules, start: Start, plan: WallPlan, against: UnitType
) -> tuple[Place, WallLocation | Notice]:
    """The place that the plan names, or else the one that its buildings close or stand nearest to."""
    if plan.at is not None and (name := str(plan.at).lower()) not in _PLACES:
        raise MapError("unknown_place", f"{name[:40]!r} is not a place; {suggest(name[:40], _PLACES)}")
    at = _PLACES[str(plan.at).lower()] if plan.at else "choke" if plan.chokes else None
    if at == "choke":
        location = _at_chokes(analysis, rules, start, plan)
    elif at:
        location = find_location(analysis, rules, start, at, None)
    else:
        at, location = _likeliest(analysis, rules, start, plan, against)
    if isinstance(location, Notice) or not plan.open_chokes:
        return at, location
    exits = {choke.id: choke for choke in (*location.chokes, *location.open_chokes)}
    if not set(plan.open_chokes) < set(exits):
        listed = ", ".join(map(str, exits)) or "none"
        raise MapError("unknown_choke", f"open_chokes must be some, but not all, of the exits here: {listed}")
    walled = tuple(choke for choke in exits.values() if choke.id not in plan.open_chokes)
    left_open = tuple(exits[choke] for choke in dict.fromkeys(plan.open_chokes))
    return at, replace(location, chokes=walled, open_chokes=left_open)


def _with_own_depots(location: WallLocation, plan: WallPlan) -> WallLocation:
    """If the plan has an expansion a little off mapkit's site, that is the depot to protect."""

    def as_built(base: Base) -> Base:
        site = location.depot(base).footprint
        tiles = [b.tile for b in _standing(plan).values() if b.type.is_depot and b.footprint.overlaps(site)]
        return base if base.start or not tiles or base.tile in tiles else replace(base, tile=tiles[0])

    return replace(location, held=tuple(map(as_built, location.held)))


def _at_chokes(
    analysis: MapAnalysis, rules: RaceRules, start: Start, plan: WallPlan
) -> WallLocation | Notice:
    asked = [known_choke(analysis, choke) for choke in plan.chokes or ()]
    reason = Notice("no_choke", '"at" is "choke", but "chokes" names none')
    for choke in asked:
        location = find_location(analysis, rules, start, "choke", choke)
        if isinstance(location, Notice):
            reason = location
        elif {other.id for other in location.chokes} >= set(asked):
            return location
        else:
            listed = ", ".join(map(str, asked))
            reason = Notice("way_round", f"chokes {listed} are not the exits of one piece of ground")
    return reason


def _likeliest(
    analysis: MapAnalysis, rules: RaceRules, start: Start, plan: WallPlan, against: UnitType
) -> tuple[Place, WallLocation | Notice]:
    main, front = (find_location(analysis, rules, start, at, None) for at in ("main", "front"))
    if isinstance(main, Notice) or isinstance(front, Notice) or not front.chokes or front.held == main.held:
        return "main", main
    buildings = _standing(plan).values()
    ground = analysis.ground.adding([*buildings, *plan.plugs])

    def holds(location: WallLocation) -> bool:
        return not _reachability(location, plan).leaks(ground, against)

    def distance(location: WallLocation) -> float:
        return sum(min((b.box.distance(Box.at(c.px)) for c in location.chokes), default=0) for b in buildings)

    is_front = holds(front) or (distance(front) < distance(main) and not holds(main))
    return ("front", front) if is_front else ("main", main)


def _reachability(location: WallLocation, plan: WallPlan) -> Reachability:
    boxes = [thing.box for thing in _things(plan)] or [location.depot(location.held[0]).box]
    return Reachability(location, Box.around(boxes).grown(TILE_PX))


def _placement_faults(location: WallLocation, plan: WallPlan) -> Iterator[Fault]:
    """In the order given. A held depot that the plan lists is taken as standing already."""
    ground, planned = location.settled, _standing(plan)
    sites = {base.tile for base in location.analysis.bases}
    for depot in ground.buildings:
        listed = (index for index, b in planned.items() if b.type.is_depot and b.tile == depot.tile)
        if (index := next(listed, None)) is not None:
            building = planned.pop(index)
            if depot.tile not in sites and (fault := placement_fault(location.analysis.ground, building)):
                yield _fault(index, building, fault)
    for index, building in planned.items():
        fault = placement_fault(ground, building)
        on_site = any(depot.footprint.overlaps(building.footprint) for depot in location.settled.buildings)
        if fault and fault.code == "occupied" and on_site:
            fault = Notice("occupied", "it stands on the site of a resource depot that the wall protects")
        if fault:
            yield _fault(index, building, fault)
        if fault is None or fault.code != "off_map":
            ground = ground.adding([building])


def _fault(index: int, building: Building, cause: Notice) -> Fault:
    x, y = building.tile
    return Fault(index, cause.code, f"{building.type.name} at {x},{y}: {cause.message}")


def _stranded_plugs(location: WallLocation, plan: WallPlan) -> Iterator[Unit]:
    ground = location.settled.adding(_standing(plan).values())
    for plug in plan.plugs:
        if not is_clear(ground, plug.box):
            yield plug
        ground = ground.adding([plug])


def _gate(reachability: Reachability, buildings: list[Building]) -> Building | None:
    """The first building that can lift and so let out the largest unit that any such one does."""
    location, window = reachability.location, reachability.window(buildings)
    lifters = [b for b in usual_order(location.rules, buildings) if b.type.lifts and b.role == "wall"]
    for unit in (location.rules.large_unit, location.rules.worker):
        for lifter in lifters:
            if reachability.lets_out(
                location.settled.adding(b for b in buildings if b != lifter), unit, window
            ):
                return lifter
    return None
