"""Pictures of maps, as Pillow images. The same input gives the same pixels.

Read `overviews` first, for short examples. A picture is drawn on a `canvas.Canvas`, which paints the terrain
(`backdrop`) and places the text (`labels`), in the colours of `style`. `page.page` then adds the title and
the legend. The other modules each draw one command's answer.
"""

from mapkit.report.pictures import style
from mapkit.report.pictures.backdrop import paint_terrain
from mapkit.report.pictures.canvas import Canvas, close_up
from mapkit.report.pictures.features import draw_features
from mapkit.report.pictures.layouts import draw_layouts
from mapkit.report.pictures.overviews import (
    draw_art,
    draw_bases,
    draw_chokes,
    draw_info,
    draw_path,
    draw_terrain,
)
from mapkit.report.pictures.page import contact_sheet
from mapkit.report.pictures.replay import draw_replay
from mapkit.report.pictures.spots import draw_spots
from mapkit.report.pictures.threat import draw_threat
from mapkit.report.pictures.walls import draw_analysis, draw_walls, enemy_ground, sentence, wall_panel
