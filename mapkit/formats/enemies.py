"""The enemy units that `mapkit threat` is given."""

from mapkit.formats.user_json import Entry, read_document
from mapkit.game import Enemy


def read_enemies(data: bytes, size_tiles: tuple[int, int]) -> tuple[Enemy, ...]:
    """From `{"units": [{"type": ..., "px": ...}]}` or the bare list. A building may give its `tile` instead.

    >>> read_enemies(b'[{"type": "cannon", "tile": [2, 3]}]', (64, 64))[0].px
    Pixel(x=96, y=128)
    """
    document = read_document(data)
    units = document if isinstance(document.value, list) else document["units"]
    return tuple(_enemy(entry, size_tiles) for entry in units.items())


def _enemy(entry: Entry, size_tiles: tuple[int, int]) -> Enemy:
    kind = entry.own_type()
    if kind.is_building and not entry.get("px") and (tile := entry.get("tile")):
        center = Entry(list(kind.center_at(tile.tile(size_tiles))), tile.position)
    else:
        center = entry["px"]
    entry.refuse_misspelt(["range_upgrade"])
    upgrade = entry.get("range_upgrade")
    return Enemy(kind, center.pixel(size_tiles), upgrade is not None and upgrade.flag())
