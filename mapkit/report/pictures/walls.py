"""Close-ups of walls."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from PIL import Image

from mapkit.arguments import clock_position
from mapkit.game import COMMAND_CENTER, TILE_PX, UNIT_TYPES, Box, Pixel, UnitType, spoken
from mapkit.ground import FreeSpace, barriers
from mapkit.planning.walls import Gap, Wall
from mapkit.report.header import MapFacts
from mapkit.report.pictures import style
from mapkit.report.pictures.canvas import Canvas, close_up
from mapkit.report.pictures.overviews import counts, mark_bases, mark_chokes, overview
from mapkit.report.pictures.page import Panel, page
from mapkit.report.wall import side_of

_PANEL_SIZE, _LOCATOR_SIZE = 560, 104
_ROLES = {
    "wall": ("wall building", style.BLUE),
    "support": ("supporting building", style.TEAL),
    "defense": ("defence", style.PINK),
}
_STATUS_COLORS = {
    "sealed": style.GREEN,
    "plugged": style.GREEN,
    "none": style.ORANGE,
    "partial": style.YELLOW,
}
_SPOKEN = {name: spoken(kind) for kind in UNIT_TYPES for name in (kind.name, kind.short_name)}
_ENEMY_GROUND = (235, 50, 60)
# The strips that carry the tile numbers, in picture pixels, and the least distance between two numbers.
_RULER_HEIGHT, _RULER_WIDTH, _RULER_PITCH = 14, 22, 26


def draw_walls(facts: MapFacts, walls: Sequence[Wall]) -> Image.Image:
    """A close-up of each planned or checked wall. Buildings are numbered as in the JSON, from 0."""
    if not walls:
        return page(facts, "no walls", [overview(facts)])
    minimap = Canvas(facts, size=_LOCATOR_SIZE)
    subject = f"{counts(wall=walls)}, buildings numbered in build order"
    panels = []
    for wall in walls:
        panels.append(_panel(facts, wall, minimap))
        for number, other in enumerate(wall.alternatives, 1):
            panels.append(_panel(facts, other, minimap, f"alternative {number}"))
    per_wall = {1 + len(wall.alternatives) for wall in walls}
    # With alternatives, each start gets a row.
    in_rows = len(walls) > 1 and len(per_wall) == 1 and 1 < max(per_wall) <= 4
    return page(facts, subject, panels, columns=max(per_wall) if in_rows else None)


def wall_panel(facts: MapFacts, wall: Wall) -> Panel:
    """One wall's close-up, for a page that shows other things too."""
    return _panel(facts, wall, Canvas(facts, size=_LOCATOR_SIZE))


def enemy_ground(facts: MapFacts, wall: Wall, window: Box) -> list[Box]:
    """All that the enemy's box can cover in `window`, coming from another start. Empty if it gets in."""
    if wall.leak or not wall.buildings:
        return []
    unit, analysis = wall.against, facts.analysis_for(wall.assumed_gone)
    standing = (building for index, building in enumerate(wall.buildings) if index not in wall.lifted)
    shut = barriers(analysis.chokes[choke].ends_px for choke in wall.open_chokes)
    obstacles = np.concatenate([analysis.ground.adding((*standing, *wall.plugs)).obstacles, shut])
    space = FreeSpace(analysis.terrain, obstacles, unit, analysis.terrain.bounds)
    others = map(COMMAND_CENTER.footprint_at, set(analysis.start_tiles) - {wall.start_tile, wall.base_tile})
    regions = {region for site in others for region in space.regions_in(site)}
    runs = space.runs_in(unit.centers_hitting(window))
    runs = runs[np.isin(space.regions[runs], list(regions))]
    sides = np.column_stack(space.runs)[runs] + np.array([-unit.left, -unit.up, unit.right, unit.down])
    return list(map(Box._make, sides.tolist()))


def draw_analysis(facts: MapFacts, walls: Sequence[Wall] = ()) -> Image.Image:
    """Bases, chokes and walls on the whole map. Of several walls for one place, the first is shown."""
    canvas = overview(facts)
    mark_chokes(canvas, facts)
    mark_bases(canvas, facts)
    places = set()
    for wall in sorted(walls, key=lambda wall: (wall.race == "terran") != (wall.at == "main")):
        if wall.buildings and (place := (wall.start_tile, wall.chokes)) not in places:
            places.add(place)
            color = {"terran": style.BLUE, "protoss": style.TEAL, "zerg": style.PURPLE}[wall.race]
            for building in wall.buildings:
                canvas.box(building.box, fill=color, outline=style.PAPER, key=f"{wall.race} wall")
    analysis = facts.analysis
    return page(facts, counts(base=analysis.bases, area=analysis.areas, choke=analysis.chokes), [canvas])


