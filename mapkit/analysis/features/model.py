"""The kinds of special feature. Each has a `kind` and a `px` to point at; lengths are a walk in pixels."""

from dataclasses import dataclass
from typing import Literal

from mapkit.game import Box, Neutral, Pixel, Tile, UnitType


@dataclass(frozen=True, slots=True)
class Ferry:
    """The shortest flight onto an island from ground that another start can walk on."""

    board_px: Pixel  #: Where a worker boards.
    land_px: Pixel  #: Where it lands.
    length_px: int  #: The length of the flight.


@dataclass(frozen=True, slots=True, kw_only=True)
class IslandBase:
    """A base that no start can walk to."""

    kind: Literal["island_base"] = "island_base"
    px: Pixel
    base: int  #: Its id.
    blocked_by: tuple[Neutral, ...]  #: What stands on its depot site.
    ferry: Ferry | None  #: None if no start has ground to leave from.


@dataclass(frozen=True, slots=True, kw_only=True)
class IslandStart:
    """A start that no other can walk to."""

    kind: Literal["island_start"] = "island_start"
    px: Pixel
    start_tile: Tile
    ferry: Ferry | None  #: None if no other start has ground to leave from.


@dataclass(frozen=True, slots=True, kw_only=True)
class Door:
    """What a back door and an openable path have in common."""

    kind: str
    px: Pixel
    sides_px: tuple[Pixel, Pixel]  #: A place to stand on each side. A back door's outside comes first.
    blocked_by: tuple[Neutral, ...]  #: The whole barrier.
    to_clear: tuple[Neutral, ...]  #: The fewest that must go for a worker to pass, mined if that is enough.
    minerals_to_mine: int  #: What those hold. An empty patch still takes one trip.
    largest_unit: UnitType | None  #: What passes once those are gone.
    length_px: int  #: The walk between the sides once it is open.
    detour_px: int | None  #: That walk now; None if there is no way round.
    saves_px: int | None  #: The most that it takes off a walk between two bases; None with no way round.


@dataclass(frozen=True, slots=True, kw_only=True)
class BackDoor(Door):
    """Neutrals whose removal lets an enemy in behind a start's front."""

    kind: Literal["back_door"] = "back_door"
    start_tile: Tile
    into: Literal["main", "front"]  #: Where it leads.
    rush_px: int  #: The nearest enemy's walk to the depot by this door.


@dataclass(frozen=True, slots=True, kw_only=True)
class OpenablePath(Door):
    """A way that can be mined out or opened by force, and is no back door."""

    kind: Literal["openable_path"] = "openable_path"


@dataclass(frozen=True, slots=True, kw_only=True)
class NarrowEntrance:
    """A choke that a zergling passes and a dragoon does not."""

    kind: Literal["narrow_entrance"] = "narrow_entrance"
    px: Pixel
    choke: int  #: Its id.
    sides_px: tuple[Pixel, Pixel]  #: Where a dragoon can stand on each side.
    largest_unit: UnitType  #: The largest that passes.
    fits: tuple[UnitType, ...]  #: Every ground unit that passes.
    length_px: int  #: A zergling's walk between the sides.
    detour_px: int | None  #: A dragoon's; None if it has no way.


@dataclass(frozen=True, slots=True)
class Walk:
    """One direction of a mineral walk."""

    from_px: Pixel  #: Where the worker starts.
    to_px: Pixel  #: Where it can get to.
    click: Neutral  #: The patch to order it to gather from.


@dataclass(frozen=True, slots=True, kw_only=True)
class MineralWalk:
    """A barrier that workers alone get past."""

    kind: Literal["mineral_walk"] = "mineral_walk"
    px: Pixel
    #: By `gather` a worker slides through units. By `push`, stacked workers shove one over a patch.
    method: Literal["gather", "push"]
    blocked_by: tuple[Neutral, ...]  #: The whole barrier.
    walks: tuple[Walk, ...]  #: One for each direction that works.


@dataclass(frozen=True, slots=True)
class GatePost:
    """One gas building of a gate."""

    building: Neutral  #: The neutral.
    largest_unit: UnitType | None  #: What passes once it alone is destroyed.


