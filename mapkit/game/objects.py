"""Things that stand on the map."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from mapkit.game.geometry import TILE_PX, Box, Pixel, Tile
from mapkit.game.units import UnitType

Role = Literal["wall", "support", "defense", "production", "supply", "tech"]


@dataclass(frozen=True)
class Neutral:
    """A resource, building or unit that a melee game starts with. Critters wander and are left out.

    `temporary` ones vanish within the first minute. What a `disabled` one does in the game is unknown.
    """

    id: int
    type: UnitType
    px: Pixel
    amount: int = 0
    temporary: bool = False
    disabled: bool = False

    @cached_property
    def box(self) -> Box:
        return self.type.box_at(self.px)

    @property
    def tile(self) -> Tile:
        """The top-left tile as BWAPI reports it."""
        width, height = self.type.size_tiles if self.type.is_building else (1, 1)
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
        return self.type.collides and not self.temporary and not self.disabled

    @property
    def removable(self) -> bool:
        """Whether it can be mined out or destroyed. A gas building leaves its geyser, and doors stay."""
        return not (self.type.is_geyser or self.type.is_gas_building or self.type.name.endswith("_Door"))


@dataclass(frozen=True, slots=True)
class Building:
    """A player's building, planned or standing."""

    type: UnitType
    tile: Tile
    role: Role = "wall"

    @property
    def px(self) -> Pixel:
        return self.type.center_at(self.tile)

    @property
    def box(self) -> Box:
        return self.type.box_at(self.px)

    @property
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
