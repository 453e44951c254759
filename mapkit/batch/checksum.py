"""The checksum that ends each document of `analyze`. The C++ and Java readers check it too.

It is the CRC-32 of the bytes before the last `"crc32"`, leaving out white space and a byte order mark, so
that a file still loads after an editor or a checkout on Windows has changed those.
"""

import codecs
import zlib
from typing import Any

from mapkit.report import dumps

_KEY = '"crc32"'


def with_checksum(document: dict[str, Any], indent: int = 0) -> str:
    """The document as JSON text.

    >>> with_checksum({"format": 1})
    '{"format":1,"crc32":"b372a25b"}'
    """
    rest = {key: value for key, value in document.items() if key != "crc32"}
    before, _, after = dumps(rest | {"crc32": ""}, indent).rpartition(_KEY)
    return before + _KEY + after.replace('""', f'"{_crc32(before.encode())}"')


def is_intact(data: bytes, document: dict[str, Any]) -> bool:
    """Whether a file, and the document read from it, are as written. Versions 0.1 and 0.2 had no checksum."""
    if "crc32" not in document:
        return str(document["mapkit"]).startswith(("0.1.", "0.2."))
    return bool(document["crc32"] == _crc32(data.rpartition(_KEY.encode())[0]))


def _crc32(data: bytes) -> str:
    digested = data.removeprefix(codecs.BOM_UTF8).translate(None, b" \t\r\n")
    return f"{zlib.crc32(digested):08x}"
