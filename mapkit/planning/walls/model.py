"""A wall, and the facts about it that mapkit reports."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from mapkit.errors import Notice
from mapkit.game import (
    MOST_SLACK_PX,
    Building,
    Cost,
    Neutral,
    Pixel,
    Place,
    Race,
    Tile,
    Unit,
    UnitType,
    WallPlan,
)

Style = Literal["opening", "tight"]
Status = Literal["sealed", "plugged", "none", "open", "illegal", "partial"]
#: The statuses of a wall that closes its chokes, though a "partial" one leaves others open.
HOLDING: tuple[Status, ...] = ("sealed", "plugged", "partial")
WayIn = Literal["walking", "plugs_aside", "gate_lifted"]


def most_slack_px(plug: UnitType) -> int:
    """A unit that may be further off than half its size covers no pixel for sure."""
    return min((min(plug.width, plug.height) - 1) // 2, MOST_SLACK_PX)


@dataclass(frozen=True, slots=True)
class Gap:
    """A slot between a building and its neighbour in the wall, or the opening that plugs close."""

    px: Pixel  #: Its middle.
    width_px: int  #: A unit fits through if its `limits` side is at most this.
    #: Between two corners, a unit fits if it is at most `span_px[0]` wide or at most `span_px[1]` tall.
    limits: Literal["width", "height", "corner"]
    span_px: tuple[int, int]  #: The distance between its two sides, in x and in y.
    buildings: tuple[int, ...]  #: The indices of the one or two buildings beside it.
    passes: tuple[UnitType, ...]  #: The units that fit through when no plug stands in it.


@dataclass(frozen=True, slots=True)
class Opening:
    """A slot that the wall's `against` unit fits through when no plug stands in it."""

    px: Pixel  #: Its middle.
    ends_px: tuple[Pixel, Pixel]  #: The nearest pixels of its two sides.
    width_px: int  #: The side of the largest square that fits through.
    width_tiles: float  #: The same in tiles.
    #: The indices of the buildings at its ends; any other is terrain or a neutral.
    buildings: tuple[int, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Plug(Unit):
    """A unit that must hold position in a wall. It equals the `Unit` of the same type and pixel."""

    #: The wall holds with every plug off by this much in x and in y, all at once. It is measured up to 8.
    slack_px: int = 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Unit) and (self.type, self.px) == (other.type, other.px)

    def __hash__(self) -> int:
        return hash(Unit(self.type, self.px))


@dataclass(frozen=True, slots=True)
class Stage:
    """One step of the build order, and the wall once that building and all before it stand."""

    building: int  #: Its index in the wall's `buildings`.
    #: Widest first. They are those of the stage before if that takes fewer plugs.
    openings: tuple[Opening, ...]
    plugs_needed: int | None  #: How many units close the openings; None if no row of up to 12 does.
    plugs: tuple[Unit, ...]  #: Where those units stand. They are proved with the slack that was asked for.
    lift_first: bool = False  #: Whether the builder may need the gate lifted to reach the site.
    #: What this building needs that no earlier step provides: tech, a gas building, or the first supply.
    requires: tuple[UnitType, ...] = ()
    #: Where the builder should stand before and after, to end up inside. None if the wall does not hold,
    #: or if the building is so far from it that the side does not matter.
    builder_px: Pixel | None = None


@dataclass(frozen=True, slots=True)
class Upgrade:
    """Later buildings that replace a plug without moving anything."""

    buildings: tuple[Building, ...]  #: The one or two to add.
    plugs: tuple[Plug, ...]  #: The plugs that then remain.


@dataclass(frozen=True, slots=True)
class Spawn:
    """Where a unit that is trained in the wall appears, by the game's own search."""

    building: int  #: The index of its producer.
    type: UnitType
    px: Pixel | None  #: None if the game finds no room.
    inside: bool  #: Whether that is behind the wall.
    trapped: bool = False  #: Whether it can walk neither home nor out, at least while the wall is shut.
    rally_px: Pixel | None = None  #: For a unit that appears outside: the point inside to rally it to.
    gets_in: WayIn | None = None  #: What it takes for that unit to get there; None if it cannot.


@dataclass(frozen=True, slots=True)
class Leak:
    """A way in for the unit that a wall should stop."""

    type: UnitType
    px: Pixel  #: The widest opening that is left, or the corner that the unit hops.
    route_px: tuple[Pixel, ...]  #: A route from another start through it; one point for a hop.


@dataclass(frozen=True, slots=True)
class Fault:
    """Why the game would refuse a building. The tech tree is not judged."""

    building: int  #: Its index.
    code: str  #: Such as "occupied", "no_power" or "out_of_reach".
    message: str  #: The same in words.


