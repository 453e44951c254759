"""What the owner of a wall should be warned of, and the neutrals that the wall depends on."""

from collections.abc import Callable, Iterator, Sequence

from mapkit.analysis import Base, Choke
from mapkit.errors import Notice
from mapkit.game import TILE_PX, Box, Building, Neutral
from mapkit.ground import Ground, addon_room, placement_fault
from mapkit.planning.walls.location import WallLocation
from mapkit.planning.walls.model import Wall

Leaks = Callable[[Ground], bool]


def find_caveats(location: WallLocation, wall: Wall, protected: Sequence[Base]) -> Iterator[Notice]:
    if wall.status != "open":
        if not wall.holds_with_gas:
            gas_building = location.rules.gas_building.name
            yield Notice("opens_with_gas", f"it opens once a {gas_building} replaces the geyser beside it")
        if wall.plugs or any(not neutral.type.is_building for neutral in wall.relies_on):
            yield Notice("worker_slips", "a worker sent to gather passes through plugs and eggs")
        if any(neutral.removable for neutral in wall.relies_on):
            yield Notice("removable_neutrals", "it opens if the neutrals that it relies on are removed")
        if any(base.area not in location.areas for base in protected):
            yield Notice("beyond_chokes", "it stands outside its chokes, with a further base behind it")
    built = location.settled.adding(wall.buildings)
    for addon in addons_to_come(wall.buildings):
        if placement_fault(built, addon):
            parent, (x, y) = addon.type.requires[0], addon.tile
            yield Notice("no_addon_room", f"the {parent.name} has no room for an addon at {x},{y}")


def addons_to_come(buildings: Sequence[Building]) -> list[Building]:
    """The addons that the buildings may get later. Command centers are left out: they work without one."""
    taken = {building.tile for building in buildings if building.type.is_addon}
    parents = (building for building in buildings if not building.type.is_depot)
    return [addon for parent in parents for addon in addon_room(parent) if addon.tile not in taken]


def required_neutrals(
    closed: Ground, window: Box, chokes: Sequence[Choke], leaks: Leaks
) -> tuple[Neutral, ...]:
    """Neutrals that must stay: the wall still holds when all the others are gone.

    Neutrals stacked on one spot, or blocking one choke, are kept or dropped together. `window` must contain
    all the ground behind the wall.
    """
    door_of = {neutral.id: choke.id for choke in chokes for neutral in choke.blocked_by}
    groups: dict[int | Box, list[Neutral]] = {}
    for neutral in closed.neutrals:
        if neutral.blocks and neutral.box.overlaps(window):
            groups.setdefault(door_of.get(neutral.id, neutral.box), []).append(neutral)
    fronts = [building.box for building in closed.buildings] + [plug.box for plug in closed.units]
    harmless: list[list[Neutral]] = []
    suspect: list[list[Neutral]] = []
    for key, group in groups.items():
        near = isinstance(key, int) or any(max(key.gap(box)) < 2 * TILE_PX for box in fronts)
        (suspect if near else harmless).append(group)
    needed = _needed(closed, harmless + suspect, leaks, len(harmless))[1]
    return tuple(sorted(needed, key=lambda neutral: neutral.id))


def _needed(
    ground: Ground, groups: list[list[Neutral]], leaks: Leaks, split: int = 0
) -> tuple[Ground, list[Neutral]]:
    """Remove every group that can go without opening the wall; return that ground and the neutrals left.

    If the groups cannot all go at once they are tried in two parts, divided at `split` or else in the middle.
    """
    without = ground.without(neutral for group in groups for neutral in group)
    if not groups or not leaks(without):
        return without, []
    if len(groups) == 1:
        return ground, groups[0]
    split = split if 0 < split < len(groups) else len(groups) // 2
    ground, first = _needed(ground, groups[:split], leaks)
    ground, second = _needed(ground, groups[split:], leaks)
    return ground, first + second
