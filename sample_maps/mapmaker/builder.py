"""Paint ground, place objects, and get the bytes of a map file."""

import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Self

import numpy as np

from mapkit.game.units import unit_type
from mapmaker.art import art_for
from mapmaker.ground import LOW, Ground, make_tiles
from mapmaker.mpq import SCENARIO, Compression, write_mpq
from mapmaker.scenario import NEUTRAL_PLAYER, START_LOCATION, TILESETS, Placed, section, strings
from mapmaker.shapes import Mask, Point, Sheet

Side = Literal["left", "right", "top", "bottom"]

# Top-left tiles relative to the depot's, from the middle of the line outwards, as close as the game allows.
_LEFT_LINE = ((-5, 1), (-6, 0), (-6, 2), (-5, -1), (-5, 3), (-6, -2), (-6, 4), (-5, -3), (-5, 5))
_TOP_LINE = ((1, -4), (-1, -5), (3, -5), (-2, -4), (4, -4), (-4, -5), (6, -5), (-5, -3), (7, -3))
_MINERALS = {
    "left": _LEFT_LINE,
    "right": tuple((2 - x, y) for x, y in _LEFT_LINE),
    "top": _TOP_LINE,
    "bottom": tuple((x, 2 - y) for x, y in _TOP_LINE),
}
_GEYSERS = {"left": (-7, 0), "right": (7, 0), "top": (0, -5), "bottom": (0, 6)}


