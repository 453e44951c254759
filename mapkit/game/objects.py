"""Things that stand on the map."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from mapkit.game.geometry import TILE_PX, Box, Pixel, Tile
from mapkit.game.units import UnitType

Role = Literal["wall", "support", "defense", "production", "supply", "tech"]
NEUTRAL_PLAYER = 11


class StartMarker(NamedTuple):
    """The start location of a slot that a player can be dealt. `tile` is its first resource depot's.

    `force` is the slot's team in the scenario, and `random_start` whether that team's starts are shuffled.
    A snapshot gives only the tile.
    """

    tile: Tile
    slot: int | None = None
    force: int = 0
    random_start: bool = False


@dataclass(frozen=True)
class Neutral:
    """A resource, building or unit that a melee game starts with. Critters wander and are left out."""

    id: int
    type: UnitType
    px: Pixel
    amount: int = 0  #: What a resource holds; 0 for anything else.
    temporary: bool = False  #: Whether it vanishes within the first minute.
    disabled: bool = False  #: What a disabled unit does in the game is unknown.
    hit_points_percent: int = 100
    burrowed: bool = False
    lifted: bool = False
    invincible: bool = False
    owner: int = NEUTRAL_PLAYER  #: A player's slot, from 0. Only resources can have another owner.

    @cached_property
    def box(self) -> Box:
        return self.type.box_at(self.px)

    @property
    def tile(self) -> Tile:
        """The top-left tile as BWAPI reports it."""
        width, height = self.type.bwapi_size_tiles
        half = TILE_PX // 2
        return Tile(abs(self.px.x - half * width) // TILE_PX, abs(self.px.y - half * height) // TILE_PX)

    @cached_property
    def footprint(self) -> Box:
        """The tiles that a building or resource occupies. Off the grid, its box sticks out of them."""
        width, height = self.type.size_tiles
        return self.type.footprint_at(Tile(self.px.tile.x - width // 2, self.px.tile.y - height // 2))

    @cached_property
    def blocks(self) -> bool:
        """Whether it can be counted on to stand in a ground unit's way."""
        return self.type.collides and not (self.temporary or self.disabled or self.burrowed or self.lifted)

    @property
    def occupies_tiles(self) -> bool:
        """Whether it is a resource or a building that stands on the ground."""
        return self.type.is_building and not self.lifted

    @property
    def covers_tiles(self) -> bool:
        """Whether BWAPI refuses to build on any tile that its box touches."""
        return self.occupies_tiles or self.type.name in ("Spell_Dark_Swarm", "Spell_Disruption_Web")

    @property
    def removable(self) -> bool:
        """Whether it can be mined out or destroyed. A gas building cannot, since it leaves its geyser."""
        return self.type.is_mineral or not (
            self.invincible or self.type.invincible or self.type.is_gas_building
        )

    @property
    def hit_points(self) -> int:
        """What it starts the game with, not counting shields. A map can place a unit already damaged."""
        return max(self.type.hit_points * self.hit_points_percent // 100, 1)


@dataclass(frozen=True)
class Building:
    """A player's building, planned or standing."""

    type: UnitType
    tile: Tile
    role: Role = "wall"  #: What it is there for.

    @cached_property
    def px(self) -> Pixel:
        return self.type.center_at(self.tile)

    @cached_property
    def box(self) -> Box:
        return self.type.box_at(self.px)

    @cached_property
    def footprint(self) -> Box:
        return self.type.footprint_at(self.tile)


@dataclass(frozen=True, slots=True)
class Unit:
    """A unit standing at a pixel: a plug in a wall, or an enemy."""

    type: UnitType
    px: Pixel

    @property
    def box(self) -> Box:
        return self.type.box_at(self.px)


@dataclass(frozen=True, slots=True)
class Enemy(Unit):
    """A unit for `Map.threat`. With `range_upgrade`, it has its type's range upgrade, if there is one."""

    range_upgrade: bool = False
