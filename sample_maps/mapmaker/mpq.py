"""Write MPQ archives, the container of .scm and .scx maps."""

import struct
import zlib
from collections.abc import Mapping
from itertools import accumulate
from typing import Literal

from mapmaker.implode import implode

#: "implode" names the method in each sector, as map editors do; "pkware" flags the whole member.
Compression = Literal["implode", "pkware", "zlib", "stored"]

SCENARIO = "staredit\\scenario.chk"

_U32 = 0xFFFFFFFF
_HEADER_BYTES = 32
_FLAGS = {"implode": 0x200, "zlib": 0x200, "pkware": 0x100, "stored": 0}
_EXISTS, _ENCRYPTED, _ADJUSTED_KEY = 0x80000000, 0x10000, 0x20000
_SLOT, _NAME_A, _NAME_B, _KEY, _CIPHER = range(5)


def _secrets() -> list[list[int]]:
    halves, state = [], 0x100001
    for _ in range(2 * 5 * 256):
        state = (state * 125 + 3) % 0x2AAAAB
        halves.append(state & 0xFFFF)
    words = [high << 16 | low for high, low in zip(halves[::2], halves[1::2], strict=True)]
    return [words[purpose::5] for purpose in range(5)]


_SECRETS = _secrets()


def _hash(name: str, purpose: int) -> int:
    value, carry = 0x7FED7FED, 0xEEEEEEEE
    for letter in name.upper().encode("ascii"):
        value = (_SECRETS[purpose][letter] ^ (value + carry)) & _U32
        carry = (letter + value + carry * 33 + 3) & _U32
    return value


def _encrypt(data: bytes, key: int) -> bytes:
    """Bytes after the last whole word stay in the clear."""
    count = len(data) // 4
    key, carry, words = key & _U32, 0xEEEEEEEE, []
    for word in struct.unpack_from(f"<{count}I", data):
        carry += _SECRETS[_CIPHER][key & 0xFF]
        words.append((word ^ (key + carry)) & _U32)
        key = (((~key << 21) + 0x11111111) | key >> 11) & _U32
        carry = (word + carry * 33 + 3) & _U32
    return struct.pack(f"<{count}I", *words) + data[4 * count :]


def _squeeze(sector: bytes, compression: Compression) -> bytes:
    if compression == "stored":
        return sector
    if compression == "zlib":
        packed = b"\x02" + zlib.compress(sector)
    else:
        packed = b"\x08" * (compression == "implode") + implode(sector)
    return packed if len(packed) < len(sector) else sector


def _member(data: bytes, compression: Compression, sector_bytes: int, key: int | None) -> bytes:
    parts = [_squeeze(data[at : at + sector_bytes], compression) for at in range(0, len(data), sector_bytes)]
    first = 0
    if compression != "stored":
        offsets = list(accumulate(map(len, parts), initial=4 * (len(parts) + 1)))
        parts.insert(0, struct.pack(f"<{len(offsets)}I", *offsets))
        first = -1  # the table of offsets is encrypted as sector -1
    if key is not None:
        parts = [_encrypt(part, key + number) for number, part in enumerate(parts, first)]
    return b"".join(parts)


def write_mpq(
    members: Mapping[str, bytes],
    *,
    compression: Compression = "implode",
    encrypted: bool = True,
    adjusted_key: bool = False,
    sector_shift: int = 3,
) -> bytes:
    """An archive of `members`, whose names use backslashes: header, data, hash table, block table."""
    slot_count = max(16, 1 << (2 * len(members)).bit_length())
    slots: dict[int, bytes] = {}
    body, blocks = bytearray(), bytearray()
    for index, (name, data) in enumerate(members.items()):
        offset, flags, key = _HEADER_BYTES + len(body), _EXISTS | _FLAGS[compression], None
        if encrypted:
            flags |= _ENCRYPTED | _ADJUSTED_KEY * adjusted_key
            key = _hash(name.rpartition("\\")[2], _KEY)
            key = (key + offset) ^ len(data) if adjusted_key else key
        packed = _member(data, compression, 512 << sector_shift, key)
        body += packed
        blocks += struct.pack("<4I", offset, len(packed), len(data), flags)

        slot = _hash(name, _SLOT) % slot_count
        while slot in slots:
            slot = (slot + 1) % slot_count
        slots[slot] = struct.pack("<2I4xI", _hash(name, _NAME_A), _hash(name, _NAME_B), index)

    hashes = b"".join(slots.get(slot, b"\xff" * 16) for slot in range(slot_count))
    hashes_at = _HEADER_BYTES + len(body)
    blocks_at = hashes_at + len(hashes)
    header = struct.pack("<4s2I2H", b"MPQ\x1a", _HEADER_BYTES, blocks_at + len(blocks), 0, sector_shift)
    header += struct.pack("<4I", hashes_at, blocks_at, slot_count, len(members))
    tables = _encrypt(hashes, _hash("(hash table)", _KEY)) + _encrypt(blocks, _hash("(block table)", _KEY))
    return header + body + tables
