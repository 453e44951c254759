"""Close-ups of walls."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from mapkit.game import COMMAND_CENTER, Box, Building, Pixel, UnitType
from mapkit.planning.walls import Gap, Wall
from mapkit.report.pictures import style
from mapkit.report.pictures.canvas import Canvas, close_up
from mapkit.report.pictures.overviews import counted, mark_bases, mark_chokes, overview
from mapkit.report.pictures.page import Panel, page
from mapkit.report.pictures.style import Color

if TYPE_CHECKING:
    from mapkit.map import Map

_PANEL_SIZE, _LOCATOR_SIZE = 560, 104
_ROLES = {
    "wall": ("wall building", style.BLUE),
    "support": ("supporting building", style.TEAL),
    "defense": ("defence", style.PINK),
}
_STATUS_COLORS = {"sealed": style.GREEN, "plugged": style.GREEN, "none": style.ORANGE}
_ENEMY_GROUND = (235, 50, 60, 84)
_LEAST_LETTERING = 9
_NICKNAMES = {
    "supply_depot": "depot", "photon_cannon": "cannon", "cybernetics_core": "core", "hydralisk_den": "den",
    "evolution_chamber": "evo", "sunken_colony": "sunken", "spore_colony": "spore",
    "missile_turret": "turret", "siege_tank_tank_mode": "tank", "siege_tank_siege_mode": "sieged tank",
}  # fmt: skip


def draw_walls(game_map: Map, walls: Sequence[Wall]) -> Image.Image:
    """A close-up of each planned or checked wall. Buildings are numbered as in the JSON, from 0."""
    if not walls:
        return page(game_map, "no walls", [overview(game_map)])
    minimap = Canvas(game_map, size=_LOCATOR_SIZE)
    subject = f"{counted(len(walls), 'wall')}, buildings numbered in build order"
    return page(game_map, subject, [_panel(game_map, wall, minimap) for wall in walls])


def draw_analysis(game_map: Map, walls: Sequence[Wall] = ()) -> Image.Image:
    """Bases, chokes and walls on the whole map. Of several walls for one place, the first is shown."""
    canvas = overview(game_map)
    mark_chokes(canvas, game_map)
    mark_bases(canvas, game_map)
    places = set()
    for wall in sorted(walls, key=lambda wall: (wall.race == "terran") != (wall.at == "main")):
        if wall.buildings and (place := (wall.start_tile, wall.chokes)) not in places:
            places.add(place)
            color = {"terran": style.BLUE, "protoss": style.TEAL, "zerg": style.PURPLE}[wall.race]
            for building in wall.buildings:
                canvas.box(building.box, fill=color, outline=style.PAPER, key=f"{wall.race} wall")
    counts = ((game_map.bases, "base"), (game_map.areas, "area"), (game_map.chokes, "choke"))
    return page(game_map, ", ".join(counted(len(things), noun) for things, noun in counts), [canvas])


def spoken(kind: UnitType) -> str:
    """A type's name as players say it."""
    return _NICKNAMES.get(kind.short_name, kind.short_name.replace("_", " "))


def mark_building(
    canvas: Canvas, building: Building, color: Color, text: str, key: str | None = None
) -> None:
    """The footprint as an outline and the collision box filled, with `text` on it or else beside it."""
    box = building.box
    canvas.box(building.footprint, fill=style.faded(style.PAPER, 0.3))
    canvas.box(building.footprint, outline=style.faded(style.INK, 0.6), key="footprint")
    canvas.box(box, fill=color, outline=style.mixed(color, style.PAPER, 0.55), key=key)
    width, height = building.type.width * canvas.scale - 4, building.type.height * canvas.scale - 2
    lines = text.split("\n")
    for size in range(14, _LEAST_LETTERING - 1, -1):
        if max(map(style.font(size).getlength, lines)) <= width and len(lines) * (size + 1) <= height:
            canvas.text(box.center, text, style.PAPER, size=size, bold=True)
            return
    canvas.text(box.center, lines[0], style.PAPER, size=12, bold=True)
    canvas.label(box, " ".join(lines[1:]), color, size=11)


