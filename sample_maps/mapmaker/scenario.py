"""The records and sections of a scenario (CHK)."""

import struct
from typing import NamedTuple

#: In `ERA ` order, under the names of their table files.
TILESETS = ("badlands", "platform", "install", "ashworld", "jungle", "desert", "ice", "twilight")
NEUTRAL_PLAYER = 11
START_LOCATION = 214
BURROWED, LIFTED, INVINCIBLE = 0x02, 0x04, 0x10


class Placed(NamedTuple):
    """One `UNIT` record, or a `THG2` one if `sprite`. `x` and `y` are the centre in pixels."""

    type_id: int
    x: int
    y: int
    owner: int = NEUTRAL_PLAYER
    amount: int | None = None
    sprite: bool = False
    hallucinated: bool = False
    disabled: bool = False
    hit_points_percent: int | None = None
    states: int = 0

    def record(self) -> bytes:
        if self.sprite:
            return struct.pack("<3HBxH", self.type_id, self.x, self.y, self.owner, 0x8000 * self.disabled)
        state = self.states | 0x08 * self.hallucinated
        fields = 0x01 | 0x02 * (self.hit_points_percent is not None) | 0x10 * (self.amount is not None)
        values = (self.owner, self.hit_points_percent or 0, self.amount or 0, state)
        return struct.pack("<4x3H2x2H2B2xI2xH8x", self.x, self.y, self.type_id, state, fields, *values)


def section(tag: str, data: bytes) -> bytes:
    return tag.ljust(4).encode("ascii") + struct.pack("<I", len(data)) + data


def strings(*texts: bytes) -> bytes:
    """The body of a `STR ` section."""
    offsets, body = [], b""
    for text in texts:
        offsets.append(2 * (len(texts) + 1) + len(body))
        body += text + b"\0"
    return struct.pack(f"<{len(texts) + 1}H", len(texts), *offsets) + body
