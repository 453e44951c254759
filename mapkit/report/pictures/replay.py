"""The review of each player's wall: its leak, its plugs, its fix, and mapkit's own wall."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from PIL import Image

from mapkit.game import WallPlan
from mapkit.planning.walls import Wall
from mapkit.replays import Player, Replay, clock_time
from mapkit.report.header import MapFacts
from mapkit.report.pictures import style
from mapkit.report.pictures.canvas import Canvas
from mapkit.report.pictures.overviews import overview
from mapkit.report.pictures.page import Panel, page
from mapkit.report.pictures.walls import wall_panel
from mapkit.report.replay import plugs_of, verdict

Check = Callable[[WallPlan], Wall]


def draw_replay(facts: MapFacts, replay: Replay, players: Sequence[Player], check: Check) -> Image.Image:
    panels = [panel for player in players for panel in _panels(facts, replay, player, check)]
    if not panels:
        return page(facts, "nobody built a wall", [overview(facts)])
    return page(facts, "the players' walls", panels, columns=2)


def _panels(facts: MapFacts, replay: Replay, player: Player, check: Check) -> Iterator[Panel]:
    review = player.review
    if not review or not review.wall or review.frame is None:
        return
    wall, name = review.wall, style.lettering(player.name, f"Slot {player.slot}")
    sentence = verdict(replay, player)
    # Which side a unit is born on is only settled once the wall is closed.
    bare = replace(check(replace(wall.as_plan(), plugs=())), spawns=()) if wall.plugs else wall
    built = wall_panel(facts, bare)
    heading = f"{name}, {review.at} at {clock_time(review.frame)}: {review.grade.replace('_', ' ')}"
    yield built._replace(heading=heading, notes=[sentence[0].upper() + sentence[1:]])
    if wall.plugs:
        yield wall_panel(facts, wall)._replace(heading=f"{name}, with {plugs_of(wall)}")
    if fix := review.fix:
        panel = wall_panel(facts, fix.wall)
        assert isinstance(panel.view, Canvas)
        if fix.from_tile:
            panel.view.box(fix.type.footprint_at(fix.from_tile), outline=style.RED, dashed=True, key="before")
        panel.view.box(fix.type.footprint_at(fix.tile), outline=style.GREEN, width=3, key="the fix")
        yield panel._replace(heading=f"{name}, {fix.description}: {plugs_of(fix.wall)}")
    if (usual := replay.usual_wall(wall)).buildings:
        yield wall_panel(facts, usual)._replace(heading=f"mapkit's wall there: {plugs_of(usual)}")
