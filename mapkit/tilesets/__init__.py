"""Finding, importing and downloading the tile tables, which are Blizzard's and cannot ship with mapkit.

Read `search` first: it lists the places to look in, and reports what each tileset would get. `sources` reads
the tables from one such place. `store` keeps the user's own copy, and `download` fills that from a public
one. `download` is imported only when asked for, because urllib is slow to load.
"""

from mapkit.tilesets.search import HOW_TO_GET_TABLES, TilesetStatus, data_folder, find_tables, table_status

__all__ = [
    "HOW_TO_GET_TABLES",
    "TilesetStatus",
    "data_folder",
    "download",
    "find_tables",
    "store",
    "table_status",
]
