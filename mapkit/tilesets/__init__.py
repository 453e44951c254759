"""Finding, importing and downloading the tile tables and the art, which are Blizzard's and cannot ship.

Read `search` first: it lists the places to look in, and reports what each tileset would get. `sources` reads
the files of one such place. `map_art` picks the art for a map, and `art` draws with it. `store` keeps the
user's own copy, and `download` fills that from a public one. The names in `__init__.pyi` load on first use,
because Pillow and urllib are slow to import.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
