"""The players' walls in a replay, each beside mapkit's own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PIL import Image

from mapkit.planning.walls import Wall
from mapkit.replays import Player, clock_time
from mapkit.report.pictures import style
from mapkit.report.pictures.overviews import overview
from mapkit.report.pictures.page import Panel, page
from mapkit.report.pictures.walls import spoken, wall_panel

if TYPE_CHECKING:
    from mapkit.map import Map


def draw_replay(game_map: Map, frame: int, compared: Sequence[tuple[Player, Wall, Wall]]) -> Image.Image:
    """A row for each of `compared`: a player, that player's wall at `frame`, and mapkit's wall."""
    if not compared:
        return page(game_map, f"no buildings were ordered by {clock_time(frame)}", [overview(game_map)])
    panels = []
    for player, played, planned in compared:
        name = style.lettering(player.name, f"Slot {player.slot}")
        panels += [_panel(game_map, played, f"{name}, {player.race}"), _panel(game_map, planned, "mapkit")]
    subject = f"the buildings ordered by {clock_time(frame)}, without units, beside mapkit's walls"
    return page(game_map, subject, panels, columns=2)


def _panel(game_map: Map, wall: Wall, builder: str) -> Panel:
    verdict = {"none": "no wall against", "open": "open to"}.get(wall.status, f"{wall.status} against")
    heading = f"{builder} at the {wall.at}: {verdict} {spoken(wall.against)}"
    return wall_panel(game_map, wall)._replace(heading=heading)
