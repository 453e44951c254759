"""The spots of one map."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from mapkit.game import Pixel, Race, Tile, UnitType

Watched = Literal["natural", "choke", "main"]


@dataclass(frozen=True, slots=True)
class DefenseSites:
    """Sites of 2x2 tiles for turrets, cannons or colonies."""

    race: Race  #: Whose they are.
    pylon_tile: Tile | None  #: The pylon that powers all the cannons.
    tiles: tuple[Tile, ...]  #: Best first.


@dataclass(frozen=True, slots=True)
class BaseSpots:
    """The places at one base."""

    base: int  #: Its id.
    chokes: tuple[int, ...]  #: Those of its main, front or area. Most enemies arrive by the first.
    mineral_line_tiles: tuple[Tile, ...]  #: The walkable tiles between the depot and its resources.
    mineral_line_px: Pixel | None  #: The middle of the part that serves minerals.
    flee_px: Pixel | None  #: The mineral field to send workers to when they are attacked.
    defenses: tuple[DefenseSites, ...]  #: One entry for each race.
    slots: tuple[SlotPool, ...]  #: A small pool for each race. A main's pools are with its start.


@dataclass(frozen=True, slots=True)
class ChokeBlock:
    """Units that hold position to close a choke."""

    type: UnitType
    against: UnitType  #: The unit that they stop.
    px: tuple[Pixel, ...]  #: Their centres.
    slack_px: int  #: The block holds with every unit this far off in x and y at once.


@dataclass(frozen=True, slots=True)
class ChokeSpots:
    """A narrow choke."""

    choke: int  #: Its id.
    length_px: int  #: From one mouth through its centre to the other.
    mouths_px: tuple[Pixel, Pixel]  #: Where it opens out, in the order of its `areas`.
    blocks: tuple[ChokeBlock, ...]  #: Empty if neutrals close it.


@dataclass(frozen=True, slots=True)
class ProxySite:
    """A hidden site for a barracks or gateway."""

    tile: Tile
    pylon_tile: Tile  #: The site of the gateway's pylon.
    ground_px: int  #: The walk to the start that it attacks.


@dataclass(frozen=True, slots=True)
class OverlordSpot:
    """A point from which an overlord watches, out of ground units' reach."""

    px: Pixel
    watches: Watched  #: The natural's depot, the outer choke or the main's depot.


@dataclass(frozen=True, slots=True)
class Slot:
    """A site for a building of its size. Of resource depots, only hatcheries are provided for."""

    tile: Tile
    sources: tuple[int, ...] = ()  #: Indices into `source_tiles`. Any one gives it power or creep.
    addon: bool = False  #: Whether room for an addon is kept too.


@dataclass(frozen=True, slots=True)
class SlotPool:
    """Slots at one base, best first. Any of them may be used, in any order."""

    race: Race  #: Whose they are.
    source_tiles: tuple[Tile, ...]  #: Sites for pylons or creep colonies.
    large: tuple[Slot, ...]  #: 4x3 tiles.
    medium: tuple[Slot, ...]  #: 3x2 tiles.
    small: tuple[Slot, ...]  #: 2x2 tiles.


@dataclass(frozen=True, slots=True)
class StartSpots:
    """The places at one start."""

    start_tile: Tile
    scout_order: tuple[Tile, ...]  #: The other starts, in the order that finds an enemy soonest.
    proxy_sites: tuple[ProxySite, ...]  #: For playing against this start, nearest first.
    overlord_spots: tuple[OverlordSpot, ...]  #: For watching this start.
    slots: tuple[SlotPool, ...]  #: The main's pool for each race.


@dataclass(frozen=True, slots=True)
class Spots:
    """The places that bots otherwise type in by hand."""

    bases: tuple[BaseSpots, ...]  #: In the map's order.
    chokes: tuple[ChokeSpots, ...]  #: Only the narrow ones.
    starts: tuple[StartSpots, ...]  #: In the map's order.
