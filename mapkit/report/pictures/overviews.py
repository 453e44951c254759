"""Pictures of a whole map: its objects, its terrain, its bases, its areas and chokes, or a route."""

import math
from collections.abc import Sized

import numpy as np
from PIL import Image

from mapkit.analysis import Base, Choke, Route
from mapkit.errors import MapError
from mapkit.game import COMMAND_CENTER, WALK_PX, Box, Pixel
from mapkit.report.header import MapFacts, size_and_tileset
from mapkit.report.pictures import style
from mapkit.report.pictures.canvas import Canvas
from mapkit.report.pictures.page import page
from mapkit.report.pictures.style import Color
from mapkit.report.text import tally

_RAMP_ARROW_PX = 56


def draw_info(facts: MapFacts) -> Image.Image:
    """The starts and the neutrals. Works without tile tables."""
    canvas = overview(facts)
    for tile in facts.analysis.start_tiles:
        footprint = COMMAND_CENTER.footprint_at(tile)
        canvas.box(footprint, fill=style.YELLOW, outline=style.PAPER, key="start")
        canvas.label(footprint, f"start {tile.x},{tile.y}", style.YELLOW)
    objects = counts(start=facts.analysis.start_tiles, neutral=facts.neutrals)
    return page(facts, f"{size_and_tileset(facts.header)}, {objects}", [canvas])


def draw_terrain(facts: MapFacts) -> Image.Image:
    """The ground alone."""
    walkable, buildable = facts.analysis.terrain.walkable.mean(), facts.analysis.terrain.buildable.mean()
    subject = f"{size_and_tileset(facts.header)}, {walkable:.0%} walkable, {buildable:.0%} buildable"
    return page(facts, subject, [Canvas(facts, size=_picture_size(facts))])


def draw_art(facts: MapFacts) -> Image.Image:
    """The map as the game shows it, at full size and with nothing over it."""
    if facts.art is None or facts.art.found is None:
        raise MapError("no_art", (facts.art and facts.art.problem) or "the map was loaded without art")
    return facts.art.found.picture(facts.analysis.terrain.bounds, facts.neutrals)


def draw_bases(facts: MapFacts) -> Image.Image:
    """Every base under its id, tied to its resources. Works without tile tables."""
    canvas = overview(facts)
    mark_bases(canvas, facts)
    for base in facts.analysis.bases:
        gas = f" + {len(base.geysers)} gas" if base.geysers else ""
        canvas.label(_site(base), f"{counts(mineral=base.minerals)}{gas}", size=11)
    return page(facts, counts(base=facts.analysis.bases, start=facts.analysis.starts), [canvas])


def draw_chokes(facts: MapFacts) -> Image.Image:
    """Every area and choke under its id, with each choke's width."""
    canvas = Canvas(facts, size=_picture_size(facts))
    _tint_areas(canvas, facts)
    canvas.neutrals(facts.neutrals)
    for area in facts.analysis.areas:
        canvas.badge(area.px, str(area.id), style.INK, size=11, key="area id")
    mark_chokes(canvas, facts)
    for choke in facts.analysis.chokes:
        canvas.label(choke.px, f"#{choke.id}: {choke.width_px} px", _choke_look(choke)[1], size=11)
    return page(facts, counts(area=facts.analysis.areas, choke=facts.analysis.chokes), [canvas])


def draw_path(facts: MapFacts, route: Route) -> Image.Image:
    """The route with the chokes that it crosses; without one, the neutrals to remove."""
    canvas = overview(facts)
    for px, word, color in ((route.start_px, "from", style.GREEN), (route.end_px, "to", style.ORANGE)):
        canvas.label(px, f"{word} {px.x},{px.y}", color)
    for choke in map(facts.analysis.chokes.__getitem__, dict.fromkeys(route.chokes)):
        canvas.line(choke.ends_px, style.INK, key="choke crossed")
        canvas.label(choke.ends_px[0], f"#{choke.id}", size=11)
    if route.found:
        canvas.line(route.waypoints_px, style.YELLOW, width=2.5, key="route")
    else:
        canvas.line([route.start_px, route.end_px], style.faded(style.RED, 0.7), dashed=True, key="no route")
    for box in dict.fromkeys(neutral.box for neutral in route.blocked_by):
        canvas.box(box, fill=style.RED, outline=style.INK, key="to remove")
    if route.blocked_by:
        canvas.label(route.blocked_by[0].box, f"remove {tally(route.blocked_by)}", style.RED)
    canvas.dot(route.start_px, style.GREEN, radius=5)
    canvas.dot(route.end_px, style.ORANGE, radius=5)
    outcome = route.reason.code.replace("_", " ") if route.reason else f"{route.length_px} px"
    return page(facts, f"{route.unit.short_name}: {outcome}", [canvas])


