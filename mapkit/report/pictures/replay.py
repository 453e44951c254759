"""The players' walls in a replay, each beside mapkit's own."""

from __future__ import annotations

from collections.abc import Sequence

from PIL import Image

from mapkit.planning.walls import Wall
from mapkit.replays import Player, clock_time
from mapkit.report.header import MapFacts
from mapkit.report.pictures import style
from mapkit.report.pictures.overviews import overview
from mapkit.report.pictures.page import Panel, page
from mapkit.report.pictures.walls import spoken, wall_panel


def draw_replay(facts: MapFacts, frame: int, compared: Sequence[tuple[Player, Wall, Wall]]) -> Image.Image:
    """A row for each of `compared`: a player, that player's wall at `frame`, and mapkit's wall."""
    if not compared:
        return page(facts, f"no buildings were ordered by {clock_time(frame)}", [overview(facts)])
    panels = []
    for player, played, planned in compared:
        name = style.lettering(player.name, f"Slot {player.slot}")
        panels += [_panel(facts, played, f"{name}, {player.race}"), _panel(facts, planned, "mapkit")]
    subject = f"the buildings ordered by {clock_time(frame)}, without units, beside mapkit's walls"
    return page(facts, subject, panels, columns=2)


def _panel(facts: MapFacts, wall: Wall, builder: str) -> Panel:
    verdict = {"none": "no wall against", "open": "open to"}.get(wall.status, f"{wall.status} against")
    heading = f"{builder} at the {wall.at}: {verdict} {spoken(wall.against)}"
    return wall_panel(facts, wall)._replace(heading=heading)