@dataclass(frozen=True, slots=True, kw_only=True)
class AssimilatorGate:
    """A way between gas buildings, which shuts for good as they are destroyed and leave geysers."""

    kind: Literal["assimilator_gate"] = "assimilator_gate"
    px: Pixel
    sides_px: tuple[Pixel, Pixel]  #: A place to stand on each side.
    posts: tuple[GatePost, ...]  #: The gas buildings.
    largest_unit: UnitType  #: What passes now.
    largest_unit_destroyed: UnitType | None  #: What passes once all are destroyed.
    shuts_in: tuple[int, ...]  #: The bases on its smaller side once all the map's gates are shut.


@dataclass(frozen=True, slots=True, kw_only=True)
class CliffableNatural:
    """A ledge above a natural. `px` is the drop from which a sieged tank reaches the most patches."""

    kind: Literal["cliffable_natural"] = "cliffable_natural"
    px: Pixel
    start_tile: Tile
    base: int  #: The natural's id.
    minerals: tuple[Neutral, ...]  #: The patches in range.
    geysers: tuple[Neutral, ...]  #: The geysers in range.
    reaches_depot: bool  #: Whether the depot is in range.
    ledge_tiles: int  #: The room for a tank's centre.


@dataclass(frozen=True, slots=True, kw_only=True)
class ExposedMain:
    """Ground in a main that units outside see and hit. `px` is the place that hits the most."""

    kind: Literal["exposed_main"] = "exposed_main"
    px: Pixel
    start_tile: Tile
    range_px: int  #: The range assumed: an upgraded dragoon's.
    tiles: tuple[Tile, ...]  #: The buildable tiles in range.


@dataclass(frozen=True, slots=True, kw_only=True)
class NoNaturalGas:
    """A natural without a geyser."""

    kind: Literal["no_natural_gas"] = "no_natural_gas"
    px: Pixel
    start_tile: Tile
    base: int  #: The natural's id.
    gas_base: int | None  #: The nearest expansion with gas that can be walked to.
    gas_px: int | None  #: The walk to it from the start.


@dataclass(frozen=True, slots=True, kw_only=True)
class BackNatural:
    """A natural that an enemy can walk to only through the main."""

    kind: Literal["back_natural"] = "back_natural"
    px: Pixel
    start_tile: Tile
    base: int  #: The natural's id.
    front: int | None  #: The id of the base that faces the enemy.


@dataclass(frozen=True, slots=True, kw_only=True)
class NeutralSpell:
    """A spell that lasts all game."""

    kind: Literal["neutral_spell"] = "neutral_spell"
    px: Pixel
    spell: Literal["cloaking_field", "dark_swarm", "disruption_web"]  #: Which it is.
    source: Neutral  #: The spell itself, or an arbiter.
    box_px: Box  #: The ground that it covers.
    cloaks: tuple[Neutral, ...]  #: The neutrals that an arbiter hides.


Measure = Literal[
    "minerals", "gas", "buildable_tiles", "natural_px", "enemy_px", "main_chokes", "front_chokes", "front_px"
]


@dataclass(frozen=True, slots=True)
class Difference:
    """A measure on which the starts differ."""

    measure: Measure  #: Resources are those of the main and the natural, and chokes are counted.
    values: tuple[int | None, ...]  #: One for each start; None where there is no way.


@dataclass(frozen=True, slots=True, kw_only=True)
class AsymmetricStarts:
    """Starts that are not given the same. `px` is the depot of the one that is furthest from the rest."""

    kind: Literal["asymmetric_starts"] = "asymmetric_starts"
    px: Pixel
    start_tile: Tile
    differences: tuple[Difference, ...]  #: The measures that differ.


Feature = (
    IslandBase
    | IslandStart
    | BackDoor
    | OpenablePath
    | NarrowEntrance
    | MineralWalk
    | AssimilatorGate
    | CliffableNatural
    | ExposedMain
    | NoNaturalGas
    | BackNatural
    | NeutralSpell
    | AsymmetricStarts
)
