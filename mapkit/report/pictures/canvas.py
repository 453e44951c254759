"""A drawing surface over a map."""

from __future__ import annotations

import copy
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageOps

from mapkit.game import TILE_PX, Box, Building, Neutral, Pixel, Tile, Unit
from mapkit.report.header import MapFacts
from mapkit.report.pictures import style
from mapkit.report.pictures.backdrop import paint_terrain, terrain_keys
from mapkit.report.pictures.labels import Label, Rect, draw_labels, overlap
from mapkit.report.pictures.style import OVERSAMPLING, Color, Key

Point = tuple[float, float]

_DASH, _SPACE = 6 * OVERSAMPLING, 4 * OVERSAMPLING
_GRID = style.faded(style.INK, 0.13)


def tile_box(tile: Tile, size_tiles: tuple[int, int] = (1, 1)) -> Box:
    (x, y), (width, height) = tile, size_tiles
    return Box(x * TILE_PX, y * TILE_PX, (x + width) * TILE_PX - 1, (y + height) * TILE_PX - 1)


def close_up(
    facts: MapFacts, boxes: Iterable[Box], *, margin_tiles: int = 3, least_tiles: int | tuple[int, int] = 20
) -> Box:
    """A window of whole tiles round `boxes`, moved and if need be cut to lie on the map.

    It is square, unless `least_tiles` gives a width and a height.
    """
    spans = Box.around(boxes).grown(margin_tiles * TILE_PX).cells(TILE_PX)[::-1]
    needed = [span.stop - span.start for span in spans]
    least = (max(*needed, least_tiles),) * 2 if isinstance(least_tiles, int) else least_tiles
    sides = list(map(max, needed, least))
    left, top = (
        max(min((span.start + span.stop - side) // 2, limit - side), 0)
        for span, side, limit in zip(spans, sides, facts.header.size_tiles, strict=True)
    )
    return tile_box(Tile(left, top), (sides[0], sides[1])).clipped(facts.analysis.terrain.bounds)


class Canvas:
    """The terrain of a map, or of a `window` on it, `size` picture pixels along its longer side.

    Positions are map pixels; widths, radii and text sizes are picture pixels. `keys` collects the legend:
    the terrain's, and whatever is drawn with a `key`.

    With `art`, and if the map has any, the canvas starts as the game's picture at full size, under a grid.
    """

    def __init__(
        self, facts: MapFacts, window: Box | None = None, *, size: int = 1024, art: bool = False
    ) -> None:
        bounds = facts.analysis.terrain.bounds
        self.window = window = bounds if window is None else window.clipped(bounds)
        width, height = window.right - window.left + 1, window.bottom - window.top + 1
        self.art = facts.art.found if art and facts.art else None
        #: Picture pixels per map pixel.
        self.scale = 1 if self.art else size / max(width, height)
        wide, tall = (max(round(side * self.scale), 1) * OVERSAMPLING for side in (width, height))
        large = wide, tall
        if self.art:
            self._image = self.art.picture(window, facts.neutrals).resize(large, Image.Resampling.NEAREST)
            self.keys: list[Key] = []
        elif not facts.analysis.terrain_known:
            color = style.mixed(style.UNWALKABLE, style.FAINT_INK, 0.2)
            self._image = Image.new("RGB", large, color)
            self.keys = [Key("terrain unknown: no tile tables", color)]
        else:
            self._image = paint_terrain(facts.analysis.terrain, window, large)
            self.keys = terrain_keys(facts.analysis.terrain, window)
        self._pen = ImageDraw.Draw(self._image, "RGBA")
        self._labels: list[Label] = []
        self._marks: list[Rect] = []
        if self.art:
            for at in range(0, max(large), TILE_PX * OVERSAMPLING):
                self._pen.rectangle((at, 0, at + OVERSAMPLING - 1, tall), _GRID)
                self._pen.rectangle((0, at, wide, at + OVERSAMPLING - 1), _GRID)

    def copy(self) -> Canvas:
        """Another canvas that starts as this one is now, which saves painting the terrain again."""
        other = copy.copy(self)
        other._image = self._image.copy()
        other._pen = ImageDraw.Draw(other._image, "RGBA")
        other.keys, other._labels, other._marks = self.keys[:], self._labels[:], self._marks[:]
        return other

    def neutrals(self, neutrals: Iterable[Neutral]) -> None:
        """Resources and other neutrals, at their collision boxes. Those that block nothing are hollow."""
        for neutral in neutrals:
            if not neutral.box.overlaps(self.window):
                continue
            if neutral.blocks and self.art and self.art.sprite(neutral.type, neutral.amount):
                continue  # It is in the game's picture already.
            if neutral.type.is_mineral:
                key, color = "minerals", style.MINERAL
            elif neutral.type.is_resource:
                key, color = "gas", style.GAS
            else:
                key, color = "neutral", style.NEUTRAL
            if neutral.blocks:
                self.box(neutral.box, fill=color, outline=style.mixed(color, style.PAPER, 0.6), key=key)
            else:
                self.box(neutral.box, outline=style.NEUTRAL, key="neutral, not blocking")

    def sprites(self, things: Iterable[Building | Unit]) -> None:
        """Buildings and units in the game's art, units on top. Without art, this draws nothing."""
        if self.art is None:
            return
        for thing in sorted(things, key=lambda thing: (not thing.type.is_building, thing.px.y)):
            if sprite := self.art.sprite(thing.type):
                x, y = self._at((thing.px.x - sprite.width // 2, thing.px.y - sprite.height // 2), 0)
                large = ImageOps.scale(sprite, OVERSAMPLING, Image.Resampling.NEAREST)
                self._image.paste(large, (round(x), round(y)), large)
                self._marks.append(self._rect(thing.box))
            else:
                self.box(thing.box, fill=style.FAINT_INK)

    def site(self, building: Building, number: str, name: str, color: Color, *, key: str) -> None:
        """A building's footprint round its sprite or collision box, with its number and its name."""
        footprint = building.footprint
        if not self.art:
            self.box(building.box, fill=color, outline=style.mixed(color, style.PAPER, 0.55), key=key)
        self.box(footprint, outline=color, width=2 if self.art else 1, key=key)
        self.badge((footprint.left + 12, footprint.top + 12), number, color)
        # The name keeps off a sprite, and without one off the gaps round the box.
        at = self._at((building.px.x, footprint.bottom - 3 if self.art else building.px.y + 12))
        font = style.font(11 * OVERSAMPLING)
        self._pen.text(at, name, style.INK, font, "md", stroke_width=3, stroke_fill=style.PAPER)

    def box(
        self,
        box: Box,
        *,
        fill: Color | None = None,
        outline: Color | None = None,
        width: float = 1,
        dashed: bool = False,
        key: str | None = None,
    ) -> None:
        """A rectangle. Labels keep off one with a solid fill. One outside the window gets no key."""
        if not box.overlaps(self.window):
            return
        left, top, right, bottom = rect = self._rect(box)
        inner = (left, top, max(right - 1, left), max(bottom - 1, top))
        if fill:
            self._pen.rectangle(inner, fill)
        if fill and min(fill[3:], default=255) > 127:
            self._marks.append(rect)
        if outline and dashed:
            corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
            for dash in _dashes(corners):
                self._pen.line(dash, outline, round(width * OVERSAMPLING))
        elif outline:
            self._pen.rectangle(inner, None, outline, round(width * OVERSAMPLING))
        self._note(key, fill or outline, "fill" if fill else "outline")

    def line(
        self,
        points: Sequence[Point],
        color: Color,
        *,
        width: float = 2,
        dashed: bool = False,
        arrow: bool = False,
        cased: bool = True,
        key: str | None = None,
    ) -> None:
        """A line through `points`. A `cased` one has a dark edge, so that it shows on any ground."""
        path = [self._at(point) for point in points]
        pieces = list(_dashes(path)) if dashed else [path]
        strokes = [(style.faded(style.PAPER, 0.55), width + 2)] * cased + [(color, width)]
        for ink, thickness in strokes:
            for piece in pieces:
                self._pen.line(piece, ink, round(thickness * OVERSAMPLING), "curve")
        if arrow and (tail := next((point for point in path[::-1] if point != path[-1]), None)):
            x, y = path[-1]
            heading, length = math.atan2(y - tail[1], x - tail[0]), (5 + 2.5 * width) * OVERSAMPLING
            barbs = [
                (x - length * math.cos(heading + s), y - length * math.sin(heading + s)) for s in (-0.5, 0.5)
            ]
            tip = (x + width * OVERSAMPLING * math.cos(heading), y + width * OVERSAMPLING * math.sin(heading))
            self._pen.polygon([tip, *barbs], color)
        self._note(key, color, "dashes" if dashed else "line")

    def dot(self, px: Point, color: Color, *, radius: float = 4, key: str | None = None) -> None:
        """A disc of a fixed size in the picture. Labels keep off it."""
        rect = _square(self._at(px), (radius + 1) * OVERSAMPLING)
        self._pen.ellipse(rect, color, style.PAPER, OVERSAMPLING)
        self._marks.append(rect)
        self._note(key, color, "dot")

    def badge(self, px: Point, text: str, color: Color, *, size: int = 12, key: str | None = None) -> None:
        """A disc with a number or a letter on it."""
        radius = max(0.8 * size, style.font(size).getlength(text) / 2 + 3)
        self.dot(px, color, radius=radius, key=key)
        self.text(px, text, style.PAPER, size=size, bold=True)

    def text(
        self, px: Point, text: str, color: Color = style.INK, *, size: int = 12, bold: bool = False
    ) -> None:
        """Text centred exactly on `px`."""
        font = style.font(size * OVERSAMPLING)
        self._pen.text(self._at(px), text, color, font, "mm", 2, "center", stroke_width=0.5 * bold)
        self._marks.append(self._pen.textbbox(self._at(px), text, font, "mm", 2, "center"))

    def label(self, subject: Pixel | Box, text: str, color: Color = style.INK, *, size: int = 12) -> None:
        """Text beside a point or a box, on top of everything else. Earlier labels are placed first."""
        box = subject if isinstance(subject, Box) else Box.at(subject)
        if box.overlaps(self.window):
            self._labels.append(Label(self._rect(box.clipped(self.window)), text, color, size))

    def tint(self, colors: NDArray[np.uint8], cell_px: int, *, smooth: bool = False) -> None:
        """Lay a `[y, x, RGBA]` grid that covers the whole map over the terrain."""
        left, top, right, bottom = self.window
        crop = (left / cell_px, top / cell_px, (right + 1) / cell_px, (bottom + 1) / cell_px)
        method = Image.Resampling.BILINEAR if smooth else Image.Resampling.NEAREST
        layer = Image.fromarray(colors).resize(self._image.size, method, crop)
        self._image.paste(layer, mask=layer)

    def wash(self, boxes: Iterable[Box], color: Color, *, key: str | None = None) -> None:
        """Tint the union of `boxes` evenly with a faded colour."""
        mask = Image.new("L", self._image.size)
        for box in boxes:
            left, top, right, bottom = map(round, self._rect(box))
            mask.paste(color[3], (left, top, right, bottom))
        self._image.paste(color[:3], mask=mask)
        self._note(
            key, style.mixed(style.CLIFF if self.art else style.LEVELS[0], color, color[3] / 255), "fill"
        )

    def inset(self, image: Image.Image) -> None:
        """Put a small picture in the corner where it hides the fewest marks."""
        (width, height), margin = (side * OVERSAMPLING for side in image.size), 6 * OVERSAMPLING
        corners = [
            (x, y, x + width, y + height)
            for y in (margin, self._image.height - height - margin)
            for x in (margin, self._image.width - width - margin)
        ]

        def crowding(corner: Rect) -> float:
            # Marks near the corner count too, since their labels need room.
            around = _square((corner[0] + width / 2, corner[1] + height / 2), max(width, height))
            return sum(8 * overlap(corner, mark) + overlap(around, mark) for mark in self._marks)

        rect = min(corners, key=crowding)
        self._image.paste(image.resize((width, height), Image.Resampling.NEAREST), rect[:2])
        self._pen.rectangle(rect, None, style.PAPER, 2 * OVERSAMPLING)
        self._marks.append(rect)

    def image(self) -> Image.Image:
        """The finished picture, without a title or a legend."""
        image = self._image.copy()
        draw_labels(ImageDraw.Draw(image, "RGBA"), self._labels, self._marks, image.size)
        return image.reduce(OVERSAMPLING)

    def _note(self, text: str | None, color: Color | None, shape: style.Shape) -> None:
        if text and color and all(key.text != text for key in self.keys):
            self.keys.append(Key(text, color, shape))

    def _at(self, px: Point, within: float = 0.5) -> Point:
        factor = self.scale * OVERSAMPLING
        return (px[0] + within - self.window.left) * factor, (px[1] + within - self.window.top) * factor

    def _rect(self, box: Box) -> Rect:
        (left, top), (right, bottom) = self._at((box.left, box.top), 0), self._at((box.right, box.bottom), 1)
        return round(left), round(top), round(right), round(bottom)


def _square(middle: Point, radius: float) -> Rect:
    return middle[0] - radius, middle[1] - radius, middle[0] + radius, middle[1] + radius


def _dashes(path: Sequence[Point]) -> Iterator[list[Point]]:
    walked = np.cumsum([0, *(math.dist(*leg) for leg in pairwise(path))])
    xs, ys = zip(*path, strict=True)
    for start in np.arange(0, walked[-1], _DASH + _SPACE):
        stops = [start, *walked[(walked > start) & (walked < start + _DASH)], start + _DASH]
        yield [(float(np.interp(stop, walked, xs)), float(np.interp(stop, walked, ys))) for stop in stops]
