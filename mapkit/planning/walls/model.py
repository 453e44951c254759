"""A wall, and the facts about it that mapkit reports."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from mapkit.errors import Notice
from mapkit.game import Building, Cost, Neutral, Pixel, Place, Race, Tile, Unit, UnitType

Status = Literal["sealed", "plugged", "none", "open", "illegal"]


@dataclass(frozen=True, slots=True)
class Gap:
    """A slot between a building and its neighbour in the wall, or the opening that plugs close.

    A unit fits through if its `limits` side ("width" or "height") is at most `width_px`. Between two corners
    `limits` is "corner": a unit fits if it is at most `span_px[0]` wide or at most `span_px[1]` tall.
    `buildings` are the indices of the one or two buildings beside it. `passes` ignores the plugs.
    """

    px: Pixel
    width_px: int
    limits: Literal["width", "height", "corner"]
    span_px: tuple[int, int]
    buildings: tuple[int, ...]
    passes: tuple[UnitType, ...]


@dataclass(frozen=True, slots=True)
class Spawn:
    """Where a unit trained at building number `building` appears; `px` is None if there is no room."""

    building: int
    type: UnitType
    px: Pixel | None
    inside: bool


@dataclass(frozen=True, slots=True)
class Leak:
    """A way in for the unit that a wall should stop, and the tightest spot on it near the buildings."""

    type: UnitType
    px: Pixel
    route_px: tuple[Pixel, ...]


@dataclass(frozen=True, slots=True)
class Fault:
    """Why the game would refuse building number `building`."""

    building: int
    code: str
    message: str


@dataclass(frozen=True, slots=True)
class Wall:
    """A planned or checked wall. Indices refer to `buildings`, which is in build order.

    `stops` and `passes` share out every ground unit, with the plugs standing; `hops` are those of `passes`
    that only get in by jumping a corner. `lets_out` can leave once the gate lifts and the plugs step aside.
    `opened_by` lists the buildings whose loss alone lets `against` in. `caveats` say when the wall fails.
    With status "none", `closest` may hold a proved wall that needs more plugs or stops only larger units.
    """

    start_tile: Tile
    race: Race
    at: Place
    chokes: tuple[int, ...]
    against: UnitType
    status: Status
    reason: Notice | None = None
    protects_tiles: tuple[Tile, ...] = ()
    buildings: tuple[Building, ...] = ()
    gate: int | None = None
    plugs: tuple[Unit, ...] = ()
    stops: tuple[UnitType, ...] = ()
    passes: tuple[UnitType, ...] = ()
    hops: tuple[UnitType, ...] = ()
    lets_out: tuple[UnitType, ...] = ()
    walled_in: bool = False
    opened_by: tuple[int, ...] = ()
    gaps: tuple[Gap, ...] = ()
    spawns: tuple[Spawn, ...] = ()
    cost: Cost = Cost()  # noqa: RUF009
    requires: tuple[UnitType, ...] = ()
    relies_on: tuple[Neutral, ...] = ()
    holds_with_gas: bool = True
    caveats: tuple[Notice, ...] = ()
    faults: tuple[Fault, ...] = ()
    leak: Leak | None = None
    alternatives: tuple[Wall, ...] = ()
    closest: Wall | None = None
