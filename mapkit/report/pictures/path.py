"""A picture of a route, or of what blocks it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PIL import Image

from mapkit.report.pictures import style
from mapkit.report.pictures.overviews import overview
from mapkit.report.pictures.page import page
from mapkit.report.text import tally

if TYPE_CHECKING:
    from mapkit.analysis import Route
    from mapkit.map import Map


def draw_path(game_map: Map, route: Route) -> Image.Image:
    """The route with the chokes that it crosses; without one, the neutrals to remove."""
    canvas = overview(game_map)
    for px, word, color in ((route.start_px, "from", style.GREEN), (route.end_px, "to", style.ORANGE)):
        canvas.label(px, f"{word} {px.x},{px.y}", color)
    for choke in map(game_map.chokes.__getitem__, dict.fromkeys(route.chokes)):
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
    return page(game_map, f"{route.unit.short_name}: {outcome}", [canvas])