@dataclass(frozen=True, slots=True)
class Wall:
    """A planned or checked wall. Indices refer to `buildings`."""

    start_tile: Tile  #: The owner's start.
    race: Race  #: The owner's race.
    at: Place  #: What kind of place was asked for.
    chokes: tuple[int, ...]  #: The ids of the chokes that it closes.
    against: UnitType  #: The unit that it is to stop; of several, the smallest.
    #: A "sealed" wall holds by itself, and a "plugged" one with its plugs. A "partial" one would hold if its
    #: `open_chokes` were shut, and protects nothing as it is. For the others, see `reason`.
    status: Status
    reason: Notice | None = None  #: Why it is "none", "open" or "illegal".
    protects_tiles: tuple[Tile, ...] = ()  #: The depots that it cuts off from every other start.
    buildings: tuple[Building, ...] = ()  #: In build order.
    gate: int | None = None  #: The building that lifts to let units out.
    plugs: tuple[Plug, ...] = ()  #: The units that must hold position in it.
    stops: tuple[UnitType, ...] = ()  #: The ground units that it keeps out, with the plugs on their pixels.
    passes: tuple[UnitType, ...] = ()  #: All other ground units. Both lists are empty without a wall.
    hops: tuple[UnitType, ...] = ()  #: Those of `passes` that get in only by jumping a corner.
    lets_out: tuple[UnitType, ...] = ()  #: Who can leave with the gate lifted and the plugs aside.
    walled_in: bool = False  #: Whether a tank, dragoon or lurker could leave before, and no longer can.
    opened_by: tuple[int, ...] = ()  #: The buildings whose loss or lifting alone lets `against` in.
    gaps: tuple[Gap, ...] = ()  #: Every contact of a building in the wall, and every opening.
    spawns: tuple[Spawn, ...] = ()  #: One for each type of unit that each building trains.
    #: Of the buildings. A sunken's includes its creep colony.
    cost: Cost = Cost()  # noqa: RUF009
    requires: tuple[UnitType, ...] = ()  #: The prerequisites that are not among `buildings`.
    #: It holds without every other neutral. A blocked door is listed whole.
    relies_on: tuple[Neutral, ...] = ()
    holds_with_gas: bool = True  #: Whether it holds once the race's gas building replaces every geyser.
    caveats: tuple[Notice, ...] = ()  #: When it fails, and what troubles it gives its owner.
    faults: tuple[Fault, ...] = ()  #: The buildings that the game would refuse.
    leak: Leak | None = None  #: Where an "open" wall lets `against` in.
    alternatives: tuple[Wall, ...] = ()  #: The further walls that were asked for.
    #: With the status "none": a proved wall that has less slack, does not last, needs more plugs or stops
    #: only larger units.
    closest: Wall | None = None
    vs: Race | None = None  #: The enemy's race, if one was named.
    style: Style | None = None  #: Whether it takes a plug before a later building ("opening") or after.
    #: The exits that a "partial" wall leaves open. `stops`, `passes`, `hops` and `walled_in` take them as
    #: open, and the other fields as shut.
    open_chokes: tuple[int, ...] = ()
    assumed_gone: tuple[Neutral, ...] = ()  #: The neutrals that are taken to have been removed.
    lifted: tuple[int, ...] = ()  #: The buildings that a checked plan has in the air.
    openings: tuple[Opening, ...] = ()  #: What has to be closed with the plugs aside, widest first.
    stages: tuple[Stage, ...] = ()  #: One for each building; none if some building cannot be placed.
    upgrade: Upgrade | None = None  #: Later buildings that free a plug, if there are any.
    #: Waypoints from inside to outside for a tank, dragoon or lurker, or else a worker. Queue them as moves.
    way_out_px: tuple[Pixel, ...] = ()
    inside_tiles: tuple[tuple[int, int, int], ...] = ()  #: The tiles behind it, as runs of x, y and length.
    #: The depot of the outermost base that it is meant for, whatever its status.
    base_tile: Tile | None = None
    #: The plugs to add once the protected bases are mined out. Empty for most walls; None if none would do.
    plugs_once_mined_out: tuple[Unit, ...] | None = ()

    def as_plan(self) -> WallPlan:
        """The wall as `Map.check` takes it, to be changed with `dataclasses.replace` and judged again."""
        where = self.race, self.at, self.chokes, self.open_chokes
        asked = self.lifted, self.vs, self.style, self.base_tile if self.at in ("base", "choke") else None
        gone = tuple(neutral.id for neutral in self.assumed_gone)
        return WallPlan(self.start_tile, self.buildings, self.against, self.plugs, *where, *asked, gone)
