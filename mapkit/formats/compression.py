"""The two compression methods of archives and replays: PKWARE's implode, and zlib.

An imploded stream has two header bytes and then tokens, read from the low bit of each byte. A token is a
literal byte, or a length and a distance for a copy of earlier output. The length 519 ends the stream.
"""

import zlib
from collections.abc import Iterable
from functools import cache

import numpy as np

from mapkit.formats.limits import damaged

_LENGTH_BITS = (2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 7, 7)
_LENGTH_BASES = (3, 2, 4, 5, 6, 7, 8, 9, 10, 12, 16, 24, 40, 72, 136, 264)
_LENGTH_EXTRA_BITS = (0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8)
_DISTANCE_BITS = (2,) + (4,) * 2 + (5,) * 4 + (6,) * 15 + (7,) * 26 + (8,) * 16
_LITERAL_BITS = (
    "bcccccccc87cc7ccccccccccccdccccc4a8caca87789767876777787788cb79b"
    "c676657886b967667b66679899b8b9c8c566656665b756556a55558788abbccc"
    "ddddddddddddddddddddddddddddddddddddddddddddddddcccccccccccccccc"
    "ccccccccccccccccccccccccccccccccdcdddcdddcddddcdddcccddddddddddd"
)
_END_LENGTH = 519


def _prefix_table(code_bits: Iterable[int]) -> list[tuple[int, int]]:
    """(symbol, bits used) for every value that the longest code's worth of input can have."""
    ordered = sorted((bits, symbol) for symbol, bits in enumerate(code_bits))
    longest = ordered[-1][0]
    table = [(0, 0)] * (1 << longest)
    code = 0  # Canonical, and padded on the right to the longest length.
    for bits, symbol in ordered:
        stored = int(f"{code:0{longest}b}"[:bits][::-1], 2) ^ ((1 << bits) - 1)
        table[stored :: 1 << bits] = [(symbol, bits)] * (1 << (longest - bits))
        code += 1 << (longest - bits)
    return table


_DISTANCES = _prefix_table(_DISTANCE_BITS)
# By the seven bits after a copy's first: the bits used so far, the least length, and the bits that add to it.
_LENGTHS = [(1 + used, _LENGTH_BASES[n], _LENGTH_EXTRA_BITS[n]) for n, used in _prefix_table(_LENGTH_BITS)]


@cache
def _coded_literals() -> list[tuple[int, int]]:
    """Made on first use, since the table is large and map editors do not code their literals."""
    return _prefix_table(int(digit, 16) for digit in _LITERAL_BITS)


def explode(packed: bytes, size: int) -> bytes:
    """Undo PKWARE's implode. The result has `size` bytes, or fewer if the stream ends itself first."""
    if len(packed) < 3 or packed[0] > 1 or not 4 <= packed[1] <= 6:
        raise damaged("compressed data has a bad header")
    literals, ahead = _coded_literals() if packed[0] else None, _bytes_at_each_bit(packed)
    out, at, end = bytearray(), 16, 8 * len(packed)
    while at < end and len(out) < size:
        if (code := ahead[at]) & 1:
            used, length, extra_bits = _LENGTHS[code >> 1]
            at += used
            if extra_bits:
                length += ahead[at] % (1 << extra_bits)
                at += extra_bits
                if length == _END_LENGTH:
                    size = len(out)
                    break
            high, used = _DISTANCES[ahead[at]]
            low_bits = 2 if length == 2 else packed[1]
            distance = (high << low_bits) + ahead[at + used] % (1 << low_bits) + 1
            at += used + low_bits
            if (start := len(out) - distance) < 0:
                raise damaged("compressed data refers to bytes before its start")
            if length <= distance:
                out += out[start : start + length]
            else:  # The copy overlaps its source, which therefore repeats.
                out += (out[start:] * (length // distance + 1))[:length]
        elif literals:
            literal, used = literals[(ahead[at + 1] | ahead[at + 9] << 8) % len(literals)]
            out.append(literal)
            at += 1 + used
        else:
            out.append(ahead[at + 1])
            at += 9
    if at > end or len(out) < size:
        raise damaged("compressed data ends too early")
    return bytes(out[:size])


def _bytes_at_each_bit(packed: bytes) -> bytes:
    """For each bit, the eight bits from there on. Looking them up is faster than shifting them out."""
    padded = np.frombuffer(packed + bytes(5), np.uint8).astype(np.uint16)
    pairs = padded[:-1] | padded[1:] << 8
    return np.stack([(pairs >> shift).astype(np.uint8) for shift in range(8)], axis=1).tobytes()


def inflate(packed: bytes, size: int) -> bytes:
    """Undo zlib, to at most `size` bytes, verifying its checksum."""
    stream = zlib.decompressobj()
    try:
        out = stream.decompress(packed, size + 1)
    except zlib.error:
        raise damaged("compressed data does not unpack") from None
    if not stream.eof or len(out) > size:
        raise damaged("compressed data has the wrong length")
    return out