def _panel(facts: MapFacts, wall: Wall, minimap: Canvas, label: str | None = None) -> Panel:
    chokes = facts.analysis_for(wall.assumed_gone).chokes
    facts = facts.without(wall.assumed_gone)
    canvas = Canvas(facts, _window(facts, wall), size=_PANEL_SIZE, art=True)
    if boxes := enemy_ground(facts, wall, canvas.window):
        color = style.faded(_ENEMY_GROUND, 0.14 if canvas.art else 0.33)
        canvas.wash(boxes, color, key=f"enemy {spoken(wall.against)} can reach")
    canvas.neutrals(facts.neutrals)
    for neutral in wall.assumed_gone:
        canvas.box(neutral.box, outline=style.NEUTRAL, dashed=True, key="neutral taken to be gone")
    for tile in dict.fromkeys((wall.start_tile, *wall.protects_tiles)):
        site = COMMAND_CENTER.footprint_at(tile)
        canvas.box(site, fill=style.faded(style.INK, 0.18), outline=style.INK, dashed=True)
        canvas.text(site.center, "main" if tile == wall.start_tile else "base", size=13)
    for choke in (*wall.open_chokes, *(() if wall.buildings else wall.chokes)):
        canvas.line(chokes[choke].ends_px, style.ORANGE, dashed=True, key="choke left open")
    for neutral in wall.relies_on:
        canvas.box(neutral.box, outline=style.ORANGE, width=2, key="neutral relied on")
    if wall.way_out_px:
        canvas.line(wall.way_out_px, style.GREEN, width=1.5, dashed=True, arrow=True, key="way out")
    canvas.sprites((*(b for index, b in enumerate(wall.buildings) if index not in wall.lifted), *wall.plugs))
    _mark_buildings(canvas, wall)
    # Measurements would hide the art, so there only the openings that no plug closes get one.
    if not (canvas.art and wall.status == "plugged"):
        _mark_openings(canvas, wall)
    _mark_units(canvas, wall)
    for gap in () if canvas.art else wall.gaps:
        if gap.px not in (opening.px for opening in wall.openings):
            _mark_gap(canvas, gap, wall)
    _mark_tiles(canvas)
    canvas.inset(_locator(minimap, canvas.window, wall))
    x, y = wall.start_tile
    verdict = {"none": "no wall", "partial": "part wall"}.get(wall.status, wall.status)
    against = "" if wall.status == "illegal" else f" against {spoken(wall.against)}"
    start = f"{clock_position(wall.start_tile, facts.header.size_tiles)} o'clock ({x},{y})"
    place = "base at {},{}".format(*wall.base_tile) if wall.at == "base" and wall.base_tile else wall.at
    heading = f"{start}, {label or f'{wall.race} {place}'}: {verdict}{against}"
    return Panel(canvas, heading, _notes(wall), _STATUS_COLORS.get(wall.status, style.RED))


def _window(facts: MapFacts, wall: Wall) -> Box:
    boxes = [building.footprint for building in wall.buildings] + [plug.box for plug in wall.plugs]
    boxes += [Box.at(end) for opening in wall.openings for end in opening.ends_px]
    if wall.leak:
        boxes.append(Box.at(wall.leak.px))
    if not boxes:
        chokes = facts.analysis_for(wall.assumed_gone).chokes
        boxes = [Box.at(end) for choke in wall.chokes for end in chokes[choke].ends_px]
    if not boxes:
        return close_up(facts, [COMMAND_CENTER.footprint_at(wall.start_tile)], least_tiles=48)
    return close_up(facts, boxes, least_tiles=20 if facts.art and facts.art.found else 16)


def _mark_tiles(canvas: Canvas) -> None:
    """The tiles' x along the top edge and their y down the left edge."""
    left, top, right, bottom = window = canvas.window
    height, width = round(_RULER_HEIGHT / canvas.scale), round(_RULER_WIDTH / canvas.scale)
    for strip in (Box(left, top, right, top + height), Box(left, top + height + 1, left + width, bottom)):
        canvas.box(strip, fill=style.faded(style.PAPER, 0.8))
    every = next(tiles for tiles in (1, 2, 5, 10, 20, 50) if tiles * TILE_PX * canvas.scale >= _RULER_PITCH)
    rows, columns = window.cells(TILE_PX)
    for x in range(columns.start + 1, columns.stop):
        if x % every == 0:
            canvas.text(((x + 0.5) * TILE_PX, top + height / 2), str(x), style.FAINT_INK, size=11)
    for y in range(rows.start + 1, rows.stop):
        if y % every == 0:
            canvas.text((left + width / 2, (y + 0.5) * TILE_PX), str(y), style.FAINT_INK, size=11)


