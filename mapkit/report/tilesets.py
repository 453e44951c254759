"""What `mapkit tilesets` prints. It is about no map, so it has no header."""

from dataclasses import dataclass
from typing import Literal

from mapkit.errors import Notice
from mapkit.tilesets import TilesetStatus


@dataclass(frozen=True, slots=True)
class Report:
    format: Literal[1]
    mapkit: str
    warnings: list[Notice]  #: What is missing or damaged.
    data_folder: str  #: Where `import` and `download` put the files.
    installed: list[str]  #: The tilesets that this command put there.
    complete: bool  #: Whether every tileset has its tables.
    art_complete: bool  #: Whether every tileset has its art.
    tilesets: list[TilesetStatus]  #: What a map of each tileset would get.
