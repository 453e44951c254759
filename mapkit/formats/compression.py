"""The two compression methods of archives and replays: PKWARE's implode, and zlib.

An imploded stream has two header bytes and then tokens, read from the low bit of each byte. A token is a
literal byte, or a length and a distance for a copy of earlier output. The length 519 ends the stream.
"""

import zlib
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mapkit.formats.limits import damaged

Int32s = NDArray[np.int32]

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


_LENGTHS, _DISTANCES = _prefix_table(_LENGTH_BITS), _prefix_table(_DISTANCE_BITS)


@cache
def _coded_literals() -> list[tuple[int, int]]:
    """Made on first use, since the table is large and map editors do not code their literals."""
    return _prefix_table(int(digit, 16) for digit in _LITERAL_BITS)


class _Tokens(NamedTuple):
    """Per token: the bits that it takes, and the bytes that it gives.

    Those are one `literal` if `distance` is 0, and otherwise a copy from that far back in the output.
    """

    bits: Int32s
    length: Int32s
    distance: Int32s
    literal: NDArray[np.uint8]


def explode_all(streams: Sequence[bytes], sizes: Sequence[int]) -> list[bytes]:
    """Undo PKWARE's implode for many streams. Each gives its size in bytes, or fewer if it ends itself first.

    Only two steps must go token by token: finding where each token starts, and making the copies. numpy does
    the rest for all the tokens of all the streams at once.
    """
    if any(len(stream) < 3 or stream[0] > 1 or not 4 <= stream[1] <= 6 for stream in streams):
        raise damaged("compressed data has a bad header")
    if not streams:
        return []
    packed = b"".join(streams) + bytes(8)
    edges = 8 * np.cumsum([0, *map(len, streams)])
    starts = _token_starts(packed, edges.tolist())
    firsts = starts.searchsorted(edges)

    def per_token(per_stream: ArrayLike) -> Int32s:
        return np.repeat(np.asarray(per_stream).astype(np.int32), np.diff(firsts))

    def sum_before(values: NDArray[Any]) -> Int32s:
        """For each token, the sum over the earlier tokens of its stream."""
        sums = np.cumsum(values, dtype=np.int32) - values
        return np.asarray(sums - per_token(sums[firsts[:-1]]))

    coded, low_bits = (per_token([stream[index] for stream in streams]) for index in (0, 1))
    tokens = _decode_tokens(packed, starts, coded > 0, low_bits)
    # A stream is over at its end mark or once it has given its size. What follows may be anything.
    is_end = tokens.length == _END_LENGTH
    done = sum_before(tokens.length)
    room = per_token(sizes) - done
    is_used = (room > 0) & (sum_before(is_end) == 0)
    lengths = np.minimum(tokens.length, room) * (is_used & ~is_end)
    totals = np.add.reduceat(lengths, firsts[:-1])
    is_whole = (totals == sizes) | np.logical_or.reduceat(is_end, firsts[:-1])
    if not is_whole.all() or (is_used & (starts + tokens.bits > per_token(edges[1:]))).any():
        raise damaged("compressed data ends too early")
    if ((lengths > 0) & (tokens.distance > done)).any():
        raise damaged("compressed data refers to bytes before its start")
    out = _write_tokens(tokens._replace(length=lengths))
    return [bytes(out[begin:end]) for begin, end in pairwise([0, *np.cumsum(totals).tolist()])]


