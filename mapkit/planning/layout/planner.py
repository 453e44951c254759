"""The stages of planning one base, in order."""

from collections.abc import Iterator, Sequence

from mapkit.analysis import MapAnalysis, Start
from mapkit.errors import Notice
from mapkit.game import ULTRALISK, Building, UnitType, unit_type
from mapkit.ground import addon_room
from mapkit.planning.layout.build_list import LATE_GAME, POOL, build_list, check_buildings, needs_site
from mapkit.planning.layout.model import Layout
from mapkit.planning.layout.placement import find_sites
from mapkit.planning.layout.positions import find_positions
from mapkit.planning.layout.schedule import Schedule
from mapkit.planning.layout.walled_base import WalledBase, plan_walled_base
from mapkit.planning.sites import range_px
from mapkit.planning.walls import Wall, WallRequest

_CAVERN = unit_type("ultralisk_cavern")


def plan_layout(
    analysis: MapAnalysis,
    start: Start,
    request: WallRequest,
    asked: Sequence[UnitType] | None,
    with_wall: bool,
) -> Layout:
    """A main of the buildings `asked` for, or else of the race's late-game base."""
    check_buildings(request.rules.race, asked or ())
    rules, wanted = request.rules, asked
    if wanted is None:
        geysers = analysis.bases[start.base].geysers
        wanted = [kind for kind in LATE_GAME[rules.race] if not kind.is_gas_building]
        wanted += [rules.gas_building] * len(geysers)
    large = ULTRALISK if _CAVERN in wanted else rules.large_unit
    no_wall = Wall(start.tile, rules.race, "main", (), request.against[0], "none")
    base = (
        plan_walled_base(analysis, start, request, large)
        if with_wall
        else WalledBase(analysis, start, rules, large, no_wall)
    )
    schedule = _fill(base, wanted, cover=asked is None)
    if not set(base.buildings) <= set(schedule.buildings):
        base = base.without_wall("it lacks creep, or the main has no room for its prerequisites")
        schedule = _fill(base, wanted, cover=asked is None)
    wall, built = base.wall, schedule.buildings
    assert wall.status != "open" and wall.status != "illegal"
    return Layout(
        start_tile=start.tile,
        race=rules.race,
        buildings=tuple(built),
        unplaced=tuple(schedule.unplaced),
        positions=find_positions(base, [b for b in built if needs_site(b.type) and b not in base.buildings]),
        wall_status=wall.status,
        against=wall.against,
        gate=built.index(base.gate) if base.gate else None,
        plugs=wall.plugs,
        relies_on=wall.relies_on,
        caveats=tuple(_caveats(base, built)),
        at=wall.at if with_wall else None,
        vs=wall.vs,
        open_chokes=wall.open_chokes,
        way_out_px=wall.way_out_px,
        assumed_gone=analysis.assumed_gone,
        lift_first=tuple(built.index(wall.buildings[s.building]) for s in wall.stages if s.lift_first),
    )


def _fill(base: WalledBase, wanted: Sequence[UnitType], *, cover: bool) -> Schedule:
    """Site and order the buildings."""
    in_wall = [building for building in base.wall.buildings if building not in base.expansion]
    to_build = build_list(base.rules.race, wanted, (building.type for building in in_wall))
    for building in in_wall:
        # A factory in the wall may have no room for its addon, so it does not stand in for a wanted one.
        if building.type in to_build and not addon_room(building):
            to_build.remove(building.type)
    steps, spare = find_sites(base, to_build, cover=cover)
    # The wall goes up first, except that zerg take their expansion and a spawning pool before it.
    if to_build[:1] == [POOL]:
        order = [*base.expansion, steps[0], *in_wall, *steps[1:]]
    else:
        order = [*base.buildings, *steps]
    return Schedule(base, order, spare)


def _caveats(base: WalledBase, built: Sequence[Building]) -> Iterator[Notice]:
    wall = base.wall
    if wall.reason:
        yield Notice("no_wall", f"planned without a wall: {wall.reason.message}")
    yield from wall.caveats
    if wall.status != "none" and base.large not in wall.lets_out:
        yield Notice("kept_in", f"a {base.large.name} cannot walk from this base to another start")
    defenses = [(building.box, reach) for building in built if (reach := range_px(building.type))]
    fields = [field.box for field in base.home.minerals]
    bare = sum(all(field.game_distance(box) > reach for box, reach in defenses) for field in fields)
    if defenses and bare:
        yield Notice(
            "uncovered_minerals", f"no static defence reaches {bare} of {len(fields)} mineral fields"
        )
