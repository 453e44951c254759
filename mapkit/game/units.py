"""The game's 228 unit types, under BWAPI's names and ids."""

from __future__ import annotations

import csv
import re
from dataclasses import dataclass, field, replace
from functools import lru_cache
from numbers import Integral
from pathlib import Path
from typing import Literal, NamedTuple

from mapkit.errors import MapError, suggest
from mapkit.game.geometry import TILE_PX, Box, Pixel, Tile

Race = Literal["terran", "protoss", "zerg"]
RACES: tuple[Race, ...] = ("terran", "protoss", "zerg")


class Weapon(NamedTuple):
    """A weapon without upgrades. Ranges run from box to box."""

    damage: int
    hits: int
    cooldown_frames: int
    range_px: int
    min_range_px: int = 0
    splash_px: int = 0


class Cost(NamedTuple):
    minerals: int = 0  #: The price in minerals.
    gas: int = 0  #: The price in gas.


@dataclass(frozen=True, slots=True)
class UnitType:
    """A kind of unit or building. Its box reaches `left`, `up`, `right` and `down` from its centre.

    `size_tiles` is a building's footprint, and 0 by 0 for a unit. `bwapi_size_tiles` is BWAPI's `tileSize()`,
    which units have too. Two types are equal if they have the same id and the same box.
    """

    id: int
    name: str = field(compare=False)
    left: int = field(repr=False)
    up: int = field(repr=False)
    right: int = field(repr=False)
    down: int = field(repr=False)
    size_tiles: tuple[int, int] = field(compare=False, repr=False)
    cost: Cost = field(compare=False, repr=False)
    flies: bool = field(compare=False, repr=False)
    lifts: bool = field(compare=False, repr=False)
    needs_power: bool = field(compare=False, repr=False)
    needs_creep: bool = field(compare=False, repr=False)
    required_ids: tuple[int, ...] = field(compare=False, repr=False)
    sight_px: int = field(compare=False, repr=False)
    seek_px: int = field(compare=False, repr=False)
    speed_px_per_frame: float = field(compare=False, repr=False)
    ground_weapon: Weapon | None = field(compare=False, repr=False)
    air_weapon: Weapon | None = field(compare=False, repr=False)
    bwapi_size_tiles: tuple[int, int] = field(default=(1, 1), compare=False, repr=False)
    hit_points: int = field(default=0, compare=False, repr=False)
    shields: int = field(default=0, compare=False, repr=False)
    invincible: bool = field(default=False, compare=False, repr=False)

    def __hash__(self) -> int:
        # Types are the keys of many caches, and the id alone is quicker to hash than the id and the box.
        return self.id

    @property
    def width(self) -> int:
        return self.left + self.right + 1

    @property
    def height(self) -> int:
        return self.up + self.down + 1

    @property
    def race(self) -> Race | None:
        return next((race for race in RACES if self.name.lower().startswith(race)), None)

    @property
    def short_name(self) -> str:
        """The name without its prefix, such as `supply_depot`."""
        return self.name.partition("_")[2].lower()

    @property
    def requires(self) -> tuple[UnitType, ...]:
        return tuple(UNIT_TYPES[type_id] for type_id in self.required_ids)

    @property
    def is_building(self) -> bool:
        """Whether it has a footprint, as resources do too."""
        return self.size_tiles != (0, 0)

    @property
    def is_mineral(self) -> bool:
        return 176 <= self.id <= 178

    @property
    def is_geyser(self) -> bool:
        return self.id == 188

    @property
    def is_gas_building(self) -> bool:
        return self.id in (110, 149, 157)

    @property
    def is_resource(self) -> bool:
        """Minerals, geysers and the gas buildings on them: what a depot must keep its distance from."""
        return self.is_mineral or self.is_geyser or self.is_gas_building

    @property
    def is_depot(self) -> bool:
        """A building that workers deliver to, not a supply depot."""
        return self.id in (106, 131, 132, 133, 154)

    @property
    def is_addon(self) -> bool:
        return self.id in (107, 108, 115, 117, 118, 120)

    @property
    def is_worker(self) -> bool:
        return self.id in (7, 41, 64)

    @property
    def is_critter(self) -> bool:
        return self.name.startswith("Critter_")

    @property
    def spreads_creep(self) -> bool:
        return self.id in (131, 132, 133, 143, 144, 146)

    @property
    def collides(self) -> bool:
        """Whether ground units surely bump into it. Larvae, spells, markers and pick-ups do not count."""
        passable = self.name.startswith(("Spell_", "Powerup_")) or self.name.endswith(("_Beacon", "_Marker"))
        return not (passable or self.flies or self.id in (35, 204, 214))

    @property
    def hinders_building(self) -> bool:
        """Whether it is a unit that may keep a building from being placed on it, as a pick-up may."""
        return not self.is_building and (self.collides or self.name.startswith("Powerup_"))

    @property
    def hop_px(self) -> float:
        """How far it can jump across the corner between two boxes: 0 for all but the gliding units."""
        return _GLIDE_PX.get(self.id, 0.0)

    def shrunk(self, px: int) -> UnitType:
        """This type with each side of its box moved in by `px`: what it covers even when that far off.

        >>> SCV.width, SCV.shrunk(2).width, SCV.shrunk(2) == SCV, SCV.shrunk(0) == SCV
        (23, 19, False, True)
        """
        return _reaching(self, self.left - px, self.up - px, self.right - px, self.down - px)

    def fits_within(self, other: UnitType) -> bool:
        """Whether its box is no wider and no taller, so that it goes wherever `other` can stand."""
        return self.width <= other.width and self.height <= other.height

    def box_at(self, px: Pixel) -> Box:
        return Box(px.x - self.left, px.y - self.up, px.x + self.right, px.y + self.down)

    def center_at(self, tile: Tile) -> Pixel:
        """The centre of this building when its footprint starts at `tile`."""
        width, height = self.size_tiles
        return Pixel(TILE_PX * tile.x + TILE_PX // 2 * width, TILE_PX * tile.y + TILE_PX // 2 * height)

    def footprint_at(self, tile: Tile) -> Box:
        width, height = self.size_tiles
        left, top = TILE_PX * tile.x, TILE_PX * tile.y
        return Box(left, top, left + TILE_PX * width - 1, top + TILE_PX * height - 1)

    def centers_hitting(self, box: Box) -> Box:
        """The centres at which this unit would overlap `box`."""
        return Box(box.left - self.right, box.top - self.down, box.right + self.left, box.bottom + self.up)


@lru_cache(1024)
def _reaching(kind: UnitType, left: int, up: int, right: int, down: int) -> UnitType:
    return replace(kind, left=left, up=up, right=right, down=down)


def _parse(row: dict[str, str]) -> UnitType:
    def numbers(column: str) -> list[int]:
        return [int(word) for word in row[column].split()]

    left, up, right, down = numbers("box")
    width, height = numbers("tiles")
    traits = row["traits"].split()
    return UnitType(
        id=int(row["id"]),
        name=row["name"],
        left=left,
        up=up,
        right=right,
        down=down,
        size_tiles=(width, height) if "building" in traits else (0, 0),
        cost=Cost(*numbers("cost")),
        flies="flies" in traits,
        lifts="lifts" in traits,
        needs_power="power" in traits,
        needs_creep="creep" in traits,
        required_ids=tuple(numbers("requires")),
        sight_px=int(row["sight_px"]),
        seek_px=int(row["seek_px"]),
        speed_px_per_frame=float(row["speed"]),
        ground_weapon=Weapon(*numbers("ground_weapon")) if row["ground_weapon"] else None,
        air_weapon=Weapon(*numbers("air_weapon")) if row["air_weapon"] else None,
        bwapi_size_tiles=(width, height),
        hit_points=int(row["hit_points"]),
        shields=int(row["shields"]),
        invincible="invincible" in traits,
    )


_TABLE = Path(__file__).with_name("unit_types.csv").read_text(encoding="utf-8")
UNIT_TYPES: tuple[UnitType, ...] = tuple(_parse(row) for row in csv.DictReader(_TABLE.splitlines()))

_NICKNAMES = {
    "tank": 5, "siege_tank": 5, "sieged_tank": 30, "mine": 13, "spider_mine": 13, "ling": 37, "hydra": 38,
    "ultra": 39, "muta": 43, "goon": 66, "dt": 61, "worker": 7, "vessel": 9, "cc": 106, "comsat": 107,
    "depot": 109, "rax": 111, "ebay": 122, "turret": 124, "hatch": 131, "den": 135, "evo": 139,
    "chamber": 139, "pool": 142, "spore": 144, "sunken": 146, "robo": 155, "gate": 160, "cannon": 162,
    "citadel": 163, "core": 164, "archives": 165, "battery": 172, "cyber": 164, "cyber_core": 164,
    "engi": 122, "engi_bay": 122, "fact": 113, "acad": 112, "creep": 143, "hydra_den": 135,
}  # fmt: skip
_SPOKEN = {
    "supply_depot": "depot", "photon_cannon": "cannon", "cybernetics_core": "core", "hydralisk_den": "den",
    "evolution_chamber": "evo", "sunken_colony": "sunken", "spore_colony": "spore",
    "missile_turret": "turret", "siege_tank_tank_mode": "tank", "siege_tank_siege_mode": "sieged tank",
}  # fmt: skip
# Reversed, so that a melee unit keeps its short name when a hero shares it.
_BY_NAME = (
    {kind.short_name: kind for kind in reversed(UNIT_TYPES)}
    | {name: UNIT_TYPES[type_id] for name, type_id in _NICKNAMES.items()}
    | {kind.name.lower(): kind for kind in UNIT_TYPES}
)
_BY_LETTERS = {name.replace("_", ""): kind for name, kind in _BY_NAME.items()}


def unit_type(name: str | int | UnitType) -> UnitType:
    """Look a type up by its number, or by BWAPI's name or a short one, in any letter case or in the plural.

    >>> unit_type("Supply Depot").name, unit_type("lings").width, unit_type(111).name
    ('Terran_Supply_Depot', 16, 'Terran_Barracks')
    """
    if isinstance(name, UnitType):
        return name
    if isinstance(name, str):
        return _by_number(int(name)) if re.fullmatch(r"\s*-?[0-9]{1,9}\s*", name) else _by_name(name)
    if isinstance(name, bool) or not isinstance(name, Integral):
        raise MapError("bad_argument", f"expected a unit type's name or number, not {name!r:.60}")
    return _by_number(int(name))


def _by_number(number: int) -> UnitType:
    if not 0 <= number < len(UNIT_TYPES):
        raise MapError("unknown_type", f"unknown unit type: their numbers are 0 to {len(UNIT_TYPES) - 1}")
    return UNIT_TYPES[number]


def _by_name(name: str) -> UnitType:
    letters = "".join(letter for letter in name.lower() if letter not in "_- \t")
    singulars = letters.removesuffix("s"), letters.removesuffix("es"), re.sub("ies$", "y", letters)
    for spelling in (letters, *singulars):
        if spelling in _BY_LETTERS:
            return _BY_LETTERS[spelling]
    raise MapError("unknown_type", f"unknown unit type {name[:60]!r}; {suggest(name[:60], _BY_NAME)}")


def spoken(kind: UnitType) -> str:
    """A type's name as players say it."""
    return _SPOKEN.get(kind.short_name, kind.short_name.replace("_", " "))


def types(names: str) -> tuple[UnitType, ...]:
    """The types whose names are given with spaces between them."""
    return tuple(map(unit_type, names.split()))


SCV = unit_type("scv")
ZERGLING = unit_type("zergling")
DRAGOON = unit_type("dragoon")
ULTRALISK = unit_type("ultralisk")
COMMAND_CENTER = unit_type("command_center")
PYLON = unit_type("pylon")
GEYSER = unit_type("vespene_geyser")

_WALKER_IDS = (0, 1, 2, 3, 5, 7, 32, 34, 37, 38, 39, 40, 41, 46, 50, 61, 63, 64, 65, 66, 67, 68, 83, 103)
#: Every melee unit that walks, smallest first.
GROUND_UNITS = tuple(sorted((UNIT_TYPES[i] for i in _WALKER_IDS), key=lambda kind: kind.width * kind.height))

# The longest step in one frame, upgrades included, of the units that glide instead of walking.
_GLIDE_PX = {2: 11.3, 7: 5.8, 41: 5.8, 63: 5.8, 64: 5.8, 67: 4.2, 68: 5.8}
