"""The name hash and the cipher of MPQ archives."""

import struct
from enum import IntEnum

MASK = 0xFFFFFFFF


class Hash(IntEnum):
    """What a name is hashed for."""

    SLOT = 0
    CHECK_A = 1
    CHECK_B = 2
    KEY = 3


def _make_tables() -> list[list[int]]:
    tables: list[list[int]] = [[] for _ in range(5)]
    state = 0x100001
    for _ in range(256):
        for table in tables:
            high = (state * 125 + 3) % 0x2AAAAB
            state = (high * 125 + 3) % 0x2AAAAB
            table.append((high & 0xFFFF) << 16 | state & 0xFFFF)
    return tables


_TABLES = _make_tables()
# What the low 11 bits of a key add to the next key. Looking it up is faster than working it out.
_KEY_STEPS = [(0x11111111 + (~low << 21)) & MASK for low in range(2048)]


def hash_name(name: str, purpose: Hash) -> int:
    """Letter case does not matter.

    >>> hex(hash_name("(hash table)", Hash.KEY))
    '0xc3af3770'
    """
    value, carry = 0x7FED7FED, 0xEEEEEEEE
    for letter in name.upper().encode("ascii"):
        value = _TABLES[purpose][letter] ^ (value + carry) & MASK
        carry = (letter + value + carry * 33 + 3) & MASK
    return value


def decrypt(data: bytes, key: int) -> bytes:
    """Bytes after the last whole 32-bit word are not encrypted."""
    layout = f"<{len(data) // 4}I"
    table, steps = _TABLES[4], _KEY_STEPS
    key &= MASK
    carry = 0xEEEEEEEE
    words = []
    for word in struct.unpack_from(layout, data):
        carry += table[key & 255]
        word ^= (key + carry) & 0xFFFFFFFF
        words.append(word)
        carry = (word + carry * 33 + 3) & 0xFFFFFFFF
        key = steps[key & 2047] | key >> 11
    return struct.pack(layout, *words) + data[len(data) & ~3 :]