class MapBuilder:
    """A map under construction. Positions are top-left tiles unless said otherwise, and calls chain.

    The game makes the last row of tiles unwalkable whatever is painted there.
    """

    def __init__(
        self,
        width: int = 64,
        height: int = 64,
        *,
        name: str = "Test map",
        description: str = "",
        tileset: str = "badlands",
        ground: Ground = LOW,
        art: bool = False,
    ) -> None:
        self.width, self.height = width, height
        self.name, self.description, self.tileset = name, description, tileset
        #: Whether made-up art goes into the archive with the tile tables.
        self.art = art
        self.cells = np.full((4 * height, 4 * width), ground.bits, np.uint8)
        self.placed: list[Placed] = []
        self.start_tiles: list[tuple[int, int]] = []
        self.base_tiles: list[tuple[int, int]] = []
        #: The `OWNR` byte of each slot.
        self.slots = [0] * NEUTRAL_PLAYER + [7]
        #: The force of each slot, and the forces whose starts are shuffled.
        self.forces = [0] * 8
        self.random_start_forces: set[int] = set()

    def fill(self, ground: Ground, x: int, y: int, width: int, height: int) -> Self:
        """Paint a rectangle of tiles."""
        return self.fill_walk(ground, 4 * x, 4 * y, 4 * width, 4 * height)

    def fill_walk(self, ground: Ground, x: int, y: int, width: int, height: int) -> Self:
        """Paint a rectangle of 8 px walk cells. A tile is buildable only if all its cells are."""
        self.cells[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)] = ground.bits
        return self

    def polygon(self, ground: Ground, points: Sequence[Point]) -> Self:
        """Paint the walk cells inside a polygon whose corners are given in tiles."""
        return self.paint(ground, Sheet.flat(self.width, self.height).polygon(points))

    def paint(self, ground: Ground, mask: Mask) -> Self:
        """Paint where a `[y, x]` mask, of tiles or of walk cells, is true."""
        mask = np.asarray(mask, bool)
        if mask.shape == (self.height, self.width):
            mask = mask.repeat(4, axis=0).repeat(4, axis=1)
        self.cells[mask] = ground.bits
        return self

    def neutral(
        self,
        kind: str,
        tile: tuple[int, int] | None = None,
        *,
        px: tuple[int, int] | None = None,
        amount: int | None = None,
        owner: int = NEUTRAL_PLAYER,
        sprite: bool = False,
        hallucinated: bool = False,
        disabled: bool = False,
        hit_points_percent: int | None = None,
        states: int = 0,
    ) -> Self:
        """Place any type on a `tile` or with its centre at `px`.

        It is a `UNIT` record, or a `THG2` one if `sprite` or `disabled`.
        """
        found = unit_type(kind)
        if px is None:
            if tile is None:
                raise ValueError(f"{kind} needs a tile or px")
            width, height = found.bwapi_size_tiles
            px = (32 * tile[0] + 16 * width, 32 * tile[1] + 16 * height)
        sprite = sprite or disabled
        if sprite and (hallucinated or amount):
            raise ValueError("a THG2 record holds neither an amount nor a hallucination")
        self.placed.append(
            Placed(found.id, *px, owner, amount, sprite, hallucinated, disabled, hit_points_percent, states)
        )
        return self

    def mineral(self, x: int, y: int, amount: int = 1500, *, hallucinated: bool = False) -> Self:
        return self.neutral("Resource_Mineral_Field", (x, y), amount=amount, hallucinated=hallucinated)

    def geyser(self, x: int, y: int, amount: int = 5000) -> Self:
        return self.neutral("Resource_Vespene_Geyser", (x, y), amount=amount)

    def start(
        self, x: int, y: int, *, slot: int | None = None, playable: bool = True, force: int = 0
    ) -> Self:
        """Mark where a first depot stands, by default for the next slot."""
        slot = len(self.start_tiles) if slot is None else slot
        if slot >= 8:
            raise ValueError("a map has at most 8 starts")
        self.slots[slot] = 6 if playable else 0
        self.forces[slot] = force
        self.start_tiles.append((x, y))
        self.placed.append(Placed(START_LOCATION, 32 * x + 64, 32 * y + 48, slot))
        return self

    def base(
        self,
        x: int,
        y: int,
        facing: Side = "left",
        *,
        minerals: int = 8,
        gas: Side | bool = True,
        start: bool = False,
        force: int = 0,
        amount: int = 1500,
    ) -> Self:
        """Resources for a depot at (x, y): up to 9 minerals on the side it is `facing`, and a geyser.

        The geyser goes on the side that `gas` names; by default on top, or left of a horizontal line.
        Everything lies within x - 7 .. x + 10 and y - 5 .. y + 7.
        """
        if minerals > len(_LEFT_LINE):
            raise ValueError(f"a standard base has at most {len(_LEFT_LINE)} minerals")
        for dx, dy in _MINERALS[facing][:minerals]:
            self.mineral(x + dx, y + dy, amount)
        if gas:
            usual = "top" if facing in ("left", "right") else "left"
            dx, dy = _GEYSERS[usual if gas is True else gas]
            self.geyser(x + dx, y + dy)
        self.base_tiles.append((x, y))
        return self.start(x, y, force=force) if start else self

    def tables(self) -> dict[str, bytes]:
        """The tile tables by file name, such as `badlands.cv5`. They fit this map only."""
        tiling = make_tiles(self.cells)
        return {f"{self.tileset}.cv5": tiling.cv5, f"{self.tileset}.vf4": tiling.vf4}

    def chk(self, *, version: int = 205) -> bytes:
        """The bare scenario. Version 59 is the original game's (.scm) and 205 Brood War's (.scx)."""
        sections = {
            "VER": struct.pack("<H", version),
            "OWNR": bytes(self.slots),
            "ERA": struct.pack("<H", TILESETS.index(self.tileset)),
            "DIM": struct.pack("<2H", self.width, self.height),
            "MTXM": make_tiles(self.cells).tile_ids.astype("<u2").tobytes(),
            "UNIT": b"".join(item.record() for item in self.placed if not item.sprite),
            "THG2": b"".join(item.record() for item in self.placed if item.sprite),
            "STR": strings(self.name.encode(), self.description.encode()),
            "SPRP": struct.pack("<2H", 1, 2),
        }
        if any(self.forces) or self.random_start_forces:
            flags = [force in self.random_start_forces for force in range(4)]
            sections["FORC"] = struct.pack("<8B8x4B", *self.forces, *flags)
        return b"".join(section(tag, data) for tag, data in sections.items())

    def archive(
        self, *, tables: bool = True, compression: Compression = "implode", version: int = 205
    ) -> bytes:
        """The map file, with its tile tables inside unless `tables` is false."""
        members = {SCENARIO: self.chk(version=version)}
        if tables:
            members |= {f"tileset\\{name}": data for name, data in self.tables().items()}
        if tables and self.art:
            members |= art_for(self.tileset, *self.tables().values())
        return write_mpq(members, compression=compression)

    def save(self, path: str | Path, *, tables: bool = True) -> Path:
        """Write a .scx or .scm archive, or a bare .chk, going by the extension."""
        path = Path(path)
        version = 59 if path.suffix == ".scm" else 205
        bare = path.suffix == ".chk"
        path.write_bytes(self.chk() if bare else self.archive(tables=tables, version=version))
        return path
