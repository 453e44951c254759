"""JSON that people hand in, read as leniently as is safe, with errors that say where the fault is."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, NoReturn, TypeVar

from mapkit.errors import MapError, suggest
from mapkit.formats import limits
from mapkit.game import TILE_PX, UNIT_TYPES, Pixel, Tile, UnitType, unit_type

JSON_BYTES = 16 * limits.MIB
DOCUMENTS = 10_000
LIST_ENTRIES = 5_000

Word = TypeVar("Word", bound=str)
_NOT_BLANK = re.compile(r"[^\s\ufeff\x1a]")  # Joining files on Windows leaves marks between and after them.


def read_documents(data: bytes) -> list[Entry]:
    """Each of the JSON values that follow one another in `data`; there is at least one."""
    limits.check(len(data), JSON_BYTES, "bytes of JSON")
    text = decode_text(data)
    decoder = json.JSONDecoder(object_pairs_hook=_fold_keys)
    documents: list[Entry] = []
    end = 0
    while found := _NOT_BLANK.search(text, end):
        try:
            value, end = decoder.raw_decode(text, found.start())
        except json.JSONDecodeError as error:
            raise MapError("bad_json", _syntax_message(error)) from None
        except RecursionError:
            raise MapError("too_large", "too large: the JSON is nested too deeply") from None
        except ValueError:
            raise MapError("too_large", "too large: a number has thousands of digits") from None
        documents.append(Entry(value))
        limits.check(len(documents), DOCUMENTS, "JSON documents")
    if not documents:
        raise MapError("empty", "the file is empty")
    return documents


def read_document(data: bytes) -> Entry:
    first, *more = read_documents(data)
    if more:
        raise MapError("bad_json", f"expected one JSON document, found {1 + len(more)}")
    return first


def decode_text(data: bytes) -> str:
    """A file as any editor saves it, with plain line ends and spaces."""
    # Every name that matters is ASCII, so text in a Windows code page may be garbled without harm.
    text = data.decode(json.detect_encoding(data), errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")


def _syntax_message(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos :].strip()
    found = f"found {rest.splitlines()[0][:20]!r}" if rest else "the file ends there"
    cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
    return f"not JSON at line {error.lineno}, column {error.colno}: {cause}; {found}"


def fold_key(key: str) -> str:
    """`start_tile`, `startTile` and `Start Tile` are one key."""
    return key.lower().replace("_", "").replace("-", "").replace(" ", "")


class _Conflict:
    """Marks a key that was given twice with different values. That is an error only if the key is read."""


def _fold_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    folded: dict[str, Any] = {}
    for key, value in pairs:
        if folded.setdefault(name := fold_key(key), value) is not value and folded[name] != value:
            folded[name] = _Conflict()
    return folded


@dataclass(frozen=True, slots=True)
class Entry:
    """A JSON value and its position, such as `walls[0].buildings[2].tile`.

    >>> read_document(b'{"Units": [{"px": [1, "far"]}]}')["units"].items()[0]["px"].point()
    Traceback (most recent call last):
    mapkit.errors.MapError: units[0].px[1]: expected a whole number, found "far"
    """

    value: Any
    position: str = ""

    def fail(self, message: str, code: str = "bad_entry") -> NoReturn:
        raise MapError(code, f"{self.position or 'top level'}: {message}")

    def _expected(self, what: str) -> NoReturn:
        if isinstance(self.value, dict | list):
            found = "an object" if isinstance(self.value, dict) else f"a list of {len(self.value)}"
        else:
            found = json.dumps(self.value)[:40]
        self.fail(f"expected {what}, found {found}")

    def get(self, key: str) -> Entry | None:
        """An object's member, or None if it is missing or null."""
        if not isinstance(self.value, dict):
            self._expected(f'an object with "{key}"')
        entry = Entry(self.value.get(fold_key(key)), f"{self.position}.{key}".lstrip("."))
        if isinstance(entry.value, _Conflict):
            entry.fail("is given twice, with different values")
        return None if entry.value is None else entry

    def __getitem__(self, key: str) -> Entry:
        return self.get(key) or self.fail(f'"{key}" is missing')

    def refuse_misspelt(self, keys: Sequence[str]) -> None:
        """Fail on an unknown key that looks like a misspelling of one of `keys` that is absent."""
        others = [key for key in self.value if key not in map(fold_key, keys)][:100]
        for key in keys:
            if fold_key(key) not in self.value and (near := get_close_matches(fold_key(key), others, 1, 0.8)):
                self.fail(f'unknown key {json.dumps(near[0])}; did you mean "{key}"?')

    def items(self, limit: int = LIST_ENTRIES) -> list[Entry]:
        """A list's entries. A lone object counts as a list of one, which is how PowerShell writes those."""
        values = [self.value] if isinstance(self.value, dict) else self.value
        if not isinstance(values, list):
            self._expected("a list")
        if len(values) > limit:
            self.fail(f"too large: {len(values):,} entries, where the limit is {limit:,}", "too_large")
        return [Entry(value, f"{self.position}[{index}]") for index, value in enumerate(values)]

    def text(self) -> str:
        return self.value.strip() if isinstance(self.value, str) else self._expected("text in quotes")

    def choice(self, words: Sequence[Word]) -> Word:
        word = self.text().lower()
        for known in words:
            if known == word:
                return known
        self.fail(f"{word[:40]!r} is not one of {', '.join(words)}; {suggest(word[:40], words)}")

    def number(self, what: str = "a number") -> float:
        try:
            number = math.nan if isinstance(self.value, bool) else float(self.value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        return number if math.isfinite(number) else self._expected(what)

    def integer(self) -> int:
        number = self.number("a whole number")
        return int(number) if number.is_integer() and abs(number) < 1e9 else self._expected("a whole number")

    def flag(self) -> bool:
        """From true or false, 1 or 0, or any of those in quotes."""
        word = str(self.value).strip().lower()
        if word not in ("true", "false", "1", "0"):
            self._expected("true or false")
        return word in ("true", "1")

    def point(self) -> tuple[int, int]:
        """From `[x, y]`, `{"x": x, "y": y}` or `"x,y"`."""
        if isinstance(self.value, dict):
            return self["x"].integer(), self["y"].integer()
        parts = self.value.split(",", 2) if isinstance(self.value, str) else self.value
        if not isinstance(parts, list) or len(parts) != 2:
            self._expected("[x, y]")
        x, y = Entry(parts, self.position).items()
        return x.integer(), y.integer()

    def tile(self, size_tiles: tuple[int, int]) -> Tile:
        """A tile on a map of this size."""
        return Tile(*self._point_within(*size_tiles, "tiles"))

    def pixel(self, size_tiles: tuple[int, int]) -> Pixel:
        """A pixel on a map of this size."""
        return Pixel(*self._point_within(size_tiles[0] * TILE_PX, size_tiles[1] * TILE_PX, "pixels"))

    def _point_within(self, width: int, height: int, unit: str) -> tuple[int, int]:
        x, y = self.point()
        if not (0 <= x < width and 0 <= y < height):
            self.fail(f"{x},{y} is off the map, which is {width}x{height} {unit}", "off_map")
        return x, y

    def unit_type(self) -> UnitType:
        """From BWAPI's name or number, or a short name."""
        if type(self.value) in (int, float) and self.value in range(len(UNIT_TYPES)):
            return UNIT_TYPES[int(self.value)]
        if not isinstance(self.value, str):
            self._expected("a unit type's name or number")
        try:
            return unit_type(self.value)
        except MapError as error:
            self.fail(error.message, error.code)

    def own_type(self) -> UnitType:
        """An object's `type`, or failing that its `type_id`."""
        return (self.get("type") or self.get("type_id") or self["type"]).unit_type()
