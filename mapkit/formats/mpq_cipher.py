"""The name hash and the cipher of MPQ archives."""

import struct
from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise

import numpy as np

MASK = 0xFFFFFFFF
_WORDS_PER_STEP = 12
_MOST_PADDED_BYTES = 1 << 24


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


def decrypt_sectors(sectors: Sequence[bytes], first_key: int) -> list[bytes]:
    """`decrypt` for each sector of a file. Their keys count up from `first_key`.

    Each word depends on the one before it, but the sectors are independent, so numpy can take one step in all
    of them at once. A step costs as much as a dozen words in `decrypt`, so few sectors go there instead.
    """
    longest = max(map(len, sectors), default=0) // 4 * 4
    total = sum(map(len, sectors))
    # All are padded to the longest, which must not multiply the memory that they take.
    if total <= _WORDS_PER_STEP * longest or not 0 < longest * len(sectors) <= _MOST_PADDED_BYTES:
        return [decrypt(sector, first_key + number) for number, sector in enumerate(sectors)]
    padded = b"".join(sector[:longest].ljust(longest, b"\0") for sector in sectors)
    words = np.frombuffer(padded, "<u4").reshape(len(sectors), -1).T.copy()
    keys = np.empty((len(words) + 1, len(sectors)), np.uint32)
    keys[0] = (first_key + np.arange(len(sectors), dtype=np.int64)) & MASK
    # Arrays, because numpy converts a plain number anew in every operation.
    down, up, step, factor = (np.full_like(keys[0], value) for value in (11, 21, _KEY_STEPS[0], 33))
    for key, next_key in pairwise(keys):
        np.bitwise_or(step - (key << up), key >> down, next_key)
    # `pad` is the `key + carry` of `decrypt`. What the keys add to it at each step is worked out beforehand.
    from_keys = keys + np.array(_TABLES[4], np.uint32).take(keys & 255)
    pad = from_keys[0] + np.uint32(0xEEEEEEEE)
    for word, addend in zip(words, from_keys[1:] - 33 * keys[:-1] + 3, strict=True):
        word ^= pad
        pad = pad * factor + word + addend
    plain = np.ascontiguousarray(words.T)
    return [
        row.tobytes()[: len(sector) & ~3] + sector[len(sector) & ~3 :]
        for row, sector in zip(plain, sectors, strict=True)
    ]
