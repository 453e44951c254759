"""Bytes in, values out: archives, scenarios, replays and tile tables."""

from mapkit.formats import limits
from mapkit.formats.enemies import read_enemies
from mapkit.formats.map_file import MapFile, read_map, read_map_file
from mapkit.formats.mpq import find_archive
from mapkit.formats.tile_tables import TileTables, read_tile_tables
from mapkit.formats.tileset_names import TILESETS, file_names, member_name
from mapkit.formats.user_json import JSON_BYTES
from mapkit.formats.wall_plans import read_wall_plans

__all__ = [
    "JSON_BYTES",
    "TILESETS",
    "MapFile",
    "TileTables",
    "file_names",
    "find_archive",
    "limits",
    "member_name",
    "read_enemies",
    "read_map",
    "read_map_file",
    "read_tile_tables",
    "read_wall_plans",
]
