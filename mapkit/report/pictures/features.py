"""A picture of a map's special features."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from mapkit.analysis import Symmetry
from mapkit.analysis.features import TANK_RANGE_PX, Feature, model
from mapkit.game import COMMAND_CENTER, Pixel, game_distance, unit_type
from mapkit.report.features import summary, symmetry_summary
from mapkit.report.header import MapFacts
from mapkit.report.pictures import style
from mapkit.report.pictures.canvas import Canvas, tile_box
from mapkit.report.pictures.overviews import counts, overview
from mapkit.report.pictures.page import page

_COLORS = {
    "island_base": style.PINK,
    "island_start": style.PINK,
    "back_door": style.RED,
    "openable_path": style.ORANGE,
    "narrow_entrance": style.YELLOW,
    "mineral_walk": style.TEAL,
    "assimilator_gate": style.GREEN,
    "cliffable_natural": style.YELLOW,
    "exposed_main": style.RED,
    "no_natural_gas": style.GREEN,
    "back_natural": style.BLUE,
    "neutral_spell": style.PURPLE,
    "asymmetric_starts": style.INK,
}


def draw_features(facts: MapFacts, features: Sequence[Feature], symmetry: Symmetry) -> Image.Image:
    """Each feature under its kind, with what a bot would use: drop spots, patches to click, and so on."""
    canvas = overview(facts)
    exposed = (tile for each in features if isinstance(each, model.ExposedMain) for tile in each.tiles)
    canvas.wash(map(tile_box, exposed), style.faded(_COLORS["exposed_main"], 0.45))
    naturals = {start.natural for start in facts.analysis.starts}
    for base in facts.analysis.bases:
        footprint = COMMAND_CENTER.footprint_at(base.tile)
        canvas.box(footprint, fill=style.FAINT_INK, outline=style.PAPER, key="base: S start, N natural")
        if base.start or base.id in naturals:
            canvas.text(base.px, "S" if base.start else "N", style.PAPER, bold=True)
    for feature in features:
        color, name = _COLORS[feature.kind], feature.kind.replace("_", " ")
        _mark(canvas, feature, color)
        canvas.dot(feature.px, color, radius=3, key=name)
        canvas.label(feature.px, f"{name}\n{summary(feature)}", color, size=11)
    subject = f"{counts(feature=features)}; symmetry: {symmetry_summary(symmetry)}"
    return page(facts, subject, [canvas])


def _tank_reach(px: Pixel) -> list[Pixel]:
    """The outline of what a tank sieged at `px` hits, which by the game's distance is not a circle."""
    angles = np.linspace(0, 2 * np.pi, 145)
    far = np.rint(TANK_RANGE_PX * np.array([np.cos(angles), np.sin(angles)])).astype(np.int64)
    gaps = far * TANK_RANGE_PX // game_distance(far[0], far[1])
    return [Pixel(px.x + x, px.y + y) for x, y in (gaps + np.sign(far) * unit_type("tank").left).T.tolist()]


def _mark(canvas: Canvas, feature: model.Feature, color: style.Color) -> None:
    match feature:
        case model.IslandBase(ferry=ferry) | model.IslandStart(ferry=ferry) if ferry:
            canvas.line([ferry.board_px, ferry.land_px], color, dashed=True, arrow=True, key="shortest ferry")
        case model.BackDoor() | model.OpenablePath():
            for box in dict.fromkeys(neutral.box for neutral in feature.to_clear):
                canvas.box(box, outline=color, width=2)
            canvas.line(feature.sides_px, color, arrow=isinstance(feature, model.BackDoor))
        case model.NarrowEntrance() | model.AssimilatorGate():
            canvas.line(feature.sides_px, color, width=3)
        case model.MineralWalk(method="gather"):
            for walk in feature.walks:
                canvas.line([walk.from_px, walk.click.px], color, width=1.5, arrow=True, key="patch to click")
        case model.CliffableNatural():
            canvas.line(_tank_reach(feature.px), color, width=1.5, cased=False, key="sieged tank's range")
            for resource in feature.minerals + feature.geysers:
                canvas.box(resource.box, outline=color, width=2)
        case model.NeutralSpell():
            canvas.box(feature.box_px, outline=color, width=1.5, dashed=True)
