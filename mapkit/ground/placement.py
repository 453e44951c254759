"""The rules for placing a building: the game's, and one more that BWAPI applies to a bot's orders."""

from collections.abc import Iterable

import numpy as np

from mapkit.errors import Notice
from mapkit.game import PYLON, TILE_PX, UNIT_TYPES, Box, Building, Neutral, Pixel, Tile, UnitType
from mapkit.ground.grids import Ints, Mask, all_in_window
from mapkit.ground.ground import Ground

DEPOT_DISTANCE_PX = 96
ADDON_OFFSET = Tile(4, 1)
# The addons of one parent all have the same box.
_ADDONS = {kind.requires[0].id: kind for kind in UNIT_TYPES if kind.is_addon}
# How many 32 px columns a pylon powers to either side, for each 32 px row above or below it.
_POWERED_COLUMNS = np.array([8, 8, 7, 6, 3, 0])


def is_powered(dx: Ints | int, dy: Ints | int) -> Mask:
    """Whether a pylon powers a building whose centre is `(dx, dy)` from its own.

    >>> bool(is_powered(-240, 0)), bool(is_powered(256, 0))
    (True, False)
    """
    column, row = (np.abs(2 * d + 1) // (2 * TILE_PX) for d in (dx, dy))
    return np.asarray((dx > -256) & (dy > -160) & (column < _POWERED_COLUMNS.take(row, mode="clip")))


def sites_overlapping(shape_at_origin: Box, obstacle: Box) -> tuple[slice, slice]:
    """The `[y, x]` slices of the top-left tiles at which a shape would share a pixel with `obstacle`."""
    left = -((shape_at_origin.right - obstacle.left) // TILE_PX)
    top = -((shape_at_origin.bottom - obstacle.top) // TILE_PX)
    right = (obstacle.right - shape_at_origin.left) // TILE_PX
    bottom = (obstacle.bottom - shape_at_origin.top) // TILE_PX
    return slice(max(top, 0), max(bottom + 1, 0)), slice(max(left, 0), max(right + 1, 0))


def in_the_way(building: Building, things: Iterable[Neutral]) -> list[Neutral]:
    """The neutrals that must go before `building` can be placed."""
    footprint, box = building.footprint, building.box
    keep_clear = footprint.grown(DEPOT_DISTANCE_PX)
    return [
        thing
        for thing in things
        if (thing.occupies_tiles and thing.footprint.overlaps(footprint))
        or (thing.covers_tiles and thing.box.overlaps(footprint))
        or (thing.type.hinders_building and thing.box.overlaps(box))
        or (building.type.is_depot and thing.type.is_resource and thing.box.overlaps(keep_clear))
    ]


def open_sites(ground: Ground, kind: UnitType, reserved: Mask | None = None) -> Mask:
    """The top-left tiles where `kind` may go if it has the power or creep it needs, off `reserved` tiles."""
    usable = ground.terrain.buildable & ~(ground.occupied | ground.under_neutral_boxes)
    if kind.race != "zerg":
        usable &= ~ground.creep
    if reserved is not None:
        usable &= ~reserved
    sites = all_in_window(usable, *kind.size_tiles)
    at_origin = Building(kind, Tile(0, 0))
    box, keep_clear = at_origin.box, at_origin.footprint.grown(DEPOT_DISTANCE_PX)
    for neutral in ground.neutrals:
        if neutral.type.hinders_building:
            sites[sites_overlapping(box, neutral.box)] = False
    if kind.is_depot:
        for resource in _resource_boxes(ground):
            sites[sites_overlapping(keep_clear, resource)] = False
    return sites


def addon_tile(parent: Building) -> Tile:
    return Tile(parent.tile.x + ADDON_OFFSET.x, parent.tile.y + ADDON_OFFSET.y)


def addon_room(parent: Building) -> list[Building]:
    """The addon that `parent` may get, if it takes any."""
    return [Building(_ADDONS[parent.type.id], addon_tile(parent))] if parent.type.id in _ADDONS else []


def placement_fault(ground: Ground, building: Building) -> Notice | None:
    """Why the game or BWAPI would refuse `building` here, or None. The tech tree is not looked at."""
    kind, footprint = building.type, building.footprint
    if footprint.clipped(ground.terrain.bounds) != footprint:
        return Notice("off_map", "it is not wholly on the map")
    if kind.is_gas_building:
        on_geyser = any(n.type.is_geyser and n.tile == building.tile for n in ground.neutrals)
        return None if on_geyser else Notice("no_geyser", "it is not on a free geyser")
    tiles = footprint.cells(TILE_PX)
    if not ground.terrain.buildable[tiles].all():
        return Notice("unbuildable", "it stands on unbuildable ground")
    if ground.occupied[tiles].any():
        return Notice("occupied", "it overlaps a building or a resource")
    if kind.is_depot:
        keep_clear = footprint.grown(DEPOT_DISTANCE_PX)
        if any(keep_clear.overlaps(resource) for resource in _resource_boxes(ground)):
            return Notice("near_resources", "it is within 3 tiles of a resource")
    if kind.is_addon:
        parents = (other for other in ground.buildings if other.type == kind.requires[0])
        if building.tile not in map(addon_tile, parents):
            return Notice("no_parent", f"it is not attached to a {kind.requires[0].name}")
    if in_the_way(building, (n for n in ground.neutrals if n.type.hinders_building)):
        return Notice("occupied", "a neutral unit stands there")
    if kind.needs_creep and not ground.creep[tiles].all():
        return Notice("no_creep", "creep does not cover it")
    if kind.race != "zerg" and ground.creep[tiles].any():
        return Notice("on_creep", "it stands on creep")
    x, y = building.px
    if kind.needs_power and not any(is_powered(x - pylon.x, y - pylon.y) for pylon in _pylons(ground)):
        return Notice("no_power", "no earlier pylon powers it")
    if ground.under_neutral_boxes[tiles].any():
        return Notice(
            "occupied", "BWAPI refuses it: a spell, or a neutral that is off the tile grid, covers its tiles"
        )
    return None


def _pylons(ground: Ground) -> list[Pixel]:
    return [building.px for building in ground.buildings if building.type == PYLON]


def _resource_boxes(ground: Ground) -> set[Box]:
    """The boxes that a resource depot must keep away from. A gas building counts with its geyser's box."""
    boxes = {neutral.box for neutral in ground.neutrals if neutral.type.is_resource}
    return boxes | {building.footprint for building in ground.buildings if building.type.is_gas_building}
