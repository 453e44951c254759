"""Close-ups of planned bases."""

from collections.abc import Sequence

from PIL import Image

from mapkit.game import COMMAND_CENTER, Box, Building, rules_for, spoken
from mapkit.ground import addon_room
from mapkit.planning.layout import Layout
from mapkit.report.header import MapFacts
from mapkit.report.pictures import style
from mapkit.report.pictures.canvas import Canvas, close_up
from mapkit.report.pictures.overviews import counts, overview
from mapkit.report.pictures.page import Panel, page
from mapkit.report.text import tally

# Picture pixels per map pixel without art. Any smaller, and a pylon has no room for its number and name.
_SCALE = 0.7
_ROLES = {
    "wall": ("wall", style.BLUE),
    "production": ("production", style.ORANGE),
    "supply": ("supply", style.FAINT_INK),
    "tech": ("tech", style.PURPLE),
    "support": ("supporting building", style.TEAL),
    "defense": ("defence", style.PINK),
}
# Labels for the types whose spoken name does not begin with the word that tells them apart.
_NAMES = {
    "machine_shop": "shop", "control_tower": "tower", "engineering_bay": "eng. bay", "spawning_pool": "pool",
    "templar_archives": "archives", "robotics_support_bay": "bay", "ultralisk_cavern": "cavern",
    "queens_nest": "nest", "shield_battery": "battery", "fleet_beacon": "beacon", "observatory": "observ.",
}  # fmt: skip


def draw_layouts(facts: MapFacts, layouts: Sequence[Layout]) -> Image.Image:
    """A close-up of each base. Buildings are numbered from 0 in build order."""
    if not layouts:
        return page(facts, "no layouts", [overview(facts)])
    races = " and ".join(dict.fromkeys(layout.race for layout in layouts))
    subject = f"{races} base{'s' * (len(layouts) > 1)}, numbered in build order"
    return page(facts, subject, [_panel(facts, layout) for layout in layouts])


def _panel(facts: MapFacts, layout: Layout) -> Panel:
    home = COMMAND_CENTER.footprint_at(layout.start_tile)
    boxes = [
        home.grown(128),
        *(b.footprint for b in layout.buildings),
        *map(Box.at, (*layout.way_out_px, *(position.px for position in layout.positions))),
    ]
    chokes, facts = facts.analysis_for(layout.assumed_gone).chokes, facts.without(layout.assumed_gone)
    window = close_up(facts, boxes, least_tiles=36)
    side = max(window.right - window.left, window.bottom - window.top)
    canvas = Canvas(facts, window, size=round(_SCALE * side), art=True)
    canvas.neutrals(facts.neutrals)
    # Of a building that turns into another, the last stage is shown.
    last_stages = {building.tile: building for building in layout.buildings}.values()
    depot = Building(rules_for(layout.race).depot, layout.start_tile)
    canvas.sprites((depot, *last_stages, *layout.plugs))
    if not canvas.art:
        canvas.box(home, fill=style.faded(style.INK, 0.25), outline=style.INK)
        canvas.text(home.center, "main", size=13)
    _mark_buildings(canvas, layout)
    for plug in layout.plugs:
        fill, outline = (None, style.YELLOW) if canvas.art else (style.YELLOW, style.PAPER)
        canvas.box(plug.box, fill=fill, outline=outline, key="gate or plug")
        if canvas.art:
            canvas.label(plug.box, spoken(plug.type), style.YELLOW)
    if layout.way_out_px:
        canvas.line(layout.way_out_px, style.GREEN, width=1.5, arrow=True, key="way out")
    for choke in dict.fromkeys(spot.choke for spot in layout.positions):
        canvas.line(chokes[choke].ends_px, style.RED, width=1.5, dashed=True, key="choke held")
    for spot in layout.positions:
        canvas.badge(spot.px, spot.at[0].upper(), style.RED, size=10, key="position for Main or Front")
    x, y = layout.start_tile
    heading = f"Start {x},{y}: {counts(building=layout.buildings)}"
    notes = [f"Unplaced: {tally(layout.unplaced).replace('_', ' ')}."] if layout.unplaced else []
    notes += [caveat.message for caveat in layout.caveats if caveat.code in ("no_wall", "other_exits_open")]
    return Panel(canvas, heading, notes, style.ORANGE if layout.unplaced else style.GREEN)


def _mark_buildings(canvas: Canvas, layout: Layout) -> None:
    parents = [b for b in layout.buildings if b.role not in ("wall", "support")]
    if layout.race == "terran":
        parents.append(Building(COMMAND_CENTER, layout.start_tile))
    for room in (room for parent in parents for room in addon_room(parent)):
        canvas.box(room.footprint.grown(-3), outline=style.INK, dashed=True, key="room for an addon")
    for index, building in enumerate(layout.buildings):
        key, color = ("gate or plug", style.YELLOW) if index == layout.gate else _ROLES[building.role]
        # What a building turns into is drawn in its place, with the numbers of all its stages.
        stages = [n for n, b in enumerate(layout.buildings) if b.tile == building.tile]
        if index == stages[-1]:
            name = _NAMES.get(building.type.short_name, spoken(building.type).split()[0])
            canvas.site(building, " ".join(map(str, stages)), name, color, key=key)
