"""Draw glossary.png: one start of a sample map, with the manual's words on it."""

from pathlib import Path

import mapkit
from mapkit.game import COMMAND_CENTER, TILE_PX, Box
from mapkit.report.pictures import style
from mapkit.report.pictures.canvas import Canvas

HERE = Path(__file__).parent
TEXT_SIZE = 17

game_map = mapkit.load(HERE.parents[1] / "sample_maps/twin_mesas.scx")
start = game_map.starts[0]
(main_wall,) = game_map.walls("terran", start=start.tile)
(front_wall,) = game_map.walls("protoss", start=start.tile)

canvas = Canvas(game_map, Box(0, 2 * TILE_PX, 48 * TILE_PX - 1, 54 * TILE_PX - 1), size=900)
canvas.neutrals(game_map.neutrals)
for name, base in (("main", start.base), ("natural, also the front", start.natural)):
    site = COMMAND_CENTER.footprint_at(game_map.bases[base].tile)
    canvas.box(site, fill=style.INK)
    canvas.label(site, name, size=TEXT_SIZE + 5)
for name, chokes in (("main choke", start.main_chokes), ("front choke", start.front_chokes)):
    choke = game_map.chokes[chokes[0]]
    canvas.line(choke.ends_px, style.ORANGE, width=3, dashed=True)
    canvas.label(choke.px, name, style.ORANGE, size=TEXT_SIZE)
for name, wall in (("main wall", main_wall), ("front wall", front_wall)):
    gate = None if wall.gate is None else wall.buildings[wall.gate]
    for building in wall.buildings:
        canvas.box(building.box, fill=style.YELLOW if building is gate else style.BLUE, outline=style.PAPER)
    canvas.label(Box.around(building.box for building in wall.buildings), name, style.BLUE, size=TEXT_SIZE)
    for plug in wall.plugs:
        canvas.box(plug.box, fill=style.PINK, outline=style.PAPER)
canvas.text(main_wall.buildings[main_wall.gate].px, "gate", style.PAPER, size=TEXT_SIZE, bold=True)
canvas.label(front_wall.plugs[0].box, "plug", style.PINK, size=TEXT_SIZE)
canvas.image().save(HERE / "glossary.png", optimize=True)
