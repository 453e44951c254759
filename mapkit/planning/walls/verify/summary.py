"""From an evaluation to the `Wall` that is reported."""

from collections.abc import Sequence
from dataclasses import replace

from mapkit.game import GROUND_UNITS, Building, Cost, UnitType, prerequisites, unit_type
from mapkit.planning.placement import in_tech_order
from mapkit.planning.walls.matchups import matchup
from mapkit.planning.walls.model import Status, Wall
from mapkit.planning.walls.verify.caveats import find_caveats
from mapkit.planning.walls.verify.evaluation import WallEvaluation
from mapkit.planning.walls.verify.gaps import sealed_gaps
from mapkit.planning.walls.verify.reachability import Reachability
from mapkit.planning.walls.verify.sides import inside_tiles
from mapkit.planning.walls.verify.stages import find_stages, plugs_once_mined_out

_CREEP_COLONY = unit_type("creep_colony")


def summarise(wall: WallEvaluation, blank: Wall) -> Wall:
    """`blank` with the facts about `wall`. What it says of enemies is true with the open chokes open."""
    target, standing, status = wall.target, wall.standing, _status(wall)
    protects = status in ("sealed", "plugged")
    as_it_is = wall
    if target.left_open:
        unshut = Reachability(replace(target, left_open=()), wall.reachability.works)
        as_it_is = replace(wall, reachability=unshut)
    passes = {*as_it_is.walks_in, *as_it_is.hops}
    slots = [*(wall.slots or ()), *wall.leaking_slots]
    gaps = [*sealed_gaps(wall.closed, standing, wall.against), *(slot.as_gap(standing) for slot in slots)]
    # A wall without plugs of its own has its stages counted in the race's first fighters.
    plug = wall.plugs[0].type if wall.plugs else matchup(target.rules.race, blank.vs or "zerg").plug
    later_plugs = plugs_once_mined_out(wall, plug)
    return replace(
        blank,
        status=status,
        chokes=tuple(choke.id for choke in target.lines),
        open_chokes=tuple(choke.id for choke in target.left_open),
        assumed_gone=target.analysis.assumed_gone,
        protects_tiles=tuple(base.tile for base in wall.protected) if protects else (),
        inside_tiles=inside_tiles(wall) if protects else (),
        buildings=wall.buildings,
        lifted=tuple(sorted(set(wall.lifted))),
        gate=next((index for index, building in standing.items() if building == wall.gate), None),
        plugs=wall.plugs_with_slack,
        stops=tuple(unit for unit in GROUND_UNITS if unit not in passes),
        passes=tuple(unit for unit in GROUND_UNITS if unit in passes),
        hops=as_it_is.hops,
        lets_out=wall.lets_out,
        walled_in=as_it_is.walled_in,
        way_out_px=wall.way_out_px,
        opened_by=wall.opened_by,
        gaps=tuple(dict.fromkeys(gaps)),
        openings=tuple(slot.as_opening(standing) for slot in wall.slots or ()),
        # Buildings that the game refuses never go up.
        stages=() if blank.faults else tuple(find_stages(wall, plug)),
        spawns=tuple(map(wall.with_rally, wall.spawns)),
        cost=_cost(wall.buildings),
        requires=_requires(wall.buildings),
        relies_on=wall.relies_on,
        holds_with_gas=wall.holds_with_gas,
        caveats=tuple(find_caveats(wall)),
        leak=wall.leak,
        plugs_once_mined_out=None if later_plugs is None else tuple(later_plugs),
    )


def _status(wall: WallEvaluation) -> Status:
    if not wall.is_proved:
        return "open"
    return "partial" if wall.target.left_open else "plugged" if wall.needs_plugs else "sealed"


def _cost(buildings: Sequence[Building]) -> Cost:
    """A sunken or spore colony is paid for twice: as a creep colony, and to change."""
    kinds = [building.type for building in buildings]
    kinds += [_CREEP_COLONY for kind in kinds if _CREEP_COLONY in kind.requires]
    return Cost(sum(kind.cost.minerals for kind in kinds), sum(kind.cost.gas for kind in kinds))


def _requires(buildings: Sequence[Building]) -> tuple[UnitType, ...]:
    needed = {kind for building in buildings for kind in prerequisites(building.type)}
    return in_tech_order(needed - {building.type for building in buildings})
