"""The kinds of special feature. Each has a `kind` and a `px` to point at; lengths are a walk in pixels."""

from dataclasses import dataclass
from typing import Literal

from mapkit.game import Box, Neutral, Pixel, Tile, UnitType


@dataclass(frozen=True, slots=True)
class Ferry:
    """The shortest flight that gets a worker across: from `board_px` to `land_px`."""

    board_px: Pixel
    land_px: Pixel
    length_px: int


@dataclass(frozen=True, slots=True, kw_only=True)
class IslandBase:
    """A base that no start can walk to. `ferry` leaves from ground that a start can walk on."""

    kind: Literal["island_base"] = "island_base"
    px: Pixel
    base: int
    blocked_by: tuple[Neutral, ...]
    ferry: Ferry | None


@dataclass(frozen=True, slots=True, kw_only=True)
class IslandStart:
    """A start that no other can walk to. `ferry` leaves from ground that another start can walk on."""

    kind: Literal["island_start"] = "island_start"
    px: Pixel
    start_tile: Tile
    ferry: Ferry | None


@dataclass(frozen=True, slots=True, kw_only=True)
class BackDoor:
    """Neutrals whose removal lets an enemy in behind a start's front. `sides_px` are outside, then inside.

    `rush_px` is the nearest enemy's walk to the depot by this door. The rest is as in an openable path.
    """

    kind: Literal["back_door"] = "back_door"
    px: Pixel
    start_tile: Tile
    into: Literal["main", "front"]
    rush_px: int
    sides_px: tuple[Pixel, Pixel]
    blocked_by: tuple[Neutral, ...]
    to_clear: tuple[Neutral, ...]
    minerals_to_mine: int
    largest_unit: UnitType | None
    length_px: int
    detour_px: int | None
    saves_px: int | None


@dataclass(frozen=True, slots=True, kw_only=True)
class OpenablePath:
    """A way shut by `blocked_by`. Removing `to_clear` lets a worker through, and up to `largest_unit`.

    Between `sides_px` it is then `length_px`, against `detour_px` now; `saves_px` is the most that it takes
    off a walk between two bases. Those two are None if there is no way round.
    """

    kind: Literal["openable_path"] = "openable_path"
    px: Pixel
    sides_px: tuple[Pixel, Pixel]
    blocked_by: tuple[Neutral, ...]
    to_clear: tuple[Neutral, ...]
    minerals_to_mine: int
    largest_unit: UnitType | None
    length_px: int
    detour_px: int | None
    saves_px: int | None


@dataclass(frozen=True, slots=True, kw_only=True)
class NarrowEntrance:
    """A choke that only the units in `fits` pass. A dragoon walks `detour_px` instead, None if it cannot."""

    kind: Literal["narrow_entrance"] = "narrow_entrance"
    px: Pixel
    choke: int
    sides_px: tuple[Pixel, Pixel]
    largest_unit: UnitType
    fits: tuple[UnitType, ...]
    length_px: int
    detour_px: int | None


@dataclass(frozen=True, slots=True)
class Walk:
    """A worker at `from_px` that is ordered to gather from `click` can get to `to_px`."""

    from_px: Pixel
    to_px: Pixel
    click: Neutral


@dataclass(frozen=True, slots=True, kw_only=True)
class MineralWalk:
    """A barrier that workers alone get past, with one of `walks` for each direction that works.

    By `gather`, a worker slides through eggs and other units. By `push`, stacked workers shove one of their
    number over a patch, which takes many tries.
    """

    kind: Literal["mineral_walk"] = "mineral_walk"
    px: Pixel
    method: Literal["gather", "push"]
    blocked_by: tuple[Neutral, ...]
    walks: tuple[Walk, ...]


@dataclass(frozen=True, slots=True)
class GatePost:
    """A gas building of a gate, and the largest unit that passes once it alone is destroyed."""

    building: Neutral
    largest_unit: UnitType | None


@dataclass(frozen=True, slots=True, kw_only=True)
class AssimilatorGate:
    """A way between gas buildings, which shuts for good as they are destroyed and leave geysers.

    `shuts_in` are the bases on its smaller side once every gate on the map is shut.
    """

    kind: Literal["assimilator_gate"] = "assimilator_gate"
    px: Pixel
    sides_px: tuple[Pixel, Pixel]
    posts: tuple[GatePost, ...]
    largest_unit: UnitType
    largest_unit_destroyed: UnitType | None
    shuts_in: tuple[int, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class CliffableNatural:
    """A ledge above a natural. A tank dropped and sieged at `px` reaches `minerals` and `geysers`."""

    kind: Literal["cliffable_natural"] = "cliffable_natural"
    px: Pixel
    start_tile: Tile
    base: int
    minerals: tuple[Neutral, ...]
    geysers: tuple[Neutral, ...]
    reaches_depot: bool
    ledge_tiles: int


@dataclass(frozen=True, slots=True, kw_only=True)
class ExposedMain:
    """Buildable `tiles` of a main that units outside see and hit with `range_px`. `px` hits the most."""

    kind: Literal["exposed_main"] = "exposed_main"
    px: Pixel
    start_tile: Tile
    range_px: int
    tiles: tuple[Tile, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class NoNaturalGas:
    """A natural without a geyser. `gas_base` is the nearest that has one, `gas_px` from the start."""

    kind: Literal["no_natural_gas"] = "no_natural_gas"
    px: Pixel
    start_tile: Tile
    base: int
    gas_base: int | None
    gas_px: int | None


@dataclass(frozen=True, slots=True, kw_only=True)
class BackNatural:
    """A natural that an enemy can walk to only through the main. `front` is the base before the main."""

    kind: Literal["back_natural"] = "back_natural"
    px: Pixel
    start_tile: Tile
    base: int
    front: int | None


@dataclass(frozen=True, slots=True, kw_only=True)
class NeutralSpell:
    """A spell that `source` keeps up over `box_px`. `cloaks` are the neutrals that it hides."""

    kind: Literal["neutral_spell"] = "neutral_spell"
    px: Pixel
    spell: Literal["cloaking_field", "dark_swarm", "disruption_web"]
    source: Neutral
    box_px: Box
    cloaks: tuple[Neutral, ...]


Measure = Literal[
    "minerals", "gas", "buildable_tiles", "natural_px", "enemy_px", "main_chokes", "front_chokes", "front_px"
]


@dataclass(frozen=True, slots=True)
class Difference:
    """A measure on which the starts differ, with its value for each of them; None where there is no way."""

    measure: Measure
    values: tuple[int | None, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class AsymmetricStarts:
    """Starts that are not given the same. `px` is the depot of the one that is furthest from the rest."""

    kind: Literal["asymmetric_starts"] = "asymmetric_starts"
    px: Pixel
    start_tile: Tile
    differences: tuple[Difference, ...]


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
