"""Splitting a scenario into its sections, each of which has a four-letter tag, a length and a body."""

import re
import struct
from collections import defaultdict

from mapkit.formats import limits
from mapkit.formats.limits import cut_short

_HEADER = struct.Struct("<4si")
_TAG_NAMES = (
    b"TYPE,VER ,IVER,IVE2,VCOD,IOWN,OWNR,ERA ,DIM ,SIDE,MTXM,PUNI,UPGR,PTEC,UNIT,ISOM,TILE,DD2 ,THG2,"
    b"MASK,STR ,STRx,UPRP,UPUS,MRGN,TRIG,MBRF,SPRP,FORC,WAV ,UNIS,UPGS,TECS,SWNM,COLR,CRGB,"
    b"PUPx,PTEx,UNIx,UPGx,TECx"
)
KNOWN_TAGS = frozenset(_TAG_NAMES.split(b","))
_ZEROS = re.compile(rb"\0{8,}")

Sections = dict[bytes, list[memoryview]]


def split_sections(data: bytes, *, bare: bool = False) -> Sections:
    """The bodies of the known sections by tag, in the order in which the game meets them.

    A negative length jumps backwards, as in Remastered. A section that overruns the data keeps what is
    there, unless the data is `bare`: with no archive to vouch for its length, it was cut short.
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
            if bare and at + length > len(data):
                raise cut_short(f"it ends inside the {tag.decode().strip()} section")
            sections[tag].append(view[at : at + length])
        if at + length >= 0:
            at += length
    if bare and data[at : at + 4] in KNOWN_TAGS and at + _HEADER.size > len(data):
        raise cut_short("it ends inside a section's header")
    return dict(sections)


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
