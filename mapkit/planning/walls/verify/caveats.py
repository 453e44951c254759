"""What the owner of a wall should be warned of."""

from collections.abc import Iterable, Iterator, Sequence

from mapkit.errors import Notice
from mapkit.game import Building, UnitType
from mapkit.ground import addon_room, placement_fault
from mapkit.planning.walls.model import Spawn
from mapkit.planning.walls.verify.evaluation import WallEvaluation


def find_caveats(wall: WallEvaluation) -> Iterator[Notice]:
    """First the ways in which a wall that holds may come to fail, then the troubles it gives its owner."""
    if wall.holds:
        yield from _weaknesses(wall)
    if wall.holds and wall.spawns_outside:
        yield Notice("spawns_outside", f"units appear outside the wall: {_units(wall.spawns_outside)}")
    if wall.pocketed:
        message = f"units are born where they cannot get out, or find no room: {_units(wall.pocketed)}"
        yield Notice("spawns_trapped", message)
    if wall.is_off_route() or wall.onward_px:
        message = f"the way out is {wall.off_route_px} px from the route that units take, so guide them"
        yield Notice("opening_off_route", message)
    if wall.has_awkward_way_out:
        unit = wall.target.rules.large_unit
        message = f"the way out bends and only just fits a {_short(unit)}, which may not find it"
        yield Notice("narrow_way_out", message)
    for index in wall.larvae_in_the_way:
        yield Notice("larvae_in_the_way", f"larvae may lie on the site of {_named(wall.buildings[index])}")
    for index in wall.builder_cut_off:
        message = f"the builder may end up cut off from {_named(wall.buildings[index])}; send another worker"
        yield Notice("builder_cut_off", message)
    standing = list(wall.standing.values())
    built = wall.target.settled.adding(standing)
    for addon in addons_to_come(standing):
        if placement_fault(built, addon):
            parent, (x, y) = addon.type.requires[0], addon.tile
            yield Notice("no_addon_room", f"the {parent.short_name} has no room for an addon at {x},{y}")


def _weaknesses(wall: WallEvaluation) -> Iterator[Notice]:
    target = wall.target
    if target.left_open:
        exits = " and ".join(f"choke {choke.id} ({choke.width_px} px)" for choke in target.left_open)
        yield Notice("other_exits_open", f"an enemy can still walk in by {exits}")
    if not wall.holds_with_gas:
        gas_building = target.rules.gas_building.short_name
        yield Notice("opens_with_gas", f"it opens once the {gas_building} replaces the geyser beside it")
    if not wall.has_slack:
        yield Notice("little_slack", f"it opens if the plugs stand up to {wall.slack} px off their pixels")
    if wall.leans_on_minerals:
        yield Notice("own_minerals", "it opens once the minerals beside it are mined out")
    mined = {patch for base in wall.protected for patch in base.minerals}
    if any(neutral.removable and neutral not in mined for neutral in wall.relies_on):
        yield Notice("removable_neutrals", "it opens if the neutrals that it relies on are removed")
    if wall.shelters_a_further_base:
        yield Notice("beyond_chokes", "it stands outside its chokes, with a further base behind it")


def _short(kind: UnitType) -> str:
    return kind.short_name.removesuffix("_tank_mode")


def _units(spawns: Iterable[Spawn]) -> str:
    return ", ".join(dict.fromkeys(_short(spawn.type) for spawn in spawns))


def _named(building: Building) -> str:
    return f"the {building.type.short_name} at {building.tile.x},{building.tile.y}"


def addons_to_come(buildings: Sequence[Building]) -> list[Building]:
    """The addons that the buildings may get later. Command centers are left out: they work without one."""
    taken = {building.tile for building in buildings if building.type.is_addon}
    parents = (building for building in buildings if not building.type.is_depot)
    return [addon for parent in parents for addon in addon_room(parent) if addon.tile not in taken]