def _panel(game_map: Map, wall: Wall, minimap: Canvas) -> Panel:
    canvas = Canvas(game_map, _window(game_map, wall), size=_PANEL_SIZE)
    _mark_enemy_ground(canvas, game_map, wall)
    canvas.neutrals(game_map.neutrals)
    for tile in dict.fromkeys((wall.start_tile, *wall.protects_tiles)):
        if (site := COMMAND_CENTER.footprint_at(tile)).overlaps(canvas.window):
            canvas.box(site, fill=style.faded(style.INK, 0.18), outline=style.INK, dashed=True)
            canvas.text(site.center, "main" if tile == wall.start_tile else "base", size=13)
    if not wall.buildings:
        for choke in wall.chokes:
            canvas.line(game_map.chokes[choke].ends_px, style.ORANGE, dashed=True, key="choke left open")
    for neutral in wall.relies_on:
        if neutral.box.overlaps(canvas.window):
            canvas.box(neutral.box, outline=style.ORANGE, width=2, key="neutral relied on")
    _mark_buildings(canvas, wall)
    for gap in wall.gaps:
        _mark_gap(canvas, gap, wall)
    _mark_units(canvas, wall)
    canvas.inset(_locator(minimap, canvas.window, wall))
    x, y = wall.start_tile
    verdict = {"none": "no wall", "open": "open", "illegal": "illegal"}.get(wall.status, wall.status)
    against = "" if wall.status == "illegal" else f" against {spoken(wall.against)}"
    heading = f"Start {x},{y}, {wall.race} {wall.at}: {verdict}{against}"
    return Panel(canvas, heading, _notes(wall), _STATUS_COLORS.get(wall.status, style.RED))


def _window(game_map: Map, wall: Wall) -> Box:
    boxes = [building.footprint for building in wall.buildings] + [plug.box for plug in wall.plugs]
    if wall.leak:
        boxes.append(Box.at(wall.leak.px))
    if not boxes:
        boxes = [Box.at(end) for choke in wall.chokes for end in game_map.chokes[choke].ends_px]
    if not boxes:
        return close_up(game_map, [COMMAND_CENTER.footprint_at(wall.start_tile)], least_tiles=48)
    return close_up(game_map, boxes, margin_tiles=3, least_tiles=16)


def _mark_enemy_ground(canvas: Canvas, game_map: Map, wall: Wall) -> None:
    """Everything that the unit's box can cover, coming from another start. It shows which side is which."""
    if wall.leak or not wall.buildings:
        return
    space = game_map._analysis.ground.adding((*wall.buildings, *wall.plugs)).free_space(wall.against)
    others = (COMMAND_CENTER.footprint_at(tile) for tile in game_map.start_tiles if tile != wall.start_tile)
    regions = {region for site in others for region in space.regions_in(site)}
    runs = space.runs_in(wall.against.centers_hitting(canvas.window))
    runs = runs[np.isin(space.regions[runs], list(regions))]
    unit = wall.against
    sides = np.column_stack(space.runs[:4])[runs] + np.array([-unit.left, -unit.up, unit.right, unit.down])
    if len(sides):
        canvas.wash(map(Box._make, sides.tolist()), _ENEMY_GROUND, key=f"enemy {spoken(unit)} can reach")


def _mark_buildings(canvas: Canvas, wall: Wall) -> None:
    refused = {fault.building for fault in wall.faults}
    for index, building in enumerate(wall.buildings):
        key, color = _ROLES.get(building.role, _ROLES["support"])
        if index in refused:
            key, color = "cannot be built", style.RED
        elif index == wall.gate:
            key, color = "gate: lifts to let units out", style.YELLOW
        name = spoken(building.type).replace(" ", "\n")
        mark_building(canvas, building, color, f"{index}\n{name}", key)


