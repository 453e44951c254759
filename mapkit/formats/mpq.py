"""MPQ archives, read as leniently as the game reads them: map protectors break whatever it ignores."""

import struct
from itertools import pairwise
from mmap import mmap

from mapkit.formats import limits
from mapkit.formats.compression import explode, inflate
from mapkit.formats.limits import cut_short, damaged
from mapkit.formats.mpq_cipher import MASK, Hash, decrypt, hash_name

MAGIC = b"MPQ\x1a"
_HEADER = struct.Struct("<4sIIHBxiiII")
_HEADER_STEP = 512
_ENTRY_BYTES = 16
_INDEX_MASK = 0x0FFFFFFF
_EMPTY, _DELETED = 0xFFFFFFFF, 0xFFFFFFFE
_ENGLISH, _NEUTRAL = 0x409, 0
_IMPLODED, _COMPRESSED, _ENCRYPTED, _ADJUSTED_KEY = 0x100, 0x200, 0x10000, 0x20000
_METHODS = {b"\x08": explode, b"\x02": inflate}


def find_archive(data: bytes | mmap) -> "Archive | None":
    """The archive in `data`, whose header may follow other bytes."""
    for start in range(0, len(data) - _HEADER.size + 1, _HEADER_STEP):
        if data[start : start + 4] == MAGIC and _HEADER.unpack_from(data, start)[1] >= _HEADER.size:
            return Archive(data, start)
    return None


class Archive:
    """The members of an archive, by name. Only what is asked for is decoded."""

    def __init__(self, data: bytes | mmap, start: int) -> None:
        self._data = data
        self._start = start
        _, _, claimed, _, shift, slots_at, blocks_at, slots, blocks = _HEADER.unpack_from(data, start)
        self._sector_bytes = 512 << (3 if shift > 22 else shift)
        self._slot_count: int = slots & _INDEX_MASK
        self._blocks_at: int = blocks_at
        self._block_count: int = blocks
        slot_table = self._table("(hash table)", slots_at, self._slot_count)
        self._slots: list[tuple[int, ...]] = list(struct.iter_unpack("<IIHHI", slot_table))
        #: Whether the file ends inside the hash table, so that a member may be missing only for that reason.
        self.lacks_slots: bool = len(self._slots) < self._slot_count
        # Protectors falsify the archive's size, so it is believed only if it equals the end of the tables.
        end = max(
            slots_at + self._slot_count * _ENTRY_BYTES, blocks_at + (blocks & _INDEX_MASK) * _ENTRY_BYTES
        )
        self.missing_bytes: int = max(start + end - len(data), 0) if claimed == end else 0

    def read(self, name: str, limit: int) -> bytes | None:
        """A member of at most `limit` bytes, or None if the archive has none of that name."""
        index = self._block_index(name)
        if index is None:
            return None
        blocks = self._table("(block table)", self._blocks_at, min(index + 1, self._block_count))
        if len(blocks) <= index * _ENTRY_BYTES:
            raise cut_short("the archive's block table is incomplete")
        offset, _, size, flags = struct.unpack_from("<iIII", blocks, index * _ENTRY_BYTES)
        base_name = name.rpartition("\\")[2]
        limits.check(size, limit, f"bytes in {base_name}")
        key = hash_name(base_name, Hash.KEY) if flags & _ENCRYPTED else None
        if key is not None and flags & _ADJUSTED_KEY:
            key = (key + offset) & MASK ^ size
        sectors = []
        for number, (begin, end) in enumerate(self._sector_spans(offset, size, flags, key)):
            wanted = min(self._sector_bytes, size - number * self._sector_bytes)
            sector = self._bytes(offset + begin, min(end - begin, wanted))
            sector = sector if key is None else decrypt(sector, key + number)
            sectors.append(_unpack(sector, wanted, flags).ljust(wanted, b"\0"))
        return b"".join(sectors)

    def _table(self, name: str, offset: int, count: int) -> bytes:
        """As many whole entries as the file holds."""
        begin = self._start + offset
        if begin < 0:
            raise damaged("an archive table lies before the start of the file")
        count = min(count, max(len(self._data) - begin, 0) // _ENTRY_BYTES)
        limits.check(count, limits.TABLE_ENTRIES, "entries in an archive table")
        return decrypt(self._data[begin : begin + count * _ENTRY_BYTES], hash_name(name, Hash.KEY))

    def _block_index(self, name: str) -> int | None:
        checks = hash_name(name, Hash.CHECK_A), hash_name(name, Hash.CHECK_B)
        first = hash_name(name, Hash.SLOT) & (self._slot_count - 1)
        found = None
        for check_a, check_b, locale, _, block in self._slots[first:] + self._slots[:first]:
            if block == _EMPTY:
                break
            if (check_a, check_b) == checks and block != _DELETED:
                if locale == _ENGLISH:
                    return block & _INDEX_MASK
                if locale == _NEUTRAL:
                    found = block & _INDEX_MASK
        return found

    def _sector_spans(self, offset: int, size: int, flags: int, key: int | None) -> list[tuple[int, int]]:
        """Where each sector begins and ends, relative to its block."""
        if flags & (_IMPLODED | _COMPRESSED):
            count = -(-size // self._sector_bytes)
            table = self._bytes(offset, 4 * (count + 1))
            edges = struct.unpack(f"<{count + 1}i", table if key is None else decrypt(table, key - 1))
        else:
            edges = (*range(0, size, self._sector_bytes), size)
        # The game subtracts unsigned numbers, so a sector that ends before it begins gets a huge length, and
        # is therefore read as uncompressed.
        spans = [(begin, begin + ((end - begin) & MASK)) for begin, end in pairwise(edges)]
        if key is not None or flags & (_IMPLODED | _COMPRESSED):
            packed = sum(min(end - begin, self._sector_bytes, size) for begin, end in spans)
            limits.check(packed, limits.PACKED_BYTES, "packed bytes in an archive member")
        return spans

    def _bytes(self, offset: int, count: int) -> bytes:
        begin = self._start + offset
        if begin < 0 or begin + count > len(self._data):
            raise cut_short("an archive member lies outside the file")
        return self._data[begin : begin + count]


def _unpack(sector: bytes, size: int, flags: int) -> bytes:
    """A sector that is shorter than its size is compressed. It may still be short afterwards."""
    if len(sector) == size:
        return sector
    if flags & _IMPLODED:
        return explode(sector, size)
    if sector[:1] not in _METHODS:
        raise damaged("a sector is packed by an unknown method")
    return _METHODS[sector[:1]](sector[1:], size)
