"""The enemy units that `mapkit threat` is given."""

from mapkit.formats.user_json import Entry, read_document
from mapkit.game import Unit


def read_enemies(data: bytes, size_tiles: tuple[int, int]) -> tuple[Unit, ...]:
    """From `{"units": [{"type": ..., "px": ...}]}` or the bare list. A building may give its `tile` instead.

    >>> read_enemies(b'[{"type": "cannon", "tile": [2, 3]}]', (64, 64))[0].px
    Pixel(x=96, y=128)
    """
    document = read_document(data)
    units = document if isinstance(document.value, list) else document["units"]
    return tuple(_enemy(entry, size_tiles) for entry in units.items())


def _enemy(entry: Entry, size_tiles: tuple[int, int]) -> Unit:
    kind = entry.own_type()
    if kind.is_building and not entry.get("px") and (tile := entry.get("tile")):
        px = kind.center_at(tile.tile(size_tiles))
        return Unit(kind, Entry(list(px), tile.position).pixel(size_tiles))
    return Unit(kind, entry["px"].pixel(size_tiles))
