"""PKWARE DCL implode: greedy, with raw literals and a 4096-byte window.

Unlike zlib, whose output depends on the build, it gives the same bytes everywhere.
"""

from bisect import bisect_right

_LOW_BITS = 6
_WINDOW = 64 << _LOW_BITS
_END = 519
_LENGTH_BASES = (3, 2, 4, 5, 6, 7, 8, 9, 10, 12, 16, 24, 40, 72, 136, 264)


def _codes(sizes: list[int]) -> list[str]:
    """Canonical Huffman codes for ascending code sizes, inverted as the format stores them."""
    codes, code, previous = [], -1, 0
    for size in sizes:
        code = (code + 1) << (size - previous)
        codes.append(f"{code ^ ((1 << size) - 1):0{size}b}")
        previous = size
    return codes


_LENGTH_CODES = _codes([2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 7, 7])
_DISTANCE_CODES = _codes([2] + [4] * 2 + [5] * 4 + [6] * 15 + [7] * 26 + [8] * 16)


def _low_first(value: int, count: int) -> str:
    return f"{value:0{count}b}"[::-1][:count]


def _length(length: int) -> str:
    # Copies of two bytes are never written, so the one base that is out of order can be passed over.
    symbol = 0 if length == 3 else bisect_right(_LENGTH_BASES, length, lo=2) - 1
    return "1" + _LENGTH_CODES[symbol] + _low_first(length - _LENGTH_BASES[symbol], max(symbol - 7, 0))


def implode(data: bytes) -> bytes:
    bits: list[str] = []
    last_seen: dict[bytes, int] = {}
    at = 0
    while at < len(data):
        key = data[at : at + 3]
        source = last_seen.get(key)
        last_seen[key] = at
        if source is None or at - source > _WINDOW:
            bits.append("0" + _low_first(data[at], 8))
            at += 1
            continue
        length, longest = 3, min(_END - 1, len(data) - at)
        while length < longest and data[source + length] == data[at + length]:
            length += 1
        high, low = divmod(at - source - 1, 1 << _LOW_BITS)
        bits.append(_length(length) + _DISTANCE_CODES[high] + _low_first(low, _LOW_BITS))
        at += length
    stream = "".join(bits) + _length(_END)
    return bytes([0, _LOW_BITS]) + int(stream[::-1], 2).to_bytes((len(stream) + 7) // 8, "little")
