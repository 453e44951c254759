"""The spots of one map. A building's tile is its top-left one."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from mapkit.game import Pixel, Race, Tile, UnitType

Watched = Literal["natural", "choke", "main"]


@dataclass(frozen=True, slots=True)
class DefenseSites:
    """Sites of 2x2 tiles for turrets, cannons or colonies, best first. The pylon powers all the cannons."""

    race: Race
    pylon_tile: Tile | None
    tiles: tuple[Tile, ...]


@dataclass(frozen=True, slots=True)
class BaseSpots:
    """`chokes` begins with the one that an enemy arrives by.

    The mineral line is the ground between the resource depot and its resources, and `mineral_line_px` the
    middle of the part that serves minerals. `flee_px` is the centre of the mineral field to send workers to
    when they are attacked.
    """

    base: int
    chokes: tuple[int, ...]
    mineral_line_tiles: tuple[Tile, ...]
    mineral_line_px: Pixel | None
    flee_px: Pixel | None
    defenses: tuple[DefenseSites, ...]
    slots: tuple[SlotPool, ...] = ()


@dataclass(frozen=True, slots=True)
class ChokeBlock:
    """Units of `type` that hold position at each of `px` stop `against` from passing the choke."""

    type: UnitType
    against: UnitType
    px: tuple[Pixel, ...]
    slack_px: int  #: The block holds with every unit this far off in x and y at once.


@dataclass(frozen=True, slots=True)
class ChokeSpots:
    """A narrow choke. Its mouths, in the order of its `areas`, are where the passage opens out."""

    choke: int
    length_px: int
    mouths_px: tuple[Pixel, Pixel]
    blocks: tuple[ChokeBlock, ...]


@dataclass(frozen=True, slots=True)
class ProxySite:
    """A hidden site for a barracks or gateway. `ground_px` is the walk to the start that it attacks."""

    tile: Tile
    pylon_tile: Tile
    ground_px: int


@dataclass(frozen=True, slots=True)
class OverlordSpot:
    """A point from which an overlord sees the natural's depot, the front's choke or the main's depot."""

    px: Pixel
    watches: Watched


@dataclass(frozen=True, slots=True)
class Slot:
    """A site for a building of its size. Of resource depots, only hatcheries are provided for.

    `sources` are indices into the pool's `source_tiles`. Any one of them gives the slot power or creep, and
    a slot without any needs none. `addon` means that room for an addon is kept too.
    """

    tile: Tile
    sources: tuple[int, ...] = ()
    addon: bool = False


@dataclass(frozen=True, slots=True)
class SlotPool:
    """Slots of 4x3, 3x2 and 2x2 tiles in a main, best first. Any of them may be used, in any order.

    `source_tiles` are sites for pylons or creep colonies.
    """

    race: Race
    source_tiles: tuple[Tile, ...]
    large: tuple[Slot, ...]
    medium: tuple[Slot, ...]
    small: tuple[Slot, ...]


@dataclass(frozen=True, slots=True)
class StartSpots:
    """`scout_order` and `slots` serve the player at this start; proxies and overlords serve the enemy."""

    start_tile: Tile
    scout_order: tuple[Tile, ...]
    proxy_sites: tuple[ProxySite, ...]
    overlord_spots: tuple[OverlordSpot, ...]
    slots: tuple[SlotPool, ...]


@dataclass(frozen=True, slots=True)
class Spots:
    """`bases` and `starts` are in the map's order. `chokes` has only the narrow ones."""

    bases: tuple[BaseSpots, ...]
    chokes: tuple[ChokeSpots, ...]
    starts: tuple[StartSpots, ...]
