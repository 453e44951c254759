"""A planned base."""

from dataclasses import dataclass
from typing import Literal

from mapkit.errors import Notice
from mapkit.game import Building, Neutral, Pixel, Place, Race, Tile, UnitType
from mapkit.planning.walls import Plug


@dataclass(frozen=True, slots=True)
class Unplaced:
    """One wanted building that is not in the layout."""

    type: UnitType
    reason: Notice


@dataclass(frozen=True, slots=True)
class Position:
    """A spot from which a unit hits the middle of a choke. `high_ground`: it is above the ground beyond."""

    at: Literal["main", "front"]
    choke: int
    type: UnitType
    px: Pixel
    high_ground: bool


@dataclass(frozen=True, slots=True)
class Layout:
    """`buildings` is in build order and includes the wall's; `gate` is the index of the one that lifts.

    A lair, hive or greater spire has the tile of the building that turns into it. `positions` are best first
    for the main, then for the front, and all inside the wall. The fields that a wall has too are the wall's,
    with `at` None if no wall was asked for. `way_out_px` stays clear however much of the base stands.
    `lift_first` are the indices of the buildings whose builder may need the gate lifted to reach the site.
    """

    start_tile: Tile
    race: Race
    buildings: tuple[Building, ...]
    unplaced: tuple[Unplaced, ...]
    positions: tuple[Position, ...]
    wall_status: Literal["sealed", "plugged", "none", "partial"]
    against: UnitType
    gate: int | None
    plugs: tuple[Plug, ...]
    relies_on: tuple[Neutral, ...]
    caveats: tuple[Notice, ...]
    at: Place | None = None
    vs: Race | None = None
    open_chokes: tuple[int, ...] = ()
    way_out_px: tuple[Pixel, ...] = ()
    assumed_gone: tuple[Neutral, ...] = ()
    lift_first: tuple[int, ...] = ()
