"""The heat map of a threat."""

import numpy as np
from PIL import Image

from mapkit.game import WALK_PX, Pixel, Unit, spoken
from mapkit.planning.threat import Threat
from mapkit.report.header import MapFacts
from mapkit.report.pictures import style
from mapkit.report.pictures.canvas import Canvas
from mapkit.report.pictures.overviews import counts, overview
from mapkit.report.pictures.page import page
from mapkit.report.pictures.style import Key
from mapkit.report.threat import Danger

# From the least damage to the most, ever brighter and more opaque.
_HEAT = (
    (130, 30, 130, 120),
    (205, 45, 95, 145),
    (250, 105, 50, 165),
    (255, 180, 55, 185),
    (255, 245, 165, 210),
)
_CONTOUR_COLORS = (style.INK, style.TEAL, style.BLUE, style.PINK, style.PURPLE)
# Enemies of one type in a square of this side share a label.
_SQUAD_PX = 256
_MOST_LABELS = 30


def draw_threat(facts: MapFacts, threat: Threat, found: Danger, start: Pixel | None) -> Image.Image:
    """The damage as heat, under the enemies and what was `found` for a unit at `start`."""
    contours, safe, route = found.contours, found.safe_px, found.route_px
    canvas = overview(facts)
    _heat(canvas, threat)
    levels = sorted({contour.dps for contour in contours})
    for contour in contours:
        color = _CONTOUR_COLORS[levels.index(contour.dps) % len(_CONTOUR_COLORS)]
        key = f"{contour.dps:g} dps contour" if contour.dps else "just out of reach"
        canvas.line(contour.points_px, color, width=1.5, cased=False, key=key)
    for enemy in threat.enemies:
        canvas.dot(enemy.px, style.RED, radius=3, key="enemy")
    if route:
        canvas.line(route, style.GREEN, width=3, arrow=True, key="route")
    if start:
        canvas.dot(start, style.INK, radius=4)
        canvas.label(start, "from")
    if safe and safe != start:
        canvas.dot(safe, style.BLUE, radius=5, key="nearest safe spot")
        canvas.label(safe, "safe", style.BLUE)
    squads: dict[object, list[Unit]] = {}
    for enemy in threat.enemies:
        squads.setdefault((enemy.type, enemy.px.x // _SQUAD_PX, enemy.px.y // _SQUAD_PX), []).append(enemy)
    for first, *others in squads.values() if len(squads) <= _MOST_LABELS else ():
        canvas.label(
            first.box.grown(12), f"{len(others) + 1} x " * bool(others) + spoken(first.type), size=11
        )
    moving = f", {threat.seconds:g} s ahead" if threat.seconds else ""
    subject = f"threat to one {spoken(threat.unit)} from {counts(unit=threat.enemies)}{moving}"
    return page(facts, subject, [canvas])


def _heat(canvas: Canvas, threat: Threat) -> None:
    dps = threat.dps_by_cell
    if not (peak := float(dps.max())):
        return
    # A square-root scale keeps one marine visible beside an army.
    stops = np.linspace(0, 1, len(_HEAT))
    shares = np.sqrt(dps / peak)
    colors = np.stack([np.interp(shares, stops, channel) for channel in zip(*_HEAT, strict=True)], axis=-1)
    colors[dps == 0, 3] = 0
    canvas.tint(colors.astype(np.uint8), WALK_PX, smooth=True)
    canvas.keys += [
        Key(f"{peak * s * s:.0f} dps", color) for s, color in zip(stops[1:], _HEAT[1:], strict=True)
    ]
