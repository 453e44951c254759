"""The colours and lettering that all pictures share."""

import unicodedata
from functools import cache
from typing import Literal, NamedTuple

from PIL import ImageFont

#: Red, green and blue, and optionally an opacity, each from 0 to 255.
Color = tuple[int, ...]
Shape = Literal["fill", "outline", "dot", "ring", "line", "dashes", "hatch"]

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


@cache
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Pillow's own font, so that a picture does not depend on what a machine has installed."""
    return ImageFont.load_default(size)


def lettering(*choices: str) -> str:
    """The first choice that the font, which has only ASCII, can spell; else what it can of the last.

    >>> lettering("Café"), lettering("투혼 1.3", "spirit.scx"), lettering("투혼 1.3")
    ('Cafe', 'spirit.scx', '?? 1.3')
    """
    text = ""
    for choice in choices:
        parts = unicodedata.normalize("NFKD", " ".join(choice.split()))
        text = unicodedata.normalize("NFC", "".join(c for c in parts if not unicodedata.combining(c)))
        if text and text.isascii():
            break
    return text.encode("ascii", "replace").decode()
