"""Where things go in a wall's picture. The template draws it as SVG, in the map's own pixels."""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from mapkit.game import TILE_PX, Box, Building, Pixel, Unit
from mapkit.planning.walls import Opening, Wall
from mapkit.report import header, pictures

_SCREEN_TILES = (19, 13)
# Half the size of a label such as "2 zealots".
_LABEL_PX = (52, 12)
_NEAREST_FIRST = sorted(product(range(-192, 193, 16), repeat=2), key=lambda step: math.hypot(*step))


class Post(NamedTuple):
    """The plugs in one opening, the indices of the buildings beside it, and where their label goes."""

    plugs: list[Unit]
    buildings: tuple[int, ...]
    label_px: Pixel

    @property
    def box(self) -> Box:
        return Box.around(plug.box for plug in self.plugs)


def window(facts: header.MapFacts, wall: Wall) -> Box:
    """About what the game's screen shows, or more if the wall needs it."""
    boxes = [building.footprint for building in wall.buildings] + [plug.box for plug in wall.plugs]
    boxes += [Box.at(spawn.rally_px) for spawn in wall.spawns if spawn.rally_px]
    return pictures.close_up(facts, boxes, margin_tiles=2, least_tiles=_SCREEN_TILES)


def number_px(building: Building, plugs: Sequence[Unit]) -> Pixel:
    """The middle of the first corner tile on which no plug stands."""
    left, top, right, bottom = building.footprint.grown(-TILE_PX // 2)
    corners = (Pixel(x, y) for y in (top, bottom) for x in (left, right))
    return min(corners, key=lambda px: any(plug.box.grown(10).contains(px) for plug in plugs))


def posts(wall: Wall, shown: Box) -> list[Post]:
    groups: dict[Opening | None, list[Unit]] = {}
    for plug in wall.plugs:
        opening = min(wall.openings, key=lambda opening: math.dist(opening.px, plug.px), default=None)
        groups.setdefault(opening, []).append(plug)
    taken = [building.footprint for building in wall.buildings] + [plug.box for plug in wall.plugs]
    taken += [Box.at(px).grown(8) for px in (*wall.way_out_px[:1], *wall.way_out_px[-1:])]
    found = []
    for opening, plugs in groups.items():
        x, y = Box.around(plug.box for plug in plugs).center
        places = (Box.at(Pixel(x + dx, y + dy)).grown(*_LABEL_PX) for dx, dy in _NEAREST_FIRST)
        inside = (place for place in places if place == place.clipped(shown))
        label = next(
            (place for place in inside if not any(map(place.grown(4).overlaps, taken))), plugs[0].box
        )
        taken.append(label)
        found.append(Post(plugs, opening.buildings if opening else (), label.center))
    return found
