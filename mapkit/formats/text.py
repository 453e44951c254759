"""A scenario's name and description."""

import re
import unicodedata

from mapkit.formats import limits
from mapkit.formats.sections import Sections, overlaid

_COLOUR_CODES = bytes(code for code in range(32) if code not in b"\t\n\r")
# Controls, invisible formatting such as right-to-left overrides, and line and paragraph separators.
_UNSAFE_CATEGORIES = ("Cc", "Cf", "Zl", "Zp")
_TWO_ACCENTS_IN_A_WORD = re.compile(rb"(?<=[a-z])[\xdf-\xfe]{2}(?=[a-z])")


def name_and_description(sections: Sections) -> tuple[str, str]:
    """Either is empty when the scenario does not have it."""
    tag, width = (b"STRx", 4) if b"STRx" in sections else (b"STR ", 2)
    bodies = sections.get(tag, [])
    table = overlaid(bodies, max(map(len, bodies), default=0))
    numbers = overlaid(sections.get(b"SPRP", []), 4)

    def string(number: int) -> str:
        # The table's own count is ignored, as by the game.
        entry = table[number * width : (number + 1) * width]
        if number == 0 or len(entry) < width:
            return ""
        start = int.from_bytes(entry, "little")
        return clean_text(table[start : start + limits.TEXT_BYTES].partition(b"\0")[0])

    return string(int.from_bytes(numbers[:2], "little")), string(int.from_bytes(numbers[2:], "little"))


def clean_text(raw: bytes) -> str:
    r"""One line of text, free of colour codes and of anything that a terminal would act on.

    >>> clean_text(b"\x03Caf\xe9\r\n\x1b[2Jarena ")
    'Café [2Jarena'
    """
    text = " ".join(_decode(raw.translate(None, _COLOUR_CODES)).split())
    return "".join(
        letter for letter in text if unicodedata.category(letter) not in _UNSAFE_CATEGORIES
    ).strip()


def _decode(raw: bytes) -> str:
    """A map does not name its encoding, so try UTF-8, then Korean CP949, then Western CP1252.

    Map names are too short for a detector: of 69 real strings, chardet got 3 wrong and charset-normalizer 4.
    """
    try:
        return raw.decode("utf-8")
    except UnicodeDecodeError as error:
        if error.reason == "unexpected end of data" and not raw[: error.start].isascii():
            return raw[: error.start].decode("utf-8")
    # CP949 also accepts an accented letter followed by a plain one, but everyday Korean has two high bytes.
    high_bytes = len(re.findall(rb"[\x80-\xff]", raw))
    in_pairs = 2 * len(re.findall(rb"[\xa1-\xfe]{2}", _TWO_ACCENTS_IN_A_WORD.sub(b"", raw)))
    korean = raw.decode("cp949", errors="replace")
    if 2 * in_pairs > high_bytes and 4 * korean.count("\ufffd") < in_pairs:
        return korean
    return raw.decode("cp1252", errors="replace")
