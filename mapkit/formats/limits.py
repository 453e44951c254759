"""How much the readers accept. Each limit lies well above anything real and is checked before allocating."""

from mapkit.errors import MapError

MIB = 1 << 20

FILE_BYTES = 128 * MIB
SCENARIO_BYTES = 64 * MIB
#: Decrypting and decompressing are the slow steps, so this limit bounds the time that reading a file takes.
PACKED_BYTES = 4 * MIB
TABLE_ENTRIES = 1 << 18
SECTIONS = 200_000
OBJECT_RECORDS = 200_000
NEUTRALS = 5_000
SIDE_TILES = 256
TILE_TABLE_BYTES = 2 * MIB
#: A tile table or a file of art, outside a map.
GAME_FILE_BYTES = 16 * MIB
#: Longer names and descriptions are cut, not refused.
TEXT_BYTES = 4096


def check(count: int, limit: int, what: str) -> None:
    """Refuse a `count` of `what` that is past its limit."""
    if count > limit:
        raise MapError("too_large", f"too large: {count:,} {what}, where the limit is {limit:,}")


def cut_short(what: str) -> MapError:
    return MapError("truncated", f"the file is cut short or damaged: {what}")


def damaged(what: str) -> MapError:
    return MapError("damaged", f"the file is damaged: {what}")
