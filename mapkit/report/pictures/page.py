"""Finished pictures: panels side by side, under a title and over a legend."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageOps

from mapkit.report.header import MapFacts
from mapkit.report.pictures import style
from mapkit.report.pictures.canvas import Canvas
from mapkit.report.pictures.style import OVERSAMPLING, Color, Key

_MARGIN = 16
_TITLE_HEIGHT, _HEADING_HEIGHT, _LINE_HEIGHT, _KEY_HEIGHT = 56, 24, 18, 22
_SWATCH = (20, 14)
_LEAST_WIDTH = 480
_LETTER_WIDTH = 7  # A little more than the average in a note.
_THUMBNAIL = 400


class Panel(NamedTuple):
    """One view on a page, with a heading above it and notes, wrapped to its width, below."""

    view: Canvas | Image.Image
    heading: str = ""
    notes: Sequence[str] = ()
    color: Color = style.INK


def page(
    facts: MapFacts, subject: str, panels: Sequence[Panel | Canvas], *, columns: int | None = None
) -> Image.Image:
    """The panels under the map's name and `subject`, with one legend for all their canvases."""
    shown = [Panel(panel) if isinstance(panel, Canvas) else panel for panel in panels]
    keys = {key.text: key for panel in shown if isinstance(panel.view, Canvas) for key in panel.view.keys}
    body = _grid(shown, columns or (len(shown) if len(shown) <= 3 else math.ceil(math.sqrt(len(shown)))))
    width = max(body.width, _LEAST_WIDTH)
    legend = _legend(keys.values(), width)
    image = Image.new(
        "RGB", (width + 2 * _MARGIN, _TITLE_HEIGHT + body.height + legend.height + 22), style.PAPER
    )
    image.paste(body, (_MARGIN, _TITLE_HEIGHT))
    image.paste(legend, (_MARGIN, _TITLE_HEIGHT + body.height + 12))
    pen = ImageDraw.Draw(image)
    name = style.lettering(
        facts.header.name, facts.header.file, otherwise=(facts.header.hash or facts.header.chk_hash)[:12]
    )
    pen.text((_MARGIN, 27), _shortened(name, 24, width), style.INK, style.font(24, name), "ls")
    pen.text((_MARGIN, 47), _shortened(subject, 15, width), style.FAINT_INK, style.font(15), "ls")
    return image


def contact_sheet(pictures: Sequence[tuple[str, Image.Image]]) -> Image.Image:
    """Thumbnails of many pictures in a grid, each under its label."""
    panels: list[Panel] = []
    for label, picture in pictures:
        cell = picture.convert("RGB")
        cell.thumbnail((_THUMBNAIL, _THUMBNAIL), Image.Resampling.LANCZOS)
        panels.append(Panel(cell, style.lettering(label, otherwise=f"picture {len(panels) + 1}")))
    return ImageOps.expand(_grid(panels, math.ceil(math.sqrt(len(panels)))), _MARGIN, style.PAPER)


def _grid(panels: Sequence[Panel], columns: int) -> Image.Image:
    headed = any(panel.heading for panel in panels)
    cells = [_cell(panel, headed) for panel in panels]
    rows = [cells[first : first + columns] for first in range(0, len(cells), columns)]
    pitch = max(cell.width for cell in cells) + _MARGIN
    heights = [max(cell.height for cell in row) + _MARGIN for row in rows]
    image = Image.new("RGB", (pitch * len(rows[0]) - _MARGIN, sum(heights) - _MARGIN), style.PAPER)
    for index, row in enumerate(rows):
        for column, cell in enumerate(row):
            image.paste(cell, (column * pitch, sum(heights[:index])))
    return image


def _cell(panel: Panel, headed: bool) -> Image.Image:
    view = panel.view.image() if isinstance(panel.view, Canvas) else panel.view
    letters = view.width // _LETTER_WIDTH or 1
    lines = [line for note in panel.notes for line in textwrap.wrap(style.lettering(note), letters)]
    top = _HEADING_HEIGHT * headed
    below = top + view.height + 6 * bool(lines)
    image = Image.new("RGB", (view.width, below + _LINE_HEIGHT * len(lines)), style.PAPER)
    image.paste(view, (0, top))
    pen = ImageDraw.Draw(image)
    heading = _shortened(style.lettering(panel.heading), 15, view.width)
    pen.text((0, 16), heading, panel.color, style.font(15, heading), "ls")
    for row, line in enumerate(lines):
        pen.text((0, below + _LINE_HEIGHT * row + 13), line, style.FAINT_INK, style.font(13, line), "ls")
    return image


def _legend(keys: Iterable[Key], width: int) -> Image.Image:
    places, x, y = [], 0, 0
    for key in keys:
        length = _SWATCH[0] + 6 + math.ceil(style.font(13).getlength(key.text))
        if x and x + length > width:
            x, y = 0, y + _KEY_HEIGHT
        places.append((key, x, y))
        x += length + _MARGIN
    image = Image.new("RGB", (width, y + _KEY_HEIGHT * bool(places)), style.PAPER)
    pen = ImageDraw.Draw(image)
    for key, x, y in places:
        image.paste(_swatch(key), (x, y + 2))
        pen.text((x + _SWATCH[0] + 6, y + 14), key.text, style.FAINT_INK, style.font(13), "ls")
    return image


def _swatch(key: Key) -> Image.Image:
    width, height = (side * OVERSAMPLING for side in _SWATCH)
    image = Image.new("RGB", (width, height), style.PAPER)
    pen, stroke = ImageDraw.Draw(image, "RGBA"), 2 * OVERSAMPLING
    whole = (0, 0, width - 1, height - 1)
    if key.shape in ("fill", "hatch"):
        pen.rectangle(whole, key.color, style.faded(style.INK, 0.25), OVERSAMPLING)
    if key.shape == "hatch":
        for x in range(0, width + height, 5 * OVERSAMPLING):
            pen.line([(x, 0), (x - height, height)], style.faded(style.PAPER, 0.5), OVERSAMPLING)
    elif key.shape == "outline":
        pen.rectangle(whole, None, key.color, stroke - 1)
    elif key.shape == "dot":
        pen.circle((width / 2, height / 2), height / 2 - 1, key.color)
    elif key.shape in ("line", "dashes"):
        for start, stop in [(0.0, 1.0)] if key.shape == "line" else [(0, 0.38), (0.62, 1)]:
            pen.line([(start * width, height / 2), (stop * width, height / 2)], key.color, stroke + 1)
    return image.reduce(OVERSAMPLING)


def _shortened(text: str, size: int, width: float) -> str:
    font = style.font(size, text)
    if font.getlength(text) <= width:
        return text
    text = text[: max(int(width), 0) // 2]
    while text and font.getlength(text + "...") > width:
        text = text[:-1]
    return text + "..."