def _token_starts(packed: bytes, edges: list[int]) -> NDArray[np.intp]:
    """The bit at which each token starts, in the streams that lie between the bits `edges`."""
    pairs = np.ndarray(len(packed) - 1, "<u2", packed, strides=1).copy()
    # For each bit, the eight bits from there on. A token's first bit says whether it is a copy.
    ahead = np.stack([(pairs >> shift).astype(np.uint8) for shift in range(8)], axis=1).tobytes()
    distance_bits = [bits for _, bits in _DISTANCES]
    is_start = bytearray(len(ahead))
    for begin, end in pairwise(edges):
        literals = _coded_literals() if ahead[begin] else None
        copy_bits = _copy_bits(ahead[begin + 8])
        at = begin + 16
        while at < end:
            is_start[at] = 1
            if (code := ahead[at]) & 1:
                length_bits, low_bits = copy_bits[code]
                at += length_bits
                at += distance_bits[ahead[at]] + low_bits
            elif literals:
                at += 1 + literals[(ahead[at + 1] | ahead[at + 9] << 8) % len(literals)][1]
            else:
                at += 9
    return np.flatnonzero(np.frombuffer(is_start, dtype=bool))


@cache
def _copy_bits(low_bits: int) -> list[tuple[int, int]]:
    """By a copy's first eight bits: how many bits precede its distance's code, and how many follow it."""
    return [
        (1 + bits + _LENGTH_EXTRA_BITS[symbol], 2 if _LENGTH_BASES[symbol] == 2 else low_bits)
        for symbol, bits in (_LENGTHS[code >> 1] for code in range(256))
    ]


def _decode_tokens(
    packed: bytes, starts: NDArray[np.intp], coded: NDArray[np.bool_], low_bits: Int32s
) -> _Tokens:
    # The 32 bits from each token's start. A token has at most 30.
    windows = np.ndarray(len(packed) - 7, "<i8", packed, strides=1).copy()
    bits = (windows.take(starts >> 3) >> (starts & 7)).astype(np.int32)
    one, none = np.ones_like(bits), np.zeros_like(bits)
    tokens = _Tokens(9 * one, one, none, (bits >> 1).astype(np.uint8))
    if coded.any():
        tokens.literal[coded], used = _look_up(_coded_literals(), bits[coded] >> 1)
        tokens.bits[coded] = 1 + used
    copies = np.flatnonzero(bits & 1 == 1)
    bits = bits.take(copies)
    symbol, used = _look_up(_LENGTHS, bits >> 1)
    base, extra_bits = np.array([_LENGTH_BASES, _LENGTH_EXTRA_BITS], np.int32).take(symbol, axis=1)
    length = base + (bits >> 1 + used & (1 << extra_bits) - 1)
    used += 1 + extra_bits
    high, high_bits = _look_up(_DISTANCES, bits >> used)
    low_bits = np.where(length == 2, 2, low_bits.take(copies))
    tokens.length[copies] = length
    tokens.distance[copies] = (high << low_bits | bits >> used + high_bits & (1 << low_bits) - 1) + 1
    tokens.bits[copies] = used + (length != _END_LENGTH) * (high_bits + low_bits)
    return tokens


def _look_up(table: list[tuple[int, int]], bits: Int32s) -> Int32s:
    """The symbols that `bits` start with, and how many bits each uses, as two rows."""
    return np.array(table, np.int32).T.take(bits & len(table) - 1, axis=1)


def _write_tokens(tokens: _Tokens) -> memoryview:
    """Write all the literals at once, and then the copies in order, since one may copy another's bytes."""
    token_ends = np.cumsum(tokens.length)
    out = bytearray(int(token_ends[-1]))
    literals = np.flatnonzero((tokens.distance == 0) & (tokens.length > 0))
    np.frombuffer(out, np.uint8)[token_ends.take(literals) - 1] = tokens.literal.take(literals)
    copies = np.flatnonzero((tokens.distance > 0) & (tokens.length > 0))
    ends = token_ends.take(copies)
    begins, distances = ends - tokens.length.take(copies), tokens.distance.take(copies)
    spans = (begins, ends, begins - distances, ends - distances)
    for begin, end, source, source_end in zip(*(array.data for array in spans), strict=True):
        if source_end <= begin:
            out[begin:end] = out[source:source_end]
        else:  # The copy overlaps its source, which therefore repeats.
            out[begin:end] = (out[source:begin] * ((end - source) // (begin - source)))[: end - begin]
    return memoryview(out)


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
