"""Lists of numbers as short strings, which a JSON library reads many times faster than it reads arrays.

Each number is written five bits at a time, lowest first, as Base64 digits, with 32 added to all but its last.
"""

import numpy as np
from numpy.typing import ArrayLike

from mapkit.ground import Ints

_ALPHABET = np.frombuffer(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", dtype=np.uint8)
_MOST_GROUPS = 6


def pack(numbers: ArrayLike) -> str:
    """The numbers must be from 0 to 2**30 - 1.

    >>> pack([0, 31, 32])
    'AfgB'
    """
    rest = np.asarray(numbers, dtype=np.int32).reshape(-1, 1) >> (5 * np.arange(_MOST_GROUPS, dtype=np.int32))
    written = rest > 0
    written[:, 0] = True
    groups = rest[written]
    return bytes(_ALPHABET[groups % 32 + 32 * (groups >= 32)]).decode("ascii")


def pack_runs(grid: Ints) -> str:
    """Ids from -1 upwards in reading order, as pairs of the id plus one and how often it repeats.

    >>> pack_runs(np.array([[-1, -1], [-1, 4]]))
    'ADFB'
    """
    flat = grid.ravel()
    starts = np.flatnonzero(np.diff(flat, prepend=-2))
    return pack(np.column_stack([flat[starts] + 1, np.diff(starts, append=len(flat))]))


def pack_differences(numbers: Ints) -> str:
    """Each number less the one before it, with 0, -1, 1, -2 and so on written as 0, 1, 2, 3.

    >>> pack_differences(np.array([2, 1, 1]))
    'EBA'
    """
    change = np.diff(numbers, prepend=0)
    return pack(np.where(change < 0, -2 * change - 1, 2 * change))


def pack_slopes(grid: Ints) -> str:
    """A grid that changes by at most 1 from cell to cell in reading order, three changes to a number.

    The changes, plus one, are the number's digits in base 3, lowest first. 26 + n repeats a number n times.

    >>> pack_slopes(np.array([[1, 1, 0]]))
    'F'
    >>> pack_slopes(np.zeros((1, 9), dtype=int)) == pack([13, 28])
    True
    """
    digits = np.diff(grid.ravel(), prepend=0) + 1
    numbers = np.pad(digits, (0, -len(digits) % 3)).reshape(-1, 3) @ [1, 3, 9]
    starts = np.flatnonzero(np.diff(numbers, prepend=-1))
    repeats = np.diff(starts, append=len(numbers)) - 1
    pairs = np.column_stack([numbers[starts], np.where(repeats > 0, 26 + repeats, -1)])
    return pack(pairs[pairs >= 0])
