import random
import struct

import pytest

from formats.crafted import refused, with_block, with_header, with_table
from mapkit.formats import limits
from mapkit.formats.mpq import find_archive
from mapmaker import implode, write_mpq

NAME = "folder\\member.bin"
# Sectors that shrink, one that does not, and a short last one.
DATA = b"chokes " * 1500 + random.Random(1).randbytes(9000) + b"end"
ARCHIVE = write_mpq({NAME: DATA})
EMPTY, DELETED = 0xFFFFFFFF, 0xFFFFFFFE


def read(archive, name=NAME):
    return find_archive(archive).read(name, limits.SCENARIO_BYTES)


def around(block, size, flags=0x100):
    """An archive whose one member is `block`, taken as packed."""
    return with_block(write_mpq({NAME: block}, compression="stored", encrypted=False), size=size, flags=flags)


@pytest.mark.parametrize("compression", ["implode", "pkware", "zlib", "stored"])
@pytest.mark.parametrize("options", [{}, {"encrypted": False}, {"adjusted_key": True}, {"sector_shift": 0}])
def test_every_way_of_storing(compression, options):
    assert read(write_mpq({NAME: DATA}, compression=compression, **options)) == DATA


def test_names_ignore_case_and_may_be_absent():
    assert read(ARCHIVE, NAME.upper()) == DATA
    assert read(ARCHIVE, "other") is None


@pytest.mark.parametrize(
    "protected",
    [
        pytest.param(bytes(1024) + ARCHIVE, id="header further in"),
        pytest.param(b"MPQ\x1a".ljust(512, b"\0") + ARCHIVE, id="decoy header"),
        pytest.param(with_header(ARCHIVE, header_size=EMPTY, size=EMPTY), id="sizes"),
        pytest.param(with_header(ARCHIVE, version=0x7703FFFF), id="version and high byte of shift"),
        pytest.param(with_header(ARCHIVE, version=0x00E30000), id="huge shift"),
        pytest.param(with_header(ARCHIVE, slots=0x10000010, blocks=0x7FFFFFF), id="counts"),
        pytest.param(with_block(ARCHIVE, packed=1, flags=0x81010200), id="packed size and single unit"),
    ],
)
def test_what_the_game_ignores_is_ignored(protected):
    assert read(protected) == DATA


def test_offsets_may_be_negative():
    plain = write_mpq({NAME: b"x"}, encrypted=False, compression="stored")
    assert read(b"early".ljust(512) + with_block(plain, offset=-512, size=5)) == b"early"
    with refused("truncated"):
        read(with_block(plain, offset=-512))


@pytest.mark.parametrize(
    ("chain", "expected"),
    [
        ([(0, 0), (0, 1)], b"second"),
        ([(0x409, 0), (0, 1)], b"first"),
        ([(0, 0), (0x412, 1)], b"first"),
        ([(0, DELETED), (0, 0x10000001)], b"second"),
        ([(0, 0), (0, EMPTY), (0, 1)], b"first"),
    ],
)
def test_which_of_several_entries_wins(chain, expected):
    def change(entries):
        first = next(slot for slot, entry in enumerate(entries) if entry[3] == 0)
        checks = entries[first][:2]
        entries[:] = [[EMPTY] * 4] * len(entries)
        for slot, (locale, block) in enumerate(chain, first):
            entries[slot % len(entries)] = [*checks, locale, block]

    archive = write_mpq({NAME: b"first", "other": b"second"}, encrypted=False)
    assert read(with_table(archive, "hash", change)) == expected


def test_a_table_with_no_empty_slot_is_probed_once():
    def change(entries):
        entries[:] = [[1, 2, 0, 0]] * len(entries)

    assert read(with_table(ARCHIVE, "hash", change)) is None


def test_a_short_sector_is_padded():
    packed = implode(b"ab" * 20)
    assert read(around(struct.pack("<2i", 8, 8 + len(packed)) + packed, 100)) == b"ab" * 20 + bytes(60)


@pytest.mark.parametrize("sector", [b"", b"\x10bzip2", b"\x02not zlib"])
def test_a_sector_that_does_not_unpack(sector):
    with refused("damaged"):
        read(around(struct.pack("<2i", 8, 8 + len(sector)) + sector, 100, flags=0x200))


def test_a_claimed_size_is_refused_before_unpacking():
    with refused("too_large", "4,294,967,295 bytes"):
        read(with_block(ARCHIVE, size=0xFFFFFFFF))


def test_sectors_that_reuse_the_same_bytes_cannot_multiply_the_work():
    count = limits.PACKED_BYTES // 4096 + 1
    edges = struct.pack(f"<{count + 1}i", *([0, 4096] * count)[: count + 1])
    with refused("too_large", "packed bytes"):
        read(around(edges, count * 4096))


def test_a_huge_table_is_refused():
    with refused("too_large", "entries"):
        read(with_header(ARCHIVE, slots=0x0FFFFFFF) + bytes(16 * limits.TABLE_ENTRIES))
