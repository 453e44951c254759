"""A tileset's two tables, which say what each tile id means."""

import hashlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mapkit.errors import MapError

#: In the order of a scenario's tileset number.
TILESETS = ("badlands", "platform", "install", "ashworld", "jungle", "desert", "ice", "twilight")

_GROUP_BYTES = 52
_MEGATILE_BYTES = 32
_MAX_GROUPS = 2048
_EXPORT_BLOCK = 1025


@dataclass(frozen=True, eq=False)
class TileTables:
    """`flags` has one entry per tile group, `megatiles` 16 per group, and `cells` 4x4 per megatile.

    `digest` covers just what is used, so that copies with and without padding agree.
    """

    flags: NDArray[np.uint16]
    megatiles: NDArray[np.uint16]
    cells: NDArray[np.uint16]
    digest: str

    def look_up(
        self, tile_ids: NDArray[np.uint16]
    ) -> tuple[NDArray[np.uint16], NDArray[np.uint16], NDArray[np.bool_]]:
        """Each tile's flags and megatile, and whether the tile is unknown.

        A tile beyond the tables is read as tile 0, as in the game, and is unknown. So is a tile of any other
        group with no content: Remastered has put new tiles into such groups.
        """
        groups = tile_ids >> 4 & 0x7FF
        beyond = groups >= len(self.flags)
        groups = np.where(beyond, 0, groups)
        megatiles = self.megatiles[groups, np.where(beyond, 0, tile_ids & 15)]
        # A group with flags but no megatiles is not blank: the space platform tileset uses those for space.
        is_blank = (self.flags == 0) & ~self.megatiles.any(axis=1)
        return self.flags[groups], megatiles, beyond | ((groups != 0) & is_blank[groups])


def file_names(tileset: str) -> tuple[str, str]:
    """The table of tile groups, and the table of their walk cells."""
    return f"{tileset}.cv5", f"{tileset}.vf4"


def member_name(file_name: str) -> str:
    """The name inside an archive of a tileset's file, or of a sprite, whose name has its folders."""
    return file_name.replace("/", "\\") if "/" in file_name else f"tileset\\{file_name}"


def read_tile_tables(cv5: bytes, vf4: bytes) -> TileTables:
    group_bytes = _unpadded_length(cv5)
    is_whole = len(vf4) % _MEGATILE_BYTES == 0 or len(vf4) % _EXPORT_BLOCK == 0
    if not group_bytes or group_bytes % _GROUP_BYTES or not is_whole:
        raise MapError("bad_tilesets", "the tile tables are cut short, or are not tile tables")
    groups = np.frombuffer(cv5, "<u2", group_bytes // 2).reshape(-1, _GROUP_BYTES // 2)[:_MAX_GROUPS]
    flags, megatiles = groups[:, 1], groups[:, 10:]
    used = int(megatiles.max()) + 1
    if used * _MEGATILE_BYTES > len(vf4):
        raise MapError("bad_tilesets", "the .vf4 tile table is cut short, or does not belong to the .cv5")
    cells = np.frombuffer(vf4, "<u2", used * 16).reshape(used, 4, 4)
    digest = hashlib.sha256(flags.tobytes() + megatiles.tobytes() + cells.tobytes()).hexdigest()[:12]
    return TileTables(flags, megatiles, cells, digest)


def _unpadded_length(cv5: bytes) -> int:
    """Some exports write whole blocks, so the last one ends in what was left of the block before it.

    Those leftovers would read as tile groups that the game does not have.
    """
    end = len(cv5)
    if end % _EXPORT_BLOCK or end < 2 * _EXPORT_BLOCK:
        return end
    while end > len(cv5) - _EXPORT_BLOCK + 1 and cv5[end - 1] == cv5[end - 1 - _EXPORT_BLOCK]:
        end -= 1
    return min(-(-end // _GROUP_BYTES) * _GROUP_BYTES, len(cv5))
