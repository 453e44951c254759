"""A wall, and the facts about it that mapkit reports."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from mapkit.errors import Notice
from mapkit.game import Building, Cost, Neutral, Pixel, Place, Race, Tile, Unit, UnitType, WallPlan

Style = Literal["opening", "tight"]
Status = Literal["sealed", "plugged", "none", "open", "illegal", "partial"]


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
class Opening:
    """A slot that the wall's `against` unit fits through when no plug stands in it.

    It runs between `ends_px`, and its width is the side of the largest square that fits through.
    `buildings` are the indices of the buildings at its ends; any other end is terrain or a neutral.
    """

    px: Pixel
    ends_px: tuple[Pixel, Pixel]
    width_px: int
    width_tiles: float
    buildings: tuple[int, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Plug(Unit):
    """A unit that must hold position in a wall.

    The wall still holds with it up to `slack_px` off in x and in y, if the other plugs are on their pixels.
    A plug equals the `Unit` of the same type and pixel.
    """

    slack_px: int = 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Unit) and (self.type, self.px) == (other.type, other.px)

    def __hash__(self) -> int:
        return hash(Unit(self.type, self.px))


@dataclass(frozen=True, slots=True)
class Stage:
    """The wall once building number `building` and all before it stand.

    `plugs_needed` units, standing as `plugs` says, close the `openings`, which are listed widest first. It is
    None if no such plugs were found. With `lift_first`, a builder may need the gate lifted to reach the site.
    """

    building: int
    openings: tuple[Opening, ...]
    plugs_needed: int | None
    plugs: tuple[Unit, ...]
    lift_first: bool = False


@dataclass(frozen=True, slots=True)
class Upgrade:
    """Later `buildings` that replace a plug without moving anything, and the `plugs` that remain."""

    buildings: tuple[Building, ...]
    plugs: tuple[Plug, ...]


@dataclass(frozen=True, slots=True)
class Spawn:
    """Where a unit trained at building number `building` appears; `px` is None if there is no room.

    A `trapped` unit can walk neither home nor out from there, at least while the wall is shut.
    """

    building: int
    type: UnitType
    px: Pixel | None
    inside: bool
    trapped: bool = False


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
    A "partial" wall closes its `chokes` but not the `open_chokes`, and so protects nothing by itself.
    `way_out_px` are waypoints from inside to outside. `inside_tiles` are runs of tiles as x, y and length.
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
    plugs: tuple[Plug, ...] = ()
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
    vs: Race | None = None
    style: Style | None = None
    open_chokes: tuple[int, ...] = ()
    assumed_gone: tuple[Neutral, ...] = ()
    lifted: tuple[int, ...] = ()
    openings: tuple[Opening, ...] = ()
    stages: tuple[Stage, ...] = ()
    upgrade: Upgrade | None = None
    way_out_px: tuple[Pixel, ...] = ()
    inside_tiles: tuple[tuple[int, int, int], ...] = ()

    def as_plan(self) -> WallPlan:
        """The wall as `Map.check` takes it, to be changed with `dataclasses.replace` and judged again."""
        where = self.race, self.at, self.chokes, self.open_chokes
        return WallPlan(
            self.start_tile,
            self.buildings,
            self.against,
            self.plugs,
            *where,
            self.lifted,
            self.vs,
            self.style,
        )
