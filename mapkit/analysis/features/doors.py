"""Ways that neutrals block: back doors, openable paths, and barriers that only workers get past."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from mapkit.analysis.clearing import minerals_in
from mapkit.analysis.features.measures import whole_px
from mapkit.analysis.features.model import BackDoor, MineralWalk, OpenablePath, Walk
from mapkit.analysis.features.openings import Opening, Shortcut, find_shortcuts
from mapkit.analysis.pipeline import MapAnalysis
from mapkit.game import SCV, TILE_PX, Box, Neutral, Pixel
from mapkit.ground import Floats

# A mineral walk needs a patch to click this near the barrier's far side. To a distant patch, the game may
# well send the worker round by another route, as on maps with several egg walls between two bases.
CLICK_RANGE_PX = 10 * TILE_PX


def door_features(analysis: MapAnalysis) -> Iterator[BackDoor | OpenablePath | MineralWalk]:
    between_bases = np.array(analysis.distances.ground_px, dtype=float, ndmin=2)
    between_bases[np.isnan(between_bases)] = np.inf
    for shortcut in find_shortcuts(analysis):
        yield from _mineral_walk(analysis, shortcut.opening)
        if shortcut.opening.to_clear:
            yield from _doors(analysis, shortcut, between_bases)


def _doors(
    analysis: MapAnalysis, shortcut: Shortcut, between_bases: Floats
) -> Sequence[BackDoor | OpenablePath]:
    """A back door for each start that it lets an enemy in on, or else one openable path."""
    opening, to_bases = shortcut.opening, shortcut.to_bases
    through = to_bases[0][:, None] + opening.length + to_bases[1]
    usable = np.nonzero(through < np.inf)
    saves = (between_bases[usable] - through[usable]).max(initial=0)
    shared: dict[str, Any] = {
        "px": opening.px,
        "blocked_by": opening.blocked_by,
        "to_clear": opening.to_clear,
        "minerals_to_mine": minerals_in(opening.to_clear),
        "largest_unit": opening.crossing.largest(opening.ground.without(opening.to_clear)),
        "length_px": opening.length,
        "detour_px": whole_px(shortcut.detour),
        "saves_px": whole_px(saves) if math.isfinite(shortcut.detour) else None,
    }
    back_doors = []
    areas = [analysis.partition.area_at(side, TILE_PX) for side in opening.sides]
    for start in analysis.starts:
        held = [area in start.main_areas or area in start.front_areas for area in areas]
        if held[0] == held[1]:
            continue
        inside, outside = held.index(True), held.index(False)
        # Only enemies who can already walk to this start count. If none can, this is its main entrance.
        rivals = [
            s.base for s in analysis.starts if s != start and between_bases[s.base, start.base] < np.inf
        ]
        rush = to_bases[outside, rivals].min(initial=np.inf) + opening.length + to_bases[inside, start.base]
        if math.isfinite(rush):
            door = BackDoor(
                start_tile=start.tile,
                into="main" if areas[inside] in start.main_areas else "front",
                rush_px=round(rush),
                sides_px=(opening.sides[outside], opening.sides[inside]),
                **shared,
            )
            back_doors.append(door)
    return back_doors or [OpenablePath(sides_px=opening.sides, **shared)]


def _mineral_walk(analysis: MapAnalysis, opening: Opening) -> Iterator[MineralWalk]:
    directions, pile = (opening.sides, opening.sides[::-1]), opening.to_clear
    if opening.slides_through:
        clicks = [(sides, _patch_beyond(analysis, *sides)) for sides in directions]
        if walks := tuple(Walk(*sides, click) for sides, click in clicks if click):
            yield MineralWalk(px=opening.px, method="gather", blocked_by=opening.blocked_by, walks=walks)
    elif all(neutral.type.is_mineral and neutral.px == pile[0].px for neutral in pile):
        walks = tuple(Walk(*sides, pile[0]) for sides in directions)
        yield MineralWalk(px=opening.px, method="push", blocked_by=opening.blocked_by, walks=walks)


def _patch_beyond(analysis: MapAnalysis, here: Pixel, there: Pixel) -> Neutral | None:
    """The nearest patch that a worker at `there` can mine, and one at `here` cannot without a long detour."""
    window = Box.around([Box.at(here), Box.at(there)]).grown(CLICK_RANGE_PX)
    ground = analysis.ground.near(window)
    space = ground.free_space(SCV, window)
    near, far = space.region_at(here), space.region_at(there)
    patches = (neutral for neutral in ground.neutrals if neutral.type.is_mineral and not neutral.temporary)
    for patch in sorted(patches, key=lambda patch: math.dist(patch.px, here)):
        beside = space.regions_beside(patch.box)
        if far in beside and near not in beside and patch.box.distance(Box.at(there)) <= CLICK_RANGE_PX:
            return patch
    return None
