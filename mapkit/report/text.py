"""JSON text and tables that are safe to show on a terminal."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

# Delete, the C1 controls, line separators and the marks that reorder text. JSON escapes the C0 controls.
_UNSAFE = "\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069"
# Python holds the undecodable bytes of a file name as these, and UTF-8 has no way to write them.
_SURROGATES = "\ud800-\udfff"


def printable(text: str) -> str:
    r"""One line that a terminal will only display.

    >>> printable("red\x1b[31m\n.scx")
    'red?[31m?.scx'
    """
    return re.sub(f"[\0-\x1f{_UNSAFE}{_SURROGATES}]", "?", text)


def dumps(document: Any, indent: int = 0) -> str:
    """JSON on one line, or indented with each list of numbers kept on one.

    >>> print(dumps({"tile": [1, 2]}, indent=2))
    {
      "tile": [1, 2]
    }
    """
    separators = (",", ": " if indent else ":")
    text = json.dumps(
        document, ensure_ascii=False, allow_nan=False, indent=indent or None, separators=separators
    )
    if indent:
        text = re.sub(r"\[\n([-\d.,\snul]+)\]", lambda match: f"[{' '.join(match[1].split())}]", text)
    if text.isascii() and "\x7f" not in text:
        return text
    text = re.sub(f"[{_SURROGATES}]", "\ufffd", text)
    return re.sub(f"[{_UNSAFE}]", lambda match: f"\\u{ord(match[0]):04x}", text)


def columns(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table, with each value written by `cell`.

    >>> print(columns(["base", "island", "chokes"], [(0, False, (3, 4)), (12, True, ())]))
    base  island  chokes
    0     no      3 4
    12    yes     -
    """
    lines = [list(headings), *([cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def cell(value: object) -> str:
    """A value for people. A point is written as the flags take it, and a type by its short name."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.2f}".rstrip("0").rstrip(".")
    if isinstance(value, tuple | list):
        return ("," if hasattr(value, "_fields") else " ").join(map(cell, value)) or "-"
    return "-" if value is None else printable(getattr(value, "short_name", None) or str(value))


def tally(things: Iterable[Any]) -> str:
    """Neutrals, buildings or units counted by type, as in "barracks, 2 supply_depot"."""
    counts = Counter("mineral_field" if thing.type.is_mineral else thing.type.short_name for thing in things)
    return ", ".join(name if count == 1 else f"{count} {name}" for name, count in counts.items()) or "-"
