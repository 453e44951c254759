"""A wall as it goes up and as it ages: at each moment, the openings and the plugs that close them."""

from collections.abc import Iterator, Sequence

from mapkit.game import TILE_PX, Building, RaceRules, Unit, UnitType
from mapkit.ground import Ground, widened
from mapkit.planning.placement import in_tech_order, needed_before
from mapkit.planning.walls.model import Stage
from mapkit.planning.walls.verify.evaluation import WallEvaluation
from mapkit.planning.walls.verify.gaps import Slot
from mapkit.planning.walls.verify.openings import find_openings
from mapkit.planning.walls.verify.plugs import is_clear, plugs_across, shrunk, without_hops

# More than any planned wall has. It bounds the time for a plan that lists a whole base.
_MOST_SEARCHED = 24


def find_stages(wall: WallEvaluation, plug: UnitType) -> Iterator[Stage]:
    """Every stage's plugs are proved to keep `against` out, as the finished wall's are."""
    slots: list[Slot] | None = None
    plugs: list[Unit] | None = None
    searched = 0
    for index, building in enumerate(wall.buildings):
        standing = {earlier: other for earlier, other in wall.standing.items() if earlier <= index}
        ground, is_last = wall.bare.adding(standing.values()), index == len(wall.buildings) - 1
        # A gas building is smaller than its geyser. Any other building can only narrow the way in.
        may_open = building.type.is_gas_building
        is_near = index in standing and building.box.overlaps(wall.window.box)
        # What stands behind a wall closes nothing, though it may take the place of an earlier stage's plug.
        is_near = is_near and (building.role == "wall" or not _can_stand(ground, plugs or ()))
        has_changed = not index or may_open or (is_near and plugs != [])
        searched += has_changed
        if is_last:
            slots, plugs = wall.slots, fewest_plugs(wall, plug)
        elif has_changed and searched > _MOST_SEARCHED:
            slots = plugs = None
        elif has_changed:
            found = find_openings(wall.reachability, wall.window, ground, wall.against)
            closing = _closing(wall, ground, found, plug)
            # Beside a first building in a wide front, the ramps behind may still be the easier place to hold.
            were_fewer = plugs is not None and (closing is None or len(plugs) < len(closing))
            if may_open or not were_fewer or not _can_stand(ground, plugs or ()):
                slots, plugs = found, closing
        yield Stage(
            building=index,
            openings=tuple(slot.as_opening(standing) for slot in slots or ()),
            plugs_needed=None if plugs is None else len(plugs),
            plugs=tuple(plugs or ()),
            lift_first=wall.steps[index].needs_lift,
            requires=_requires(wall.target.rules, wall.buildings[:index], building.type),
            builder_px=wall.spot_inside(building),
        )


def fewest_plugs(wall: WallEvaluation, plug: UnitType) -> list[Unit] | None:
    """For all the buildings. They are the wall's own plugs if those close it with the slack."""
    if wall.has_slack and _can_stand(wall.unplugged, wall.plugs):
        return [Unit(own.type, own.px) for own in wall.plugs if wall.needs_plugs]
    return _closing(wall, wall.unplugged, wall.slots, plug)


def plugs_once_mined_out(wall: WallEvaluation, plug: UnitType) -> list[Unit] | None:
    """The plugs to add when the minerals that the wall leans on are gone, or None if none would do."""
    if not wall.leans_on_minerals:
        return []
    ground = wall.late_game.adding(wall.standing.values())
    patches = [neutral.box.grown(TILE_PX) for neutral in wall.relies_on if neutral.type.is_mineral]
    window = wall.reachability.window_at(widened(wall.window.box, patches))
    slots = find_openings(
        wall.reachability, window, ground.adding(shrunk(wall.plugs, wall.slack)), wall.against
    )
    return _closing(wall, ground, slots, plug, wall.plugs)


def _closing(
    wall: WallEvaluation,
    ground: Ground,
    slots: list[Slot] | None,
    plug: UnitType,
    others: Sequence[Unit] = (),
) -> list[Unit] | None:
    """Plugs that close `slots`, beside the `others` that stand already."""
    room = ground.adding([*map(wall.target.depot, wall.target.protect), *others])
    for against in dict.fromkeys([wall.against, without_hops(wall.against)]):
        plugs = plugs_across(room, slots or [], plug, against, wall.slack)
        if plugs is not None and not wall.leaks(ground.adding(shrunk([*others, *plugs], wall.slack))):
            return plugs
    return None


def _can_stand(ground: Ground, plugs: Sequence[Unit]) -> bool:
    return all(is_clear(ground, plug.box) for plug in plugs)


def _requires(rules: RaceRules, earlier: Sequence[Building], kind: UnitType) -> tuple[UnitType, ...]:
    needed = needed_before(kind) | ({rules.gas_building} if kind.cost.gas else set())
    return in_tech_order(needed - {building.type for building in earlier})
