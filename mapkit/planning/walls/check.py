"""Judging buildings that somebody else planned."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from mapkit.analysis.model import Start
from mapkit.analysis.survey import Survey
from mapkit.errors import MapError, Notice
from mapkit.game.geometry import TILE_PX, Box
from mapkit.game.objects import Building, Unit
from mapkit.game.plans import Place, WallPlan
from mapkit.ground.placement import placement_fault
from mapkit.planning.walls.account import Account
from mapkit.planning.walls.model import Fault, Wall
from mapkit.planning.walls.order import out_of_reach, usual_order
from mapkit.planning.walls.proof import UNKNOWN_TERRAIN, Siege
from mapkit.planning.walls.races import RaceRules, rules_for
from mapkit.planning.walls.request import known_choke, walker
from mapkit.planning.walls.site import Site, find_site, unreachable


def check_wall(survey: Survey, start: Start, plan: WallPlan) -> Wall:
    for building in plan.buildings:
        if not building.type.is_building:
            raise MapError("wrong_building", f"{building.type.name} is not a building")
    for plug in plan.plugs:
        walker(plug.type)
        if not survey.terrain.bounds.contains(plug.px):
            raise MapError("off_map", f"the {plug.type.name} at {plug.px.x},{plug.px.y} is outside the map")
    races = Counter(thing.type.race for thing in _things(plan) if thing.type.race)
    rules = rules_for(plan.race or next((race for race, _ in races.most_common(1)), "terran"))
    against = walker(plan.against or rules.default_against)
    at, site = _site(survey, rules, start, plan)
    blank = Wall(start.tile, rules.race, at, tuple(choke.id for choke in site.chokes), against, "none")
    siege = _siege(site, plan)
    faults = tuple(_faults(siege, plan.buildings))
    if any(fault.code == "off_map" for fault in faults):
        return _illegal(replace(blank, buildings=plan.buildings, plugs=plan.plugs), faults)
    account = Account(siege, against, plan.buildings, plan.plugs, _gate(siege, plan.buildings))
    wall = account.fill_in(blank)
    if faults:
        return _illegal(wall, faults)
    if stranded := next(_stranded_plugs(site, plan), None):
        message = f"the {stranded.type.name} cannot stand at {stranded.px.x},{stranded.px.y}"
        return replace(wall, status="illegal", protects_tiles=(), reason=Notice("plug_does_not_fit", message))
    if wall.status == "open":
        where = f" at {wall.leak.px.x},{wall.leak.px.y}" if wall.leak else ""
        how = "hops a corner" if account.way_in is None else "walks in"
        return replace(wall, reason=Notice("leak", f"a {against.name} {how}{where}"))
    if survey.terrain.unknown[siege.works.cells(TILE_PX)].any() or not account.holds_on_unknown_ground():
        return replace(blank, buildings=plan.buildings, plugs=plan.plugs, reason=UNKNOWN_TERRAIN)
    if reason := unreachable(survey, start, against):
        return replace(wall, status="none", reason=reason)
    return wall


def _things(plan: WallPlan) -> list[Building | Unit]:
    return [*plan.buildings, *plan.plugs]


def _illegal(wall: Wall, faults: tuple[Fault, ...]) -> Wall:
    reason = Notice(faults[0].code, faults[0].message)
    return replace(wall, status="illegal", reason=reason, faults=faults, protects_tiles=())


def _site(survey: Survey, rules: RaceRules, start: Start, plan: WallPlan) -> tuple[Place, Site]:
    """The place that the plan names, or else the one that its buildings close or stand nearest to."""
    main = find_site(survey, rules, start, "main", None)
    assert isinstance(main, Site)
    at = plan.at or ("choke" if plan.chokes else None)
    if at == "choke":
        known = [known_choke(survey, choke) for choke in plan.chokes or ()]
        sites = (find_site(survey, rules, start, at, choke) for choke in known)
        if site := next(
            (s for s in sites if isinstance(s, Site) and {c.id for c in s.chokes} >= set(known)), None
        ):
            return at, site
    front = find_site(survey, rules, start, "front", None)
    if at == "main" or not isinstance(front, Site) or not front.chokes:
        return "main", main
    if at == "front":
        return at, front

    def holds(site: Site) -> bool:
        ground = survey.ground.adding(_things(plan))
        return not _siege(site, plan).inside(ground, plan.against or rules.default_against).open

    def distance(site: Site) -> float:
        return sum(
            min((b.box.distance(Box.at(c.px)) for c in site.chokes), default=0) for b in plan.buildings
        )

    if front.held != main.held and (holds(front) or (not holds(main) and distance(front) < distance(main))):
        return "front", front
    return "main", main


def _siege(site: Site, plan: WallPlan) -> Siege:
    boxes = [thing.box for thing in _things(plan)] or [site.depot(site.held[0]).box]
    return Siege(site, Box.around(boxes).grown(TILE_PX))


def _faults(siege: Siege, buildings: tuple[Building, ...]) -> Iterator[Fault]:
    """In the order given. A held depot that the plan lists is taken as standing already."""
    ground = settled = siege.site.settled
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
    for position in out_of_reach(siege, settled, list(planned.values())) if legal else ():
        index = list(planned)[position]
        yield _fault(index, buildings[index], Notice("out_of_reach", "no builder can walk to it by then"))


def _fault(index: int, building: Building, cause: Notice) -> Fault:
    return Fault(
        index, cause.code, f"{building.type.name} at {building.tile.x},{building.tile.y}: {cause.message}"
    )


def _stranded_plugs(site: Site, plan: WallPlan) -> Iterator[Unit]:
    ground = site.settled.adding(plan.buildings)
    for plug in plan.plugs:
        if not ground.free_space(plug.type, Box.at(plug.px)).fits(plug.px):
            yield plug
        ground = ground.adding([plug])


def _gate(siege: Siege, buildings: tuple[Building, ...]) -> Building | None:
    """The first building that can lift and so let out the largest unit that any such one does."""
    site = siege.site
    lifters = [b for b in usual_order(site.rules, buildings) if b.type.lifts and b.role == "wall"]
    for unit in (site.rules.large_unit, site.rules.worker):
        for lifter in lifters:
            if siege.from_home(site.settled.adding(b for b in buildings if b != lifter), unit).open:
                return lifter
    return None
