"""Bytes of small scenarios, replays and tile tables, and of archives with their tables tampered with."""

import struct
import zlib
from contextlib import contextmanager

import pytest

from mapkit.errors import MapError
from mapkit.formats.mpq_cipher import Hash, decrypt, hash_name
from mapmaker import implode, section
from mapmaker.mpq import _encrypt as encrypt
from mapmaker.scenario import Placed, strings

MINERAL, GEYSER, START, TEMPLE = 176, 188, 214, 175


@contextmanager
def refused(code, words=None):
    with pytest.raises(MapError, match=words) as caught:
        yield
    assert caught.value.code == code


def chk(*placed, **bodies):
    """A 16x16 scenario whose first two slots are open. `bodies` replace sections, and None drops one."""
    sections = {
        "VER": struct.pack("<H", 205),
        "OWNR": bytes([6, 6, *[0] * 10]),
        "ERA": struct.pack("<H", 4),
        "DIM": struct.pack("<2H", 16, 16),
        "MTXM": struct.pack("<256H", *[16] * 256),
        "UNIT": b"".join(item.record() for item in placed if not item.sprite),
        "THG2": b"".join(item.record() for item in placed if item.sprite),
        "STR": strings(b"Arena", b"Small"),
        "SPRP": struct.pack("<2H", 1, 2),
    }
    return b"".join(section(tag, body) for tag, body in (sections | bodies).items() if body is not None)


def small_chk():
    temple = Placed(TEMPLE, 300, 300, sprite=True)
    return chk(Placed(START, 128, 112, 0), Placed(MINERAL, 320, 80, amount=1500), temple)


def snapshot(**fields):
    """The JSON value of a snapshot of 16x16 tiles of open ground. `fields` replace its own."""
    neutrals = [
        {"type_id": MINERAL, "px": [320, 80], "amount": 1500},
        {"type_id": TEMPLE, "px": [300, 300], "amount": 0},
    ]
    return {
        "snapshot": 1,
        "name": "Arena",
        "hash": "ab" * 20,
        "size_tiles": [16, 16],
        "start_tiles": [[2, 2]],
        "neutrals": neutrals,
        "walkable": ["1" * 64] * 64,
        "buildable": ["1" * 16] * 16,
        "height": ["0" * 16] * 16,
    } | fields


def replay(scenario, *, magic=b"reRS", pack=implode, commands=bytes(9000)):
    def block(data):
        plain = [data[at : at + 8192] for at in range(0, len(data), 8192)]
        chunks = [min(chunk, pack(chunk), key=len) for chunk in plain]
        head = struct.pack("<2I", zlib.crc32(data) ^ 0xFFFFFFFF, len(chunks))
        return head + b"".join(struct.pack("<I", len(chunk)) + chunk for chunk in chunks)

    def counted(data):
        return block(struct.pack("<I", len(data))) + (block(data) if data else b"")

    extra = bytes(4) if magic == b"seRS" else b""
    return block(magic) + extra + block(bytes(633)) + counted(commands) + counted(scenario)


def cv5(*groups):
    """Each group is its flags, and the megatiles of its first variants."""
    return b"".join(struct.pack("<2xH16x16H", flags, *(ids + [0] * 16)[:16]) for flags, ids in groups)


def vf4(*megatiles):
    return b"".join(struct.pack("<16H", *cells) for cells in megatiles)


def table_files(tileset="jungle", groups=2):
    """Tables in which every group but the first is open ground. `groups` tells copies apart."""
    return {
        f"{tileset}.cv5": cv5((0, []), *[(0, [1])] * (groups - 1)),
        f"{tileset}.vf4": vf4([0] * 16, [1] * 16),
    }


_HEADER_FIELDS = {"header_size": 4, "size": 8, "version": 12, "slots_at": 16, "slots": 24, "blocks": 28}


def with_header(archive, **fields):
    result = bytearray(archive)
    for name, value in fields.items():
        struct.pack_into("<I", result, _HEADER_FIELDS[name], value)
    return bytes(result)


def with_table(archive, which, change):
    """`change` edits in place the "hash" or "block" table, as a list of four numbers per entry."""
    at, count = struct.unpack_from("<I4xI", archive, 16 if which == "hash" else 20)
    key = hash_name(f"({which} table)", Hash.KEY)
    end = at + 16 * count
    entries = [list(entry) for entry in struct.iter_unpack("<4I", decrypt(archive[at:end], key))]
    change(entries)
    return archive[:at] + encrypt(b"".join(struct.pack("<4I", *e) for e in entries), key) + archive[end:]


def with_block(archive, **fields):
    """Change the first member's `offset`, `packed`, `size` or `flags`."""

    def change(entries):
        for name, value in fields.items():
            entries[0][("offset", "packed", "size", "flags").index(name)] = value & 0xFFFFFFFF

    return with_table(archive, "block", change)
