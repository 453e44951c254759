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
    reason: Notice  #: `no_room`, `no_prerequisite`, `no_parent` or `no_geyser`.


@dataclass(frozen=True, slots=True)
class Position:
    """A spot inside the wall from which a unit hits the middle of a choke."""

    at: Literal["main", "front"]  #: Whose choke it is.
    choke: int  #: Its id.
    type: UnitType
    px: Pixel
    high_ground: bool  #: Whether the spot is above the ground beyond the choke.


@dataclass(frozen=True, slots=True)
class Layout:
    """A main in build order, round its wall."""

    start_tile: Tile
    race: Race  #: The owner's race.
    buildings: tuple[Building, ...]  #: In build order, the wall's included. A morph has its parent's tile.
    unplaced: tuple[Unplaced, ...]  #: The wanted buildings that are left out.
    positions: tuple[Position, ...]  #: Best first, for the main and then for the front.
    wall_status: Literal["sealed", "plugged", "none", "partial"]  #: The wall's status.
    against: UnitType  #: The unit that the wall stops.
    gate: int | None  #: The index of the building that lifts.
    plugs: tuple[Plug, ...]  #: The wall's plugs.
    relies_on: tuple[Neutral, ...]  #: The neutrals that the wall needs.
    caveats: tuple[Notice, ...]  #: The wall's, and `no_wall`, `kept_in` and `uncovered_minerals`.
    at: Place | None = None  #: What the wall closes; None if none was asked for.
    vs: Race | None = None  #: The enemy's race, if it was given.
    open_chokes: tuple[int, ...] = ()  #: The exits that a partial wall leaves open.
    way_out_px: tuple[Pixel, ...] = ()  #: Waypoints through the wall for large units, which stay clear.
    assumed_gone: tuple[Neutral, ...] = ()  #: The neutrals that are taken to be removed.
    lift_first: tuple[int, ...] = ()  #: The indices of the buildings whose builder may need the gate lifted.