def _mark_gap(canvas: Canvas, gap: Gap, wall: Wall) -> None:
    """A dimension line across the slot."""
    key, color = (
        ("opening", style.ORANGE) if wall.against in gap.passes else ("gap too tight to pass", style.INK)
    )
    (x, y), half = gap.px, gap.width_px / 2
    if gap.limits == "corner":
        wide, tall = (max(side, 1) for side in gap.span_px)
        left, top = x - wide // 2, y - tall // 2
        canvas.box(
            Box(left, top, left + wide - 1, top + tall - 1), fill=style.faded(color, 0.35), outline=color
        )
        text = f"{max(gap.span_px[0], 0)} x {max(gap.span_px[1], 0)} px"
    else:
        across, down = (1, 0) if gap.limits == "width" else (0, 1)
        ends = [(x + sign * half * across, y + sign * half * down) for sign in (-1, 1)]
        tick = 5 / canvas.scale
        for u, v in ends:
            canvas.line(
                [(u - tick * down, v - tick * across), (u + tick * down, v + tick * across)], color, width=1.5
            )
        canvas.line(ends, color, width=1.5, cased=False, key=key)
        text = f"{gap.width_px} px"
    canvas.label(Box.at(gap.px).grown(6), text, color, size=13)


def _mark_units(canvas: Canvas, wall: Wall) -> None:
    for plug in wall.plugs:
        canvas.box(plug.box, fill=style.ORANGE, outline=style.PAPER, key="plug")
        canvas.label(plug.box, spoken(plug.type), style.ORANGE)
    # One mark per producer and side: its units appear within a few pixels of each other.
    spawns: dict[tuple[int, bool], tuple[UnitType, Pixel]] = {}
    for spawn in wall.spawns:
        if spawn.px:
            spawns.setdefault((spawn.building, spawn.inside), (spawn.type, spawn.px))
    for (_, inside), (kind, px) in spawns.items():
        side, color = ("inside", style.GREEN) if inside else ("outside", style.RED)
        canvas.dot(px, color, radius=5, key=f"unit appears {side}")
        canvas.label(Box.at(px).grown(5), f"{spoken(kind)} {side}", color, size=11)
    if wall.leak:
        canvas.line(wall.leak.route_px, style.RED, width=2.5, arrow=True, key="leak")
        box = wall.leak.type.box_at(wall.leak.px)
        canvas.box(box, fill=style.RED, outline=style.PAPER)
        canvas.label(box, f"{spoken(wall.leak.type)} gets in", style.RED, size=13)


def _locator(minimap: Canvas, window: Box, wall: Wall) -> Image.Image:
    locator = minimap.copy()
    locator.box(window, outline=style.INK, width=1.5)
    locator.dot(COMMAND_CENTER.center_at(wall.start_tile), style.YELLOW, radius=2.5)
    return locator.image()


def _notes(wall: Wall) -> list[str]:
    notes = [f"Building {fault.building + 1}: {fault.message}" for fault in wall.faults]
    if wall.reason and wall.reason.message not in {fault.message for fault in wall.faults}:
        notes.insert(0, wall.reason.message)
    if wall.status in ("sealed", "plugged"):
        gas = f" and {wall.cost.gas} gas" if wall.cost.gas else ""
        passing = f"Lets through {_listed(wall.passes)}." if wall.passes else "Stops every ground unit."
        notes.append(f"Costs {wall.cost.minerals} minerals{gas}. {passing}")
    notes += [caveat.message for caveat in wall.caveats]
    return [f"{note[:1].upper()}{note[1:].rstrip('.')}." for note in notes]


def _listed(kinds: Iterable[UnitType]) -> str:
    names = [spoken(kind) for kind in kinds]
    return ", ".join(names) if len(names) <= 5 else f"{', '.join(names[:4])} and {len(names) - 4} more"
