"""Splitting a scenario into its sections, each of which has a four-letter tag, a length and a body."""

import re
import struct
from collections import defaultdict

from mapkit.formats import limits

_HEADER = struct.Struct("<4si")
_TAG_NAMES = (
    b"TYPE,VER ,IVER,IVE2,VCOD,IOWN,OWNR,ERA ,DIM ,SIDE,MTXM,PUNI,UPGR,PTEC,UNIT,ISOM,TILE,DD2 ,THG2,"
    b"MASK,STR ,STRx,UPRP,UPUS,MRGN,TRIG,MBRF,SPRP,FORC,WAV ,UNIS,UPGS,TECS,SWNM,COLR,CRGB,"
    b"PUPx,PTEx,UNIx,UPGx,TECx"
)
KNOWN_TAGS = frozenset(_TAG_NAMES.split(b","))
_ZEROS = re.compile(rb"\0{8,}")

Sections = dict[bytes, list[memoryview]]


def split_sections(data: bytes) -> tuple[Sections, bytes | None]:
    """The bodies of the known sections by tag, in the order in which the game meets them.

    A negative length jumps backwards, as in Remastered. If the data ends within a section, that keeps what
    is there, and its tag is the second result.
    """
    sections: Sections = defaultdict(list)
    view = memoryview(data)
    visited: set[int] = set()
    at = 0
    while at + _HEADER.size <= len(data) and at not in visited:
        visited.add(at)
        limits.check(len(visited), limits.SECTIONS, "sections or more")
        if zeros := _ZEROS.match(data, at):  # Padding, which reads as any number of empty sections.
            at += (zeros.end() - at) // _HEADER.size * _HEADER.size
            continue
        tag, length = _HEADER.unpack_from(data, at)
        at += _HEADER.size
        if length >= 0 and tag in KNOWN_TAGS:
            sections[tag].append(view[at : at + length])
        if at + length > len(data):
            return dict(sections), tag
        if at + length >= 0:
            at += length
    return dict(sections), None if at in visited else data[at : at + 4] or None


def overlaid(bodies: list[memoryview], size: int) -> bytes:
    """What the game makes of a repeated section: it copies each body in turn to the start of `size` zeros."""
    result = bytearray(size)
    covered = 0
    for body in reversed(bodies):  # Backwards, so that no byte is written twice.
        end = min(len(body), size)
        if end > covered:
            result[covered:end] = body[covered:end]
            covered = end
    return bytes(result)
