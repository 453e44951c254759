"""Finding, importing and downloading the tile tables and the art, which are Blizzard's and cannot ship.

Read `search` first: it lists the places to look in, and reports what each tileset would get. `sources` reads
the files of one such place. `map_art` picks the art for a map, and `art` draws with it. `store` keeps the
user's own copy, and `download` fills that from a public one. The last three are imported only when asked for,
because Pillow and urllib are slow to load.
"""

from mapkit.tilesets.map_art import ArtSearch
from mapkit.tilesets.search import (
    HOW_TO_GET_TABLES,
    TilesetStatus,
    data_folder,
    find_tables,
    table_status,
)

__all__ = [
    "HOW_TO_GET_TABLES",
    "ArtSearch",
    "TilesetStatus",
    "art",
    "data_folder",
    "download",
    "find_tables",
    "store",
    "table_status",
]
