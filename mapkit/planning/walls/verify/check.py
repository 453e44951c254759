"""Judging buildings that somebody else planned."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from mapkit.analysis import MapAnalysis, Start
from mapkit.errors import MapError, Notice, suggest
from mapkit.game import (
    TILE_PX,
    USUAL_SLACK_PX,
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
from mapkit.planning.walls.matchups import matchup
from mapkit.planning.walls.model import HOLDING, Fault, Plug, Wall
from mapkit.planning.walls.request import PLACES, plug_type, slack_px, smallest_first
from mapkit.planning.walls.target import Target
from mapkit.planning.walls.targeting import find_base, find_target
from mapkit.planning.walls.verify.evaluation import WallEvaluation
from mapkit.planning.walls.verify.plugs import is_clear
from mapkit.planning.walls.verify.reachability import UNKNOWN_TERRAIN, Reachability
from mapkit.planning.walls.verify.summary import summarise

_PLACES: dict[str, Place] = {**PLACES, "base": "base", "choke": "choke"}


def check_wall(
    analysis: MapAnalysis,
    start: Start,
    plan: WallPlan,
    against: Sequence[UnitType] = (),
    slack: int = USUAL_SLACK_PX,
) -> Wall:
    """The worst of the verdicts for the units `against`. Of equal ones, it is that for the smallest.

    Without `against`, the plan's own unit counts. If the plan names no place for a wall, the status is none.
    """
    plans = [replace(plan, against=unit) for unit in smallest_first(against)] or [plan]
    verdicts = [_verdict(analysis, start, each, slack) for each in plans]
    return min(verdicts, key=_soundness)


def _soundness(wall: Wall) -> tuple[int, ...]:
    if wall.status not in HOLDING:
        return (False,)
    weaknesses = sum(c.code in ("little_slack", "opens_with_gas", "own_minerals") for c in wall.caveats)
    return True, -weaknesses, wall.status == "sealed", sum(plug.slack_px for plug in wall.plugs)


def evaluation_of(
    analysis: MapAnalysis, start: Start, plan: WallPlan, slack: int
) -> tuple[Wall, WallEvaluation | Notice]:
    """The plan as a `Wall` without facts, and its evaluation or the reason why there is no place to judge."""
    _refuse_nonsense(analysis, plan)
    races = Counter(thing.type.race for thing in _things(plan) if thing.type.race)
    rules = rules_for(plan.race or next((race for race, _ in races.most_common(1)), "terran"))
    (against,) = smallest_first([plan.against or matchup(rules.race, plan.vs).against])
    at, target = _target(analysis, rules, start, plan, against)
    blank = Wall(start.tile, rules.race, at, (), against, "none", vs=plan.vs, style=plan.style)
    plugs = tuple(Plug(plug.type, plug.px) for plug in plan.plugs)
    blank = replace(blank, buildings=plan.buildings, plugs=plugs, lifted=plan.lifted)
    blank = replace(blank, open_chokes=plan.open_chokes, assumed_gone=analysis.assumed_gone)
    if isinstance(target, Notice):
        return replace(blank, chokes=plan.chokes or (), base_tile=plan.base_tile), target
    blank = target.described_in(blank)
    reachability = _reachability(target.with_depots_among(list(_standing(plan).values())), plan)
    return blank, WallEvaluation(
        reachability, against, plan.buildings, plan.plugs, slack_px(slack), plan.lifted
    )


def _verdict(analysis: MapAnalysis, start: Start, plan: WallPlan, slack: int) -> Wall:
    blank, evaluation = evaluation_of(analysis, start, plan, slack)
    if isinstance(evaluation, Notice):
        return replace(blank, reason=evaluation)
    reachability, target, against = evaluation.reachability, evaluation.target, evaluation.against
    faults = tuple(_placement_faults(target, plan))
    if any(fault.code == "off_map" for fault in faults):
        return _illegal(blank, faults)
    # Whether a builder gets to them is not asked of buildings that cannot be placed.
    first = len(plan.buildings) if faults else 0
    evaluation = replace(evaluation, gate=_gate(reachability, list(_standing(plan).values())), first=first)
    wall = summarise(evaluation, replace(blank, faults=faults))
    wall = replace(wall, caveats=(*_ignored_chokes(plan, wall), *wall.caveats))
    too_far = Notice("out_of_reach", "no builder can walk to it by then")
    faults = faults or tuple(
        _fault(index, plan.buildings[index], too_far)
        for index, step in enumerate(evaluation.steps)
        if step.out_of_reach
    )
    if faults:
        return _illegal(wall, faults)
    if stranded := next(_stranded_plugs(target, plan), None):
        message = f"the {stranded.type.short_name} cannot stand at pixel {stranded.px.x},{stranded.px.y}"
        return replace(_illegal(wall, ()), reason=Notice("plug_does_not_fit", message))
    if wall.status == "open":
        where = f" at pixel {wall.leak.px.x},{wall.leak.px.y}" if wall.leak else ""
        how = "hops a corner" if wall.leak and len(wall.leak.route_px) == 1 else "walks in"
        return replace(wall, reason=Notice("leak", f"an enemy {against.short_name} {how}{where}"))
    if evaluation.is_elsewhere([plan.buildings[index] for index in wall.opened_by]):
        message = "these buildings make a wall somewhere else; near the chokes asked for they leave a way in"
        return replace(blank, reason=Notice("elsewhere", message))
    unknown = analysis.terrain.unknown[reachability.works.cells(TILE_PX)].any()
    if unknown or not evaluation.holds_on_unknown_ground():
        return replace(blank, reason=UNKNOWN_TERRAIN)
    if reason := target.unreachable(against):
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


def _things(plan: WallPlan) -> list[Building | Unit]:
    return [*plan.buildings, *plan.plugs]


def _standing(plan: WallPlan) -> dict[int, Building]:
    return {index: building for index, building in enumerate(plan.buildings) if index not in plan.lifted}


def _illegal(wall: Wall, faults: tuple[Fault, ...]) -> Wall:
    reason = Notice(faults[0].code, faults[0].message) if faults else None
    return replace(wall, status="illegal", reason=reason, faults=faults, protects_tiles=(), inside_tiles=())


def _target(
    analysis: MapAnalysis, rules: RaceRules, start: Start, plan: WallPlan, against: UnitType
) -> tuple[Place, Target | Notice]:
    """The place that the plan names, or else the one that its buildings close or stand nearest to."""
    if plan.at is not None and (name := plan.at.lower()[:40]) not in _PLACES:
        raise MapError("unknown_place", f"{name!r} is not a place; {suggest(name, _PLACES)}")
    implied: Place | None = "choke" if plan.chokes else "base" if plan.base_tile else None
    at = _PLACES[plan.at.lower()] if plan.at else implied
    if at == "choke" and not plan.chokes:
        return at, Notice("no_choke", '"at" is "choke", but "chokes" names none')
    find = partial(find_target, analysis, rules, start)
    if at is None:
        main, front = find("main"), find("front")
        has_front = isinstance(front, Target) and len(front.protect) > 1
        is_front = has_front and _likeliest([front, main], plan, against) is front
        at, target = ("front", front) if is_front else ("main", main)
    elif at == "base" and not plan.base_tile:
        # A wall at one base may shelter another too, so the nearest base is tried first.
        bases = sorted(analysis.bases, key=lambda base: sum(math.dist(base.px, t.px) for t in _things(plan)))
        target = _likeliest([find(at, base) for base in bases], plan, against)
    else:
        base = find_base(analysis, plan.base_tile) if plan.base_tile and at in ("base", "choke") else None
        target = find(at, base, sorted({*(plan.chokes or ()), *plan.open_chokes}))
    if isinstance(target, Notice) or not plan.open_chokes:
        return at, target
    exits = {choke.id: choke for choke in target.lines}
    if not set(plan.open_chokes) < set(exits):
        listed = ", ".join(map(str, exits)) or "none"
        raise MapError("unknown_choke", f"open_chokes must be some, but not all, of the exits here: {listed}")
    return at, target.leaving_open([exits[choke] for choke in plan.open_chokes])


def _likeliest(targets: Sequence[Target | Notice], plan: WallPlan, against: UnitType) -> Target | Notice:
    """The first of `targets` that the plan closes, or else the one whose chokes it stands nearest to."""
    walled = [target for target in targets if isinstance(target, Target) and target.lines]
    for target in walled:
        ground = target.analysis.ground.adding([*_standing(plan).values(), *plan.plugs])
        if not _reachability(target, plan).leaks(ground, against):
            return target

    def distance(target: Target) -> float:
        return sum(min(b.box.distance(Box.at(c.px)) for c in target.lines) for b in _standing(plan).values())

    return min(reversed(walled), key=distance, default=targets[-1])


def _reachability(target: Target, plan: WallPlan) -> Reachability:
    boxes = [thing.box for thing in _things(plan)] or [target.depot(target.protect[0]).box]
    return Reachability(target, Box.around(boxes).grown(TILE_PX))


def _placement_faults(target: Target, plan: WallPlan) -> Iterator[Fault]:
    """In the order given. A protected base's depot that the plan lists is taken as standing already."""
    ground, planned = target.settled, _standing(plan)
    sites = {base.tile for base in target.analysis.bases}
    for depot in ground.buildings:
        listed = (index for index, b in planned.items() if b.type.is_depot and b.tile == depot.tile)
        if (index := next(listed, None)) is not None:
            building = planned.pop(index)
            if depot.tile not in sites and (fault := placement_fault(target.analysis.ground, building)):
                yield _fault(index, building, fault)
    for index, building in planned.items():
        fault = placement_fault(ground, building)
        on_site = any(depot.footprint.overlaps(building.footprint) for depot in target.settled.buildings)
        if fault and fault.code == "occupied" and on_site:
            fault = Notice("occupied", "it stands on the site of a resource depot that the wall protects")
        if fault:
            yield _fault(index, building, fault)
        if fault is None or fault.code != "off_map":
            ground = ground.adding([building])


def _fault(index: int, building: Building, cause: Notice) -> Fault:
    x, y = building.tile
    return Fault(index, cause.code, f"{building.type.name} at {x},{y}: {cause.message}")


def _stranded_plugs(target: Target, plan: WallPlan) -> Iterator[Unit]:
    ground = target.settled.adding(_standing(plan).values())
    for plug in plan.plugs:
        if not is_clear(ground, plug.box):
            yield plug
        ground = ground.adding([plug])


def _gate(reachability: Reachability, buildings: list[Building]) -> Building | None:
    """The first building that can lift and so let out the largest unit that any such one does."""
    target, window = reachability.target, reachability.window(buildings)
    lifters = [b for b in usual_order(target.rules, buildings) if b.type.lifts and b.role == "wall"]
    for unit in (target.rules.large_unit, target.rules.worker):
        for lifter in lifters:
            if reachability.lets_out(
                target.settled.adding(b for b in buildings if b != lifter), unit, window
            ):
                return lifter
    return None
