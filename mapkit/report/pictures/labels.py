"""Labels that keep clear of each other and of the marks on a picture."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from PIL import ImageDraw

from mapkit.report.pictures import style
from mapkit.report.pictures.style import OVERSAMPLING, Color

#: Left, top, right and bottom in the pixels of the oversampled picture.
Rect = tuple[float, float, float, float]

_PADDING = 3 * OVERSAMPLING
_DISTANCES = tuple(distance * OVERSAMPLING for distance in (3, 14, 28, 46, 68))
_DIRECTIONS = ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1))
# A place's cost is the area that the label would cover there, plus this for each pixel from its subject.
_DISTANCE_COST = 4.0


class Label(NamedTuple):
    subject: Rect
    text: str
    color: Color
    size: int


def draw_labels(
    pen: ImageDraw.ImageDraw, labels: list[Label], marks: list[Rect], size: tuple[int, int]
) -> None:
    """Put each label, in order, where it covers least. One far from its subject is joined to it by a line."""
    taken = [(mark, 1.0) for mark in marks]
    placed = []
    for label in labels:
        font = style.font(label.size * OVERSAMPLING)
        lines = label.text.split("\n")
        width = max(map(font.getlength, lines)) + 2 * _PADDING
        height = len(lines) * (label.size + 2) * OVERSAMPLING + _PADDING
        rect, distance = _best_place(label.subject, width, height, taken, size)
        taken.append((rect, 5.0))
        placed.append((label, rect))
        if distance > _DISTANCES[0]:
            end = _nearest_in(label.subject, _middle(rect))
            pen.line([_nearest_in(rect, end), end], style.faded(label.color, 0.9), OVERSAMPLING)
    for label, rect in placed:
        pen.rounded_rectangle(rect, _PADDING, style.faded(style.PAPER, 0.82))
        font = style.font(label.size * OVERSAMPLING)
        pen.text(_middle(rect), label.text, label.color, font, "mm", 2 * OVERSAMPLING, "center")


def _best_place(
    subject: Rect, width: float, height: float, taken: list[tuple[Rect, float]], size: tuple[int, int]
) -> tuple[Rect, int]:
    reach_x, reach_y = width + _DISTANCES[-1], height + _DISTANCES[-1]
    around = (subject[0] - reach_x, subject[1] - reach_y, subject[2] + reach_x, subject[3] + reach_y)
    near = [(rect, weight) for rect, weight in taken if overlap(rect, around)]

    def cost(place: tuple[Rect, int]) -> float:
        covered = sum(overlap(place[0], rect) * weight for rect, weight in near)
        return covered + 5 * overlap(place[0], subject) + _DISTANCE_COST * place[1]

    return min(_places(subject, width, height, size), key=cost)


def _places(subject: Rect, width: float, height: float, size: tuple[int, int]) -> Iterator[tuple[Rect, int]]:
    x, y = _middle(subject)
    for distance in _DISTANCES:
        for across, down in _DIRECTIONS:
            gap = distance / math.hypot(across, down)
            left = x + across * ((subject[2] - subject[0] + width) / 2 + gap) - width / 2
            top = y + down * ((subject[3] - subject[1] + height) / 2 + gap) - height / 2
            left, top = max(min(left, size[0] - width - 2), 2), max(min(top, size[1] - height - 2), 2)
            yield (left, top, left + width, top + height), distance


def _middle(rect: Rect) -> tuple[float, float]:
    return (rect[0] + rect[2]) / 2, (rect[1] + rect[3]) / 2


def _nearest_in(rect: Rect, point: tuple[float, float]) -> tuple[float, float]:
    return min(max(point[0], rect[0]), rect[2]), min(max(point[1], rect[1]), rect[3])


def overlap(one: Rect, other: Rect) -> float:
    width = min(one[2], other[2]) - max(one[0], other[0])
    height = min(one[3], other[3]) - max(one[1], other[1])
    return max(width, 0) * max(height, 0)
