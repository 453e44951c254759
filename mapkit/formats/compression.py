"""The two compression methods of archives and replays: PKWARE's implode, and zlib."""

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


@cache
def _copy_tables() -> tuple[list[tuple[int, int, int, int]], list[tuple[int, int]]]:
    lengths = [
        (_LENGTH_BASES[symbol], bits + 1, (1 << _LENGTH_EXTRA_BITS[symbol]) - 1, _LENGTH_EXTRA_BITS[symbol])
        for symbol, bits in _prefix_table(_LENGTH_BITS)
    ]
    return lengths, _prefix_table(_DISTANCE_BITS)


@cache
def _literal_table(coded: bool) -> list[tuple[int, int]]:
    if coded:
        return _prefix_table(int(digit, 16) for digit in _LITERAL_BITS)
    return [(byte, 8) for byte in range(256)]


def explode(packed: bytes, size: int) -> bytes:
    """Undo PKWARE's implode. The result has at most `size` bytes, fewer if the stream ends itself first."""
    if len(packed) < 3 or packed[0] > 1 or not 4 <= packed[1] <= 6:
        raise damaged("compressed data has a bad header")
    literals = _literal_table(bool(packed[0]))
    literal_mask = len(literals) - 1
    lengths, distances = _copy_tables()
    low_bits = packed[1]
    low_mask = (1 << low_bits) - 1
    # The 64 bits from each byte on. A token has at most 30, so one look-up serves it and nothing is refilled.
    windows = np.ndarray(len(packed), "<u8", packed + bytes(8), strides=1).astype(np.uint64).data
    out = bytearray()
    append = out.append
    at, end, done = 16, 8 * len(packed), 0
    while at < end and done < size:
        bits = windows[at >> 3] >> (at & 7)
        if not bits & 1:
            byte, used = literals[bits >> 1 & literal_mask]
            append(byte)
            at += used + 1
            done += 1
            continue
        length, used, extra_mask, extra_bits = lengths[bits >> 1 & 127]
        if extra_bits:
            length += bits >> used & extra_mask
            used += extra_bits
            if length == _END_LENGTH:
                if at + used > end:
                    break
                return bytes(out)
        bits >>= used
        high, high_bits = distances[bits & 255]
        if length == 2:
            start = done - (high << 2 | bits >> high_bits & 3) - 1
            at += used + high_bits + 2
        else:
            start = done - (high << low_bits | bits >> high_bits & low_mask) - 1
            at += used + high_bits + low_bits
        if start < 0:
            raise damaged("compressed data refers to bytes before its start")
        if start + length <= done:
            out += out[start : start + length]
        else:
            out += (out[start:] * (length // (done - start) + 1))[:length]
        done += length
    if at > end or done < size:
        raise damaged("compressed data ends too early")
    return bytes(out[:size])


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
