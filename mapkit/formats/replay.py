"""A replay's container: a tag, a header, the commands and the scenario, each in a block of packed chunks."""

import io
import zlib
from typing import NamedTuple

from mapkit.errors import MapError, Notice
from mapkit.formats import limits
from mapkit.formats.compression import explode, inflate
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


class Block(NamedTuple):
    """A block that is still packed. `size` is its length once unpacked."""

    size: int
    checksum: int
    chunks: list[bytes]

    def unpacked(self) -> bytes:
        limits.check(sum(map(len, self.chunks)), limits.PACKED_BYTES, "packed bytes in a replay block")
        return b"".join(
            _unpack(chunk, min(_CHUNK_BYTES, self.size - number * _CHUNK_BYTES))
            for number, chunk in enumerate(self.chunks)
        )

    def verified(self, what: str) -> tuple[bytes, tuple[Notice, ...]]:
        """The content, and a warning if that is not what the checksum was made from."""
        content = self.unpacked()
        if not content or self.checksum == zlib.crc32(content) ^ 0xFFFFFFFF:
            return content, ()
        message = f"the {what} in this replay fails its checksum, and may be damaged"
        return content, (Notice("bad_checksum", message),)


class ReplayBlocks:
    """Finds the blocks without unpacking them, since most commands need only the `scenario`."""

    def __init__(self, data: bytes) -> None:
        self._file = io.BytesIO(data)
        if self._block(4).unpacked() == _REMASTERED:
            self._number()  # Where the sections that follow the scenario begin.
        self.header = self._block(_HEADER_BYTES)
        self.commands = self._sized_block(limits.FILE_BYTES, "bytes of commands")
        self.scenario = self._sized_block(limits.SCENARIO_BYTES, "bytes in the scenario")
        try:
            names = self._block(12 * _LONG_NAME_BYTES).unpacked()
        except MapError:
            names = b""
        #: The players' names by slot, which follow the scenario from version 1.18 on. Otherwise empty.
        self.long_names = [names[slot * _LONG_NAME_BYTES :][:_LONG_NAME_BYTES] for slot in range(12)]

    def _sized_block(self, limit: int, what: str) -> Block:
        """Its size comes first, as a block of its own. An empty block is absent altogether."""
        size = int.from_bytes(self._block(4).unpacked(), "little")
        limits.check(size, limit, what)
        return self._block(size) if size else Block(0, 0, [])

    def _block(self, size: int) -> Block:
        checksum, count = self._number(), self._number()
        if count != -(-size // _CHUNK_BYTES):
            raise damaged("a replay block has the wrong number of chunks")
        return Block(size, checksum, [self._take(self._number()) for _ in range(count)])

    def _number(self) -> int:
        return int.from_bytes(self._take(4), "little")

    def _take(self, count: int) -> bytes:
        if len(taken := self._file.read(count)) < count:
            raise cut_short("the replay ends before its map does")
        return taken


def _unpack(chunk: bytes, size: int) -> bytes:
    """A chunk that is as long as its content is not packed."""
    if len(chunk) != size:
        # An imploded stream starts with 0 or 1, and a zlib stream never does.
        chunk = explode(chunk, size) if chunk[:1] <= b"\1" else inflate(chunk, size)
    if len(chunk) != size:
        raise damaged("a replay chunk has the wrong length")
    return chunk
