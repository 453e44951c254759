"""May this building go here, given what already stands?"""

from oracle.world import SPELLS, grown, overlap, tiles_of

GAS_BUILDINGS = {110, 149, 157}
RESOURCES = {176, 177, 178, 188} | GAS_BUILDINGS
DEPOTS = {106, 131, 132, 133, 154}
PARENT_OF_ADDON = {107: 106, 108: 106, 115: 114, 117: 116, 118: 116, 120: 113}
_POWERED_COLUMNS = (8, 8, 7, 6, 3)
# A lair still counts as a hatchery, a hive as both, and a greater spire as a spire.
_ALSO_COUNTS_AS = {132: {131}, 133: {131, 132}, 137: {141}}


def powers(pylon, building):
    column, row = (
        d // 32 if d >= 0 else (-d - 1) // 32 for d in (building.x - pylon.x, building.y - pylon.y)
    )
    near = abs(building.x - pylon.x) < 256 and abs(building.y - pylon.y) < 160
    return near and column < _POWERED_COLUMNS[row]


def geyser_under(world, building):
    on_site = (thing for thing in world.things if thing.footprint == building.footprint)
    return next((thing for thing in on_site if thing.kind.id == 188), None)


def build(world, building):
    """The world with the building in it, legal or not. A gas building replaces its geyser."""
    if building.kind.id in GAS_BUILDINGS:
        world = world.without(geyser_under(world, building))
    return world.plus(building)


def placement_faults(world, building):
    """Every rule that the placement breaks, in words. The builder and the tech tree are not looked at."""
    return [f"{building} {fault}" for fault in _broken_rules(world, building)]


def _broken_rules(world, building):
    kind, tiles = building.kind, tiles_of(building.footprint)
    own = [thing for thing in world.things if not thing.neutral]
    if not world.floor.contains(building.footprint):
        yield "is off the map"
        return
    if kind.id in GAS_BUILDINGS:
        if not geyser_under(world, building):
            yield "is not on a free geyser"
        return

    if not world.floor.buildable[tiles].all():
        yield "is on unbuildable ground"
    if world.occupied[tiles].any():
        yield "is on occupied tiles"
    neutrals = (
        thing
        for thing in world.things
        if thing.neutral and (thing.kind.is_building or thing.kind.id in SPELLS)
    )
    if any(overlap(thing.box, building.footprint) for thing in neutrals):
        yield "is refused by BWAPI, under the box of a neutral"
    for thing in world.things:
        ignored = thing.kind.is_building or (kind.id in PARENT_OF_ADDON and thing.kind.speed_px_per_frame)
        if not ignored and overlap(thing.box, building.box):
            yield f"hits {thing}"

    if kind.id in DEPOTS:
        kept_clear = grown(building.footprint, 96)
        if any(thing.kind.id in RESOURCES and overlap(thing.box, kept_clear) for thing in world.things):
            yield "is too near a resource"
    if kind.id in PARENT_OF_ADDON:
        parent = (PARENT_OF_ADDON[kind.id], (building.tile[0] - 4, building.tile[1] - 1))
        if not any((thing.kind.id, thing.tile) == parent for thing in own):
            yield "has no parent"

    if kind.needs_power and not any(thing.kind.id == 156 and powers(thing, building) for thing in own):
        yield "has no power"
    if kind.race != "zerg":
        if world.creep[tiles].any():
            yield "is on creep"
    elif kind.id not in DEPOTS and not world.creep[tiles].all():
        yield "lacks creep"


def missing_prerequisites(world, building):
    owned = {thing.kind.id for thing in world.things if not thing.neutral}
    owned = owned.union(*(_ALSO_COUNTS_AS.get(type_id, ()) for type_id in owned))
    return [kind for kind in building.kind.requires if kind.id not in owned]