def overview(facts: MapFacts) -> Canvas:
    """The whole map with its neutrals, ready to draw on."""
    canvas = Canvas(facts, size=_picture_size(facts))
    canvas.neutrals(facts.neutrals)
    return canvas


def mark_bases(canvas: Canvas, facts: MapFacts) -> None:
    bases = facts.analysis.bases
    naturals = {start.natural for start in facts.analysis.starts}
    for start in facts.analysis.starts:
        if start.natural is not None:
            ends = [bases[start.base].px, bases[start.natural].px]
            canvas.line(ends, style.faded(style.ORANGE, 0.8), width=1.5, dashed=True, cased=False)
    for base in bases:
        if base.start:
            key, color = "start", style.YELLOW
        elif base.id in naturals:
            key, color = "natural", style.ORANGE
        elif base.island:
            key, color = "island", style.PINK
        else:
            key, color = "other base", style.INK
        for resource in base.resources:
            canvas.line([base.px, resource.px], style.faded(color, 0.4), width=1, cased=False)
        canvas.box(_site(base), fill=color, outline=style.PAPER, key=key)
        canvas.text(
            base.px, str(base.id), style.PAPER, size=round(min(max(68 * canvas.scale, 9), 18)), bold=True
        )
        for blocker in base.blocked_by:
            canvas.box(blocker.box, outline=style.RED, width=2, key="blocks a depot site")


def mark_chokes(canvas: Canvas, facts: MapFacts) -> None:
    for choke in facts.analysis.chokes:
        key, color = _choke_look(choke)
        canvas.line(choke.ends_px, color, width=3, key=key)
        if choke.high_area is not None and (uphill := _uphill(facts, choke)):
            (x, y), (across, down) = choke.px, uphill
            canvas.line([(x, y), (x + across, y + down)], color, width=1.5, arrow=True)
        for end in choke.ends_px:
            canvas.dot(end, color, radius=2)


def counts(**things: Sized) -> str:
    """Such as "2 bases, 1 start"."""
    return ", ".join(f"{len(of)} {noun}{'s' * (len(of) != 1)}" for noun, of in things.items())


def _choke_look(choke: Choke) -> tuple[str, Color]:
    if choke.blocked_by:
        return "blocked choke", style.RED
    return ("choke", style.INK) if choke.high_area is None else ("ramp choke, arrow uphill", style.YELLOW)


def _uphill(facts: MapFacts, choke: Choke) -> tuple[float, float] | None:
    """The vector of a ramp's arrow: at right angles to the choke, pointing into its high area."""
    (x0, y0), (x1, y1) = choke.ends_px
    length = math.hypot(x1 - x0, y1 - y0) or 1
    for sign in (1, -1):
        across, down = sign * (y1 - y0) / length, sign * (x0 - x1) / length
        for reach in (16, 32):
            px = Pixel(round(choke.px.x + across * reach), round(choke.px.y + down * reach))
            if facts.analysis.partition.area_at(px) == choke.high_area:
                return across * _RAMP_ARROW_PX, down * _RAMP_ARROW_PX
    return None


def _tint_areas(canvas: Canvas, facts: MapFacts) -> None:
    """Tint each area. Of the colours that no neighbour has, it gets the one used least so far."""
    chosen: list[int] = []
    for area in facts.analysis.areas:
        neighbours = (facts.analysis.chokes[choke].beyond(area.id) for choke in area.chokes)
        used = {chosen[other] for other in neighbours if other < area.id}
        chosen.append(min(range(len(style.SERIES)), key=lambda color: (color in used, chosen.count(color))))
    palette = np.array([*(style.faded(style.SERIES[i], 0.27) for i in chosen), (0, 0, 0, 0)], dtype=np.uint8)
    canvas.tint(palette[facts.analysis.partition.area_by_cell], WALK_PX)


def _site(base: Base) -> Box:
    return COMMAND_CENTER.footprint_at(base.tile)


def _picture_size(facts: MapFacts) -> int:
    """Eight pixels a tile on a ladder map, and not much less on the largest."""
    return min(max(8 * max(facts.header.size_tiles), 768), 1536)
