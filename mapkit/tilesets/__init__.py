"""Finding, importing and downloading the tile tables, which are Blizzard's and cannot ship with mapkit."""

from mapkit.tilesets.search import HOW_TO_GET_TABLES, find_tables

__all__ = ["HOW_TO_GET_TABLES", "find_tables"]
