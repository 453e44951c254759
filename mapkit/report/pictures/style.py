"""The colours and lettering that all pictures share."""

import unicodedata
from functools import cache
from itertools import chain
from typing import Literal, NamedTuple

from PIL import ImageFont

#: Red, green and blue, and optionally an opacity, each from 0 to 255.
Color = tuple[int, ...]
Shape = Literal["fill", "outline", "dot", "line", "dashes", "hatch"]

#: Shapes are drawn this many times too large and then shrunk, since Pillow does not smooth their edges.
OVERSAMPLING = 2

PAPER = (17, 20, 27)
INK = (240, 243, 248)
FAINT_INK = (156, 166, 182)

LEVELS = ((77, 104, 92), (125, 138, 106), (171, 169, 134))
UNWALKABLE = (25, 34, 50)
CLIFF = (62, 58, 62)
RAMP = (186, 141, 92)
UNKNOWN = (150, 62, 140)

MINERAL = (112, 214, 255)
GAS = (96, 224, 128)
NEUTRAL = (200, 162, 240)

RED = (255, 92, 92)
ORANGE = (255, 156, 64)
YELLOW = (255, 216, 84)
GREEN = (120, 232, 150)
TEAL = (72, 214, 200)
BLUE = (92, 156, 255)
PURPLE = (184, 132, 255)
PINK = (255, 132, 196)
#: For telling things of one kind apart.
SERIES = (BLUE, ORANGE, TEAL, PINK, YELLOW, PURPLE, GREEN, RED)


#: Common fonts with Korean, Chinese, Japanese or Cyrillic letters. Pillow looks in the system's font folders.
FONT_FILES = (
    "malgun.ttf", "gulim.ttc", "msyh.ttc", "arial.ttf",  # Windows
    "AppleSDGothicNeo.ttc", "Arial Unicode.ttf",  # macOS
    "NotoSansCJK-Regular.ttc", "NotoSansKR-Regular.ttf", "NanumGothic.ttf", "UnDotum.ttf", "wqy-microhei.ttc",
    "wqy-zenhei.ttc", "DroidSansFallbackFull.ttf", "DejaVuSans.ttf", "unifont.otf",  # Linux
)  # fmt: skip


class Key(NamedTuple):
    """One entry of a legend."""

    text: str
    color: Color
    shape: Shape = "fill"


def faded(color: Color, opacity: float) -> Color:
    return (*color[:3], round(255 * opacity))


def mixed(color: Color, other: Color, share: float) -> Color:
    """`color` moved a `share` of the way to `other`.

    >>> mixed((0, 0, 0), (100, 200, 40), 0.25)
    (25, 50, 10)
    """
    return tuple(round(one + (two - one) * share) for one, two in zip(color[:3], other[:3], strict=True))


def font(size: int, text: str = "") -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Pillow's own font, which is the same on every machine, unless `text` needs an installed one."""
    return _font(None if text.isascii() else _installed_font_for(text), size)


def lettering(*choices: str, otherwise: str | None = None) -> str:
    """The text to draw for the first choice that can be drawn.

    Pillow's own font has only ASCII. A choice that it can spell is preferred to one that needs an installed
    font. If none can be drawn, the result is `otherwise`, or the last choice with question marks.

    >>> lettering("Café"), lettering("투혼 1.3", "spirit.scx"), lettering("\U0010fffd 1.3")
    ('Cafe', 'spirit.scx', '? 1.3')
    """
    texts = [unicodedata.normalize("NFC", " ".join(choice.split())) for choice in choices]
    plain = [_without_accents(text) for text in texts]
    drawable = chain(filter(str.isascii, plain), (text for text in texts if _installed_font_for(text)))
    return next(filter(None, drawable), otherwise or plain[-1].encode("ascii", "replace").decode())


def _without_accents(text: str) -> str:
    parts = unicodedata.normalize("NFKD", text)
    return unicodedata.normalize("NFC", "".join(part for part in parts if not unicodedata.combining(part)))


@cache
def _font(file: str | None, size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size) if file is None else ImageFont.truetype(file, size)


def _installed_font_for(text: str) -> str | None:
    letters = set(text) - {" "}
    return next((file for file in FONT_FILES if all(_has_glyph(file, letter) for letter in letters)), None)


@cache
def _has_glyph(file: str, letter: str) -> bool:
    """A font draws every letter that it lacks in the same way, so compare with one that no font has."""
    try:
        drawn, missing = (bytes(_font(file, 16).getmask(each)) for each in (letter, "\uffff"))
    except OSError:  # The font is not installed.
        return False
    return letter.isprintable() and drawn != missing
