"""The scenario inside a replay."""

import zlib

from mapkit.errors import Notice
from mapkit.formats import limits
from mapkit.formats.compression import explode, inflate
from mapkit.formats.limits import cut_short, damaged

_CLASSIC, _REMASTERED = b"reRS", b"seRS"
_HEADER_BYTES = 633
_CHUNK_BYTES = 8192


def is_replay(data: bytes) -> bool:
    """The first block is too short to compress, so its content is always in the same place."""
    return data[4:12] == b"\1\0\0\0\4\0\0\0" and data[12:16] in (_CLASSIC, _REMASTERED)


def scenario_of_replay(data: bytes) -> tuple[bytes, tuple[Notice, ...]]:
    """The scenario, and a warning if it fails its checksum."""
    blocks = _Blocks(data)
    if blocks.read(4) == _REMASTERED:
        blocks.number()
    blocks.chunks(_HEADER_BYTES)
    command_bytes = int.from_bytes(blocks.read(4), "little")
    limits.check(command_bytes, limits.FILE_BYTES, "bytes of commands")
    if command_bytes:
        blocks.chunks(command_bytes)
    size = int.from_bytes(blocks.read(4), "little")
    limits.check(size, limits.SCENARIO_BYTES, "bytes in the scenario")
    scenario = blocks.read(size)
    if blocks.checksum == zlib.crc32(scenario) ^ 0xFFFFFFFF:
        return scenario, ()
    return scenario, (
        Notice("bad_checksum", "the map in this replay fails its checksum, and may be damaged"),
    )


class _Blocks:
    """A cursor over a replay's blocks, whose unpacked sizes the caller must know."""

    def __init__(self, data: bytes) -> None:
        self._data = memoryview(data)
        self._at = 0
        #: Of the latest block.
        self.checksum = 0

    def number(self) -> int:
        return int.from_bytes(self._take(4), "little")

    def chunks(self, size: int) -> list[memoryview]:
        """Step over a block without unpacking it."""
        self.checksum = self.number()
        count = self.number()
        if count != -(-size // _CHUNK_BYTES):
            raise damaged("a replay block has the wrong number of chunks")
        return [self._take(self.number()) for _ in range(count)]

    def read(self, size: int) -> bytes:
        chunks = self.chunks(size)
        limits.check(sum(map(len, chunks)), limits.PACKED_BYTES, "packed bytes in a replay block")
        return b"".join(
            _unpack(bytes(chunk), min(_CHUNK_BYTES, size - number * _CHUNK_BYTES))
            for number, chunk in enumerate(chunks)
        )

    def _take(self, count: int) -> memoryview:
        self._at += count
        if self._at > len(self._data):
            raise cut_short("the replay ends before its map does")
        return self._data[self._at - count : self._at]


def _unpack(chunk: bytes, size: int) -> bytes:
    if len(chunk) != size:
        # An imploded stream starts with 0 or 1, and a zlib stream never does.
        chunk = explode(chunk, size) if chunk[:1] <= b"\1" else inflate(chunk, size)
    if len(chunk) != size:
        raise damaged("a replay chunk has the wrong length")
    return chunk