def _mark_openings(canvas: Canvas, wall: Wall) -> None:
    """Widest first, so that the widest gets the best place for its label."""
    for opening in wall.openings:
        canvas.line(opening.ends_px, style.ORANGE, width=3, key="opening")
        text = f"{opening.width_px} px, {opening.width_tiles:.1f} tiles"
        canvas.label(Box.at(opening.px).grown(14), text, style.ORANGE, size=13)


def _mark_buildings(canvas: Canvas, wall: Wall) -> None:
    refused = {fault.building for fault in wall.faults}
    for building in wall.upgrade.buildings if wall.upgrade else ():
        canvas.box(building.box, outline=style.BLUE, width=1.5, dashed=True, key="later, in place of a plug")
        canvas.text(building.px, spoken(building.type), size=11)
    for index, building in enumerate(wall.buildings):
        key, color = _ROLES.get(building.role, _ROLES["support"])
        if index in wall.lifted:
            canvas.box(building.footprint, outline=style.YELLOW, dashed=True, key="lifted")
            canvas.text(building.px, f"{index}\n{spoken(building.type)}", style.YELLOW)
            continue
        if index in refused:
            key, color = "cannot be built", style.RED
        elif index == wall.gate:
            key, color = "gate: lifts to let units out", style.YELLOW
        canvas.site(building, str(index), spoken(building.type), color, key=key)


def _mark_gap(canvas: Canvas, gap: Gap, wall: Wall) -> None:
    """A dimension line across the slot."""
    key, color = (
        ("opening", style.ORANGE) if wall.against in gap.passes else ("gap too tight to pass", style.INK)
    )
    (x, y), half = gap.px, gap.width_px / 2
    if gap.limits == "corner":
        wide, tall = (max(side, 0) for side in gap.span_px)
        canvas.box(Box.at(gap.px).grown(wide // 2, tall // 2), fill=style.faded(color, 0.35), outline=color)
        text = f"{wide} x {tall} px"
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
        fill, outline = (None, style.ORANGE) if canvas.art else (style.ORANGE, style.PAPER)
        canvas.box(plug.box, fill=fill, outline=outline, key="plug")
        slack = "" if wall.leak or canvas.art else f", slack {plug.slack_px} px"
        canvas.label(plug.box, f"{spoken(plug.type)}{slack}", style.ORANGE, size=11)
    # One mark per producer and side: its units appear within a few pixels of each other.
    spawns: dict[tuple[int, str], tuple[UnitType, Pixel]] = {}
    for spawn in wall.spawns:
        if spawn.px:
            spawns.setdefault((spawn.building, side_of(spawn)), (spawn.type, spawn.px))
    for (_, side), (kind, px) in spawns.items():
        color = {"inside": style.GREEN, "outside": style.RED}.get(side, style.PURPLE)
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
    notes = [f"Building {fault.building}: {fault.message}" for fault in wall.faults]
    if wall.reason and wall.reason.message not in {fault.message for fault in wall.faults}:
        notes.insert(0, wall.reason.message)
    if wall.status in ("sealed", "plugged"):
        gas = f" and {wall.cost.gas} gas" if wall.cost.gas else ""
        passing = f"Lets through {_listed(wall.passes)}." if wall.passes else "Stops every ground unit."
        notes.append(f"Costs {wall.cost.minerals} minerals{gas}. {passing}")
    notes += [caveat.message for caveat in wall.caveats]
    return list(map(sentence, notes))


def sentence(note: str) -> str:
    """A message with a capital, a full stop, and the types in it as players say them."""
    note = re.sub(r"\w+_\w+", lambda word: _SPOKEN.get(word[0], word[0].replace("_", " ")), note.strip())
    return f"{note[:1].upper()}{note[1:].rstrip('.')}."


def _listed(kinds: Iterable[UnitType]) -> str:
    names = [spoken(kind) for kind in kinds]
    return ", ".join(names) if len(names) <= 5 else f"{', '.join(names[:4])} and {len(names) - 4} more"
