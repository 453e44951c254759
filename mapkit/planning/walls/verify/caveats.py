"""What the owner of a wall should be warned of."""

from collections.abc import Iterator, Sequence

from mapkit.analysis import Base
from mapkit.errors import Notice
from mapkit.game import Building
from mapkit.ground import addon_room, placement_fault
from mapkit.planning.walls.location import WallLocation
from mapkit.planning.walls.model import Wall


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
    """The addons that the buildings may want and do not have. A command center can do without."""
    taken = {building.tile for building in buildings if building.type.is_addon}
    parents = (building for building in buildings if not building.type.is_depot)
    return [addon for parent in parents for addon in addon_room(parent) if addon.tile not in taken]
