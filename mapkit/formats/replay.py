"""A replay's container: a tag, a header, the commands and the scenario, each in a block of packed chunks."""

from __future__ import annotations

import zlib

from mapkit.errors import MapError, Notice
from mapkit.formats import limits
from mapkit.formats.compression import explode_all, inflate
from mapkit.formats.limits import cut_short, damaged

#: Half an hour between two fast players takes about 200 kB. This bounds the time that reading can take.
COMMAND_BYTES = 16 * limits.MIB

_CLASSIC, _REMASTERED = b"reRS", b"seRS"
_HEADER_BYTES = 633
_LONG_NAME_BYTES = 96
_CHUNK_BYTES = 8192


def is_replay(data: bytes) -> bool:
    """The first block is too short to compress, so its content is always in the same place."""
    return data[4:12] == b"\1\0\0\0\4\0\0\0" and data[12:16] in (_CLASSIC, _REMASTERED)


def scenario_of_replay(data: bytes) -> tuple[bytes, tuple[Notice, ...]]:
    """The scenario, and a warning if it fails its checksum. The commands are not unpacked."""
    blocks = _after_commands(data)
    scenario = blocks.read(blocks.read_size(limits.SCENARIO_BYTES, "bytes in the scenario"))
    return scenario, blocks.verify(scenario, "map")


def header_and_commands(data: bytes) -> tuple[bytes, bytes, tuple[Notice, ...]]:
    """Both blocks unpacked, and a warning for each that fails its checksum."""
    blocks = _after_tag(data)
    header = blocks.read(_HEADER_BYTES)
    warnings = blocks.verify(header, "list of players")
    size = blocks.read_size(COMMAND_BYTES, "bytes of commands")
    if size == 0:
        return header, b"", warnings
    commands = blocks.read(size)
    return header, commands, warnings + blocks.verify(commands, "list of commands")


def long_names(data: bytes) -> dict[int, bytes]:
    """The players' names by slot, which follow the scenario from version 1.18 on. Older files give none."""
    try:
        blocks = _after_commands(data)
        blocks.chunks(blocks.read_size(limits.SCENARIO_BYTES, "bytes in the scenario"))
        names = blocks.read(12 * _LONG_NAME_BYTES)
    except MapError:
        return {}
    return {
        slot: names[slot * _LONG_NAME_BYTES :][:_LONG_NAME_BYTES].partition(b"\0")[0] for slot in range(12)
    }


def _after_commands(data: bytes) -> _Blocks:
    blocks = _after_tag(data)
    blocks.chunks(_HEADER_BYTES)
    if command_bytes := blocks.read_size(limits.FILE_BYTES, "bytes of commands"):
        blocks.chunks(command_bytes)
    return blocks


def _after_tag(data: bytes) -> _Blocks:
    blocks = _Blocks(data)
    if blocks.read(4) == _REMASTERED:
        blocks.number()  # Where the sections that follow the scenario begin.
    return blocks


class _Blocks:
    """A cursor over a replay's blocks, whose unpacked sizes the caller must know."""

    def __init__(self, data: bytes) -> None:
        self._data = memoryview(data)
        self._at = 0
        self._checksum = 0

    def number(self) -> int:
        return int.from_bytes(self._take(4), "little")

    def chunks(self, size: int) -> list[memoryview]:
        """Step over a block without unpacking it."""
        self._checksum = self.number()
        count = self.number()
        if count != -(-size // _CHUNK_BYTES):
            raise damaged("a replay block has the wrong number of chunks")
        return [self._take(self.number()) for _ in range(count)]

    def read(self, size: int) -> bytes:
        chunks = self.chunks(size)
        limits.check(sum(map(len, chunks)), limits.PACKED_BYTES, "packed bytes in a replay block")
        sizes = [min(_CHUNK_BYTES, size - start) for start in range(0, size, _CHUNK_BYTES)]
        return b"".join(_unpack([bytes(chunk) for chunk in chunks], sizes))

    def read_size(self, limit: int, what: str) -> int:
        """The size of the next block, which is a block of its own."""
        size = int.from_bytes(self.read(4), "little")
        limits.check(size, limit, what)
        return size

    def verify(self, content: bytes, what: str) -> tuple[Notice, ...]:
        """A warning if `content` is not what the latest block's checksum was made from."""
        if self._checksum == zlib.crc32(content) ^ 0xFFFFFFFF:
            return ()
        return (Notice("bad_checksum", f"the {what} in this replay fails its checksum, and may be damaged"),)

    def _take(self, count: int) -> memoryview:
        self._at += count
        if self._at > len(self._data):
            raise cut_short("the replay ends before its map does")
        return self._data[self._at - count : self._at]


def _unpack(chunks: list[bytes], sizes: list[int]) -> list[bytes]:
    """A chunk that is as long as its content is not packed."""
    packed = [number for number, chunk in enumerate(chunks) if len(chunk) != sizes[number]]
    # An imploded stream starts with 0 or 1, and a zlib stream never does.
    imploded = [number for number in packed if chunks[number][:1] <= b"\1"]
    exploded = explode_all([chunks[number] for number in imploded], [sizes[number] for number in imploded])
    unpacked = dict(zip(imploded, exploded, strict=True))
    unpacked |= {
        number: inflate(chunks[number], sizes[number]) for number in packed if number not in unpacked
    }
    if any(len(content) != sizes[number] for number, content in unpacked.items()):
        raise damaged("a replay chunk has the wrong length")
    return [unpacked.get(number, chunk) for number, chunk in enumerate(chunks)]
