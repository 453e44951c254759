"""The game's pictures: a tileset's terrain (.vx4, .vr4 and .wpe files) and sprites (.grp files)."""

import struct
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mapkit.formats import limits

#: An array indexed `[y, x]` of indices into a palette, or indexed `[y, x, channel]` of colours.
Pixels = NDArray[np.uint8]

_SKIP, _REPEAT = 0x80, 0x40
_LARGEST_SPRITE_PX = 512


@dataclass(frozen=True, eq=False)
class TileArt:
    """Each megatile is 4x4 `parts`: an index into the 8x8 `minitiles`, times two, plus one if mirrored."""

    parts: NDArray[np.uint32]
    minitiles: Pixels
    palette: Pixels

    def pixels(self, megatiles: NDArray[np.uint16]) -> Pixels:
        """The palette indices of a `[y, x]` grid of megatiles, at 32 pixels each."""
        rows, columns = megatiles.shape
        parts = self.parts[megatiles].transpose(0, 2, 1, 3).reshape(4 * rows, 4 * columns)
        squares: Pixels = self.minitiles[parts >> 1]
        mirrored = parts & 1 == 1
        squares[mirrored] = squares[mirrored][..., ::-1]
        return squares.transpose(0, 2, 1, 3).reshape(32 * rows, 32 * columns)


def read_tile_art(vx4: bytes, vr4: bytes, wpe: bytes, *, extended: bool) -> TileArt:
    """`extended` means Remastered's .vx4ex, whose entries have 32 bits where those of a .vx4 have 16."""
    entry = np.dtype("<u4" if extended else "<u2")
    if not vx4 or len(vx4) % (16 * entry.itemsize) or len(vr4) % 64 or len(wpe) != 4 * 256:
        raise limits.cut_short("its length is not that of terrain art")
    parts = np.frombuffer(vx4, entry).astype(np.uint32).reshape(-1, 4, 4)
    minitiles = np.frombuffer(vr4, np.uint8).reshape(-1, 8, 8)
    if parts.max() >> 1 >= len(minitiles):
        raise limits.cut_short("the .vr4 has fewer pictures than the .vx4 uses")
    return TileArt(parts, minitiles, np.frombuffer(wpe, np.uint8).reshape(256, 4)[:, :3])


def read_frame(grp: bytes, frame: int) -> NDArray[np.int16]:
    """A frame's palette indices, -1 where it is transparent. Its middle lies on the object's position.

    A sprite that has no such frame gives its first.
    """
    try:
        count, full_width, full_height = struct.unpack_from("<3H", grp)
        limits.check(max(full_width, full_height), _LARGEST_SPRITE_PX, "pixels on a side of a sprite")
        left, top, width, height, start = struct.unpack_from("<4BI", grp, 6 + 8 * frame * (frame < count))
        pixels = np.full((full_height, full_width), -1, np.int16)
        for y, offset in enumerate(struct.unpack_from(f"<{height}H", grp, start)):
            pixels[top + y, left : left + width] = _read_row(grp, start + offset, width)
    except (struct.error, IndexError, ValueError):
        raise limits.cut_short("it is not a whole sprite") from None
    if not pixels.size:
        raise limits.damaged("the sprite is empty")
    return pixels


def _read_row(grp: bytes, at: int, width: int) -> list[int]:
    row: list[int] = []
    while len(row) < width:
        code = grp[at]
        if code >= _SKIP:
            run, length = [-1] * (code - _SKIP), 0
        elif code >= _REPEAT:
            run, length = [grp[at + 1]] * (code - _REPEAT), 1
        else:
            run, length = list(grp[at + 1 : at + 1 + code]), code
        if not run:
            raise ValueError("an empty run")
        row += run
        at += 1 + length
    return row[:width]
