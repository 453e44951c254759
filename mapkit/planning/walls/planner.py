"""From a request to walls: makes each target, runs the search, and explains when there is no wall."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from mapkit import arguments
from mapkit.analysis import Base, MapAnalysis, Start
from mapkit.errors import MapError, Notice
from mapkit.game import DRAGOON, TILE_PX, Building, unit_type
from mapkit.ground import placement_fault
from mapkit.planning.placement import usual_order
from mapkit.planning.walls.building_sets import building_sets
from mapkit.planning.walls.model import Wall
from mapkit.planning.walls.rank import FAR_TILES, FURTHER_TILES, Zone, zones
from mapkit.planning.walls.request import MOST_PLUGS, WallRequest
from mapkit.planning.walls.search import Found, Search, budget_for, span_px
from mapkit.planning.walls.target import Target
from mapkit.planning.walls.targeting import find_base, find_target, further_bases, nearest_start
from mapkit.planning.walls.upgrade import find_upgrade
from mapkit.planning.walls.verify import UNKNOWN_TERRAIN, summarise

# The share of a wall's work for each try at `closest`, and for a base whose chokes are too wide to close.
_SMALL_SHARE = 0.15


def plan_walls(analysis: MapAnalysis, request: WallRequest) -> tuple[Wall, ...]:
    """A wall, or the reason why there is none, for each start or base that the request names."""
    analysis = analysis.cleared if request.cleared else analysis
    for tile in (*request.avoid, *(building.tile for building in request.keep)):
        if not analysis.terrain.bounds.contains(tile.center):
            width, height = analysis.terrain.size_tiles
            raise MapError("off_map", f"tile {tile.x},{tile.y} is outside the map of {width}x{height} tiles")
    owners: Sequence[Start] = analysis.starts
    if request.start is not None:
        tile = arguments.start_tile(request.start, analysis.start_tiles, analysis.terrain.size_tiles)
        owners = [start for start in owners if start.tile == tile]
    wanted: list[tuple[Start, Base | None]] = [(owner, None) for owner in owners]
    if request.base is not None and owners:
        bases = further_bases(analysis) if request.base == "all" else [find_base(analysis, request.base)]
        wanted = [(owners[0] if len(owners) == 1 else nearest_start(analysis, base), base) for base in bases]

    def from_kept(owner: Start, base: Base | None) -> float:
        chokes = [analysis.chokes[choke].px for choke in owner.main_chokes + owner.front_chokes]
        points = [base.px] if base else [analysis.bases[owner.base].px, *chokes]
        return sum(min(math.dist(building.px, px) for px in points) for building in request.keep)

    if request.keep:
        # Buildings that stand already belong to one wall, so only the nearest is planned.
        wanted = sorted(wanted, key=lambda pair: from_kept(*pair))[:1]
    return tuple(plan_wall(analysis, request, owner, base) for owner, base in wanted)


def plan_wall(
    analysis: MapAnalysis,
    request: WallRequest,
    owner: Start,
    base: Base | None = None,
    *,
    brief: bool = False,
) -> Wall:
    """One wall. A `brief` one has no `upgrade` and no `closest`, which take searches of their own."""
    blank = Wall(owner.tile, request.rules.race, request.at, request.chokes, request.against[0], "none")
    blank = replace(blank, vs=request.vs, style=request.style, assumed_gone=analysis.assumed_gone)
    target = find_target(analysis, request.rules, owner, request.at, base, request.chokes)
    if isinstance(target, Notice):
        # An island has no front, but the better reason is that nobody can walk there.
        main = find_target(analysis, request.rules, owner, "main")
        if base is None and isinstance(main, Target):
            target = _needs_no_search(main, request) or target
        return replace(blank, base_tile=base.tile if base else None, reason=target)
    blank = target.described_in(blank)
    if reason := _needs_no_search(target, request):
        return replace(blank, reason=reason)
    target = target.with_depots_among(request.keep)
    request = replace(request, keep=_standing(target, request.keep))
    if promising := _promising(target, request):
        search = _search(target, request, promising)
    else:
        # A line past the depot or the geyser may be far shorter than the chokes.
        search = _search(target, request, [Zone(target, FURTHER_TILES)], _SMALL_SHARE)
    found = islice(search.walls(), 1 + request.alternatives)
    if walls := [_reported(each, request, blank, brief) for each in found]:
        return replace(walls[0], alternatives=tuple(walls[1:]))
    closest = None if brief or search.met_unknown_ground else _closest(target, request, blank)
    return replace(blank, reason=_why_none(target, request, search, closest), closest=closest)


def _search(
    target: Target, request: WallRequest, among: list[Zone], share: float = 1, fewest_plugs: int = 0
) -> Search:
    sets = building_sets(request, range(fewest_plugs, request.max_plugs + 1))
    return Search(request, among, sets, budget_for(request, target, share))


def _promising(target: Target, request: WallRequest) -> list[Zone]:
    return [zone for zone in zones(target, request) if not _is_too_wide(zone.target, request)]


def _is_too_wide(target: Target, request: WallRequest) -> bool:
    """A caller who names the buildings gets a search all the same, since that promises to miss nothing."""
    return not request.own_pool and target.width_px >= span_px(request)


def _needs_no_search(target: Target, request: WallRequest) -> Notice | None:
    unknown = target.analysis.terrain.unknown
    reason = target.unreachable(request.against[0])
    if not reason and not target.lines:
        reason = Notice("no_choke", "no choke lies between this base and the other starts")
    boxes = [target.analysis.terrain.bounds] if reason else target.around_lines(FURTHER_TILES)
    return UNKNOWN_TERRAIN if any(unknown[box.cells(TILE_PX)].any() for box in boxes) else reason


def _standing(target: Target, keep: Sequence[Building]) -> tuple[Building, ...]:
    """`keep`, checked, and without the depots of the protected bases, which every wall allows for anyway."""
    ground = target.settled
    depots = {depot.tile for depot in ground.buildings}
    kept = tuple(building for building in keep if not (building.type.is_depot and building.tile in depots))
    sites = {base.tile for base in target.analysis.bases}
    for building in usual_order(target.rules, [b for b in keep if b in kept or b.tile not in sites]):
        fault = placement_fault(ground if building in kept else target.analysis.ground, building)
        # The rest of the wall may yet bring the power or the creep.
        if fault and fault.code not in ("no_power", "no_creep"):
            x, y = building.tile
            raise MapError("cannot_stand", f"the {building.type.name} to keep at {x},{y}: {fault.message}")
        ground = ground.adding([building])
    return kept


def _reported(found: Found, request: WallRequest, blank: Wall, brief: bool) -> Wall:
    """The wall with all its facts. A zerg wall begins with the hatchery of its base, whose creep it needs."""
    proof, target = found.wall, found.wall.target
    blocked = [target.depot(base) for base in target.protect if base.blocked_by]
    hatcheries = [depot for depot in target.expansions if depot.type.spreads_creep and depot not in blocked]
    if first := [depot for depot in hatcheries if not placement_fault(target.analysis.ground, depot)]:
        proof = replace(proof, buildings=(*first, *proof.buildings), first=len(first) + proof.first)
    wall = summarise(proof, blank)
    caveats = list(wall.caveats)
    if (placed := sum(b.role == "defense" for b in wall.buildings)) < request.defenses:
        message = f"only {placed} of {request.defenses} defences fit where they would cover the wall"
        caveats.append(Notice("few_defenses", message))
    if found.after_giving_up:
        caveats.append(Notice("may_not_be_smallest", "the search for a smaller wall hit its work limit"))
    return replace(wall, caveats=tuple(caveats), upgrade=None if brief else find_upgrade(request, found))


def _closest(target: Target, request: WallRequest, blank: Wall) -> Wall | None:
    """A wall that needs exact pixels or does not last; else one with more plugs, or against a larger unit."""
    request, target = replace(request, defenses=0), replace(target, may_be_partial=False)
    larger = (unit for unit in (unit_type("zealot"), DRAGOON) if not unit.fits_within(request.attacker))
    for easier, fewest_plugs in (
        (replace(request, slack=0, lasting=False), 0),
        (replace(request, max_plugs=MOST_PLUGS), request.max_plugs + 1),
        *((replace(request, against=(unit,)), 0) for unit in larger),
    ):
        search = _search(target, easier, _promising(target, easier), _SMALL_SHARE, fewest_plugs)
        if found := next(search.walls(), None):
            # Judged by the slack that was asked for, so that its caveats say what it lacks.
            found = found._replace(wall=replace(found.wall, slack=request.slack))
            return _reported(found, easier, replace(blank, against=easier.against[0]), brief=True)
    return None


def _why_none(target: Target, request: WallRequest, search: Search, closest: Wall | None) -> Notice:
    if search.met_unknown_ground:
        return UNKNOWN_TERRAIN
    names = ", ".join(kind.short_name for kind in request.pools[-1]) or "no buildings"
    means = f"{names} with up to {_plugs(request.max_plugs)}"
    if _is_too_wide(target, request):
        code = "open_ground"
        message = f"the ways in are {target.width_px} px wide in all: too wide for {means}"
    else:
        code = "gave_up" if search.gave_up else "exhausted"
        message = (
            f"{'gave up looking for a' if search.gave_up else 'there is no'} lasting wall from {means}"
            f"{' and units appearing inside' if request.spawn_inside else ''}"
            f" within {FAR_TILES if request.within is None else min(request.within, FAR_TILES)} tiles"
            f" of the chokes, which are {target.width_px} px wide in all"
        )
    if closest:
        message += f"; the closest is a wall with {_plugs(len(closest.plugs))} against {closest.against.name}"
        message += f", but {closest.caveats[0].message}" if closest.caveats else ""
    return Notice(code, message)


def _plugs(count: int) -> str:
    return "1 plug" if count == 1 else f"{count} plugs"
