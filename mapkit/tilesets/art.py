"""Drawing a map and its units as the game does."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mapkit.errors import MapError
from mapkit.formats import TILESETS, Scenario, TileArt, read_frame
from mapkit.game import TILE_PX, Box, Neutral, Pixel, UnitType
from mapkit.tilesets.sources import Source, listed_files

# The palette entries that stand for the owner's colour, from light to dark. Every owner is drawn blue.
_OWNER_ENTRIES = slice(8, 16)
_OWNER_SHADES = np.outer([1, 0.87, 0.74, 0.61, 0.49, 0.36, 0.23, 0.1], (40, 110, 255))
# A mineral field shows its next frame below each of these amounts.
_MINERAL_STEPS = (750, 500, 250)
# Goliaths and tanks, whose turret is a sprite of the type that follows theirs.
_WITH_TURRET = (3, 5, 17, 23, 25, 30)
_SPRITE_REACH_PX = 256


@cache
def _file_by_id(column: str) -> dict[int, str]:
    return {
        int(number): file.name for file in listed_files("art") for number in getattr(file, column).split()
    }


class Art:
    """Draws one map at 32 pixels a tile. `lacking` names the sprites so far found missing or damaged."""

    def __init__(
        self, scenario: Scenario, tiles: TileArt, megatiles: NDArray[np.uint16], source: Source
    ) -> None:
        self._tiles, self._megatiles, self._source = tiles, megatiles, source
        self._doodads, self._tileset = scenario.doodads, scenario.tileset
        self._sprites: dict[tuple[str, int], Image.Image | None] = {}
        self.lacking: set[str] = set()

    def digest(self) -> str:
        """Changes when the terrain's art does."""
        return hashlib.sha256(b"".join(array.tobytes() for array in vars(self._tiles).values())).hexdigest()

    def terrain(self, window: Box) -> Image.Image:
        """The bare terrain in `window`, which must lie on the map."""
        image = Image.fromarray(self._tiles.pixels(self._megatiles[window.cells(TILE_PX)]))
        image.putpalette(self._tiles.palette.tobytes())
        left, top = window.left % TILE_PX, window.top % TILE_PX
        right, bottom = left + window.right - window.left + 1, top + window.bottom - window.top + 1
        return image.crop((left, top, right, bottom)).convert("RGB")

    def picture(self, window: Box, neutrals: Iterable[Neutral]) -> Image.Image:
        """The terrain in `window`, with its doodads and those of `neutrals` that have a sprite."""
        image = self.terrain(window)
        for px, sprite in sorted(self._standing(window, neutrals), key=lambda each: each[0].y):
            corner = (px.x - sprite.width // 2 - window.left, px.y - sprite.height // 2 - window.top)
            image.paste(sprite, corner, sprite)
        return image

    def sprite(self, kind: UnitType, amount: int = 1500) -> Image.Image | None:
        """A unit or building as RGBA, to be centred on its position. `amount` is a mineral field's."""
        if kind.name.startswith("Spell_"):
            return None  # The game blends these with the ground, by tables that mapkit does not have.
        if kind.is_geyser:
            frame = TILESETS.index(self._tileset)
        else:
            frame = sum(amount < step for step in _MINERAL_STEPS) if kind.is_mineral else 0
        files = _file_by_id("unit_types")
        body = self._frame(files.get(kind.id), frame)
        turret = self._frame(files[kind.id + 1], 0) if kind.id in _WITH_TURRET else None
        if body and turret:
            body = body.copy()
            body.paste(turret, ((body.width - turret.width) // 2, (body.height - turret.height) // 2), turret)
        return body

    def _standing(self, window: Box, neutrals: Iterable[Neutral]) -> Iterator[tuple[Pixel, Image.Image]]:
        near = window.grown(_SPRITE_REACH_PX)
        for number, px in self._doodads:
            if near.contains(px) and (sprite := self._frame(_file_by_id("sprites").get(number), 0)):
                yield px, sprite
        for neutral in neutrals:
            if near.contains(neutral.px) and (sprite := self.sprite(neutral.type, neutral.amount)):
                yield neutral.px, sprite

    def _frame(self, name: str | None, frame: int) -> Image.Image | None:
        if name is None:
            return None
        if (name, frame) not in self._sprites:
            self._sprites[name, frame] = None
            with suppress(MapError):
                indices = read_frame(self._source.sprites([name]).get(name, b""), frame)
                # The added last entry is transparent, for the index -1.
                colors = np.zeros((257, 4), np.uint8)
                colors[:256, :3], colors[:256, 3] = self._tiles.palette, 255
                colors[_OWNER_ENTRIES, :3] = _OWNER_SHADES
                self._sprites[name, frame] = Image.fromarray(colors[indices])
        if self._sprites[name, frame] is None:
            self.lacking.add(name)
        return self._sprites[name, frame]
