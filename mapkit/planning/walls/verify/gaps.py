"""The gaps in a wall: between which things, how wide, and who fits through."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
from scipy import ndimage

from mapkit.game import GROUND_UNITS, TILE_PX, WALK_PX, Box, Building, Pixel, Unit, UnitType
from mapkit.ground import Ground, Ints, label_components, overlapping
from mapkit.planning.walls.model import Gap

# An opening is looked for this far round the things that should have closed it.
_OPENING_REACH_PX = 5 * TILE_PX


def sealed_gaps(ground: Ground, against: UnitType) -> list[Gap]:
    """The contacts of the wall's buildings that `against` cannot pass."""
    gaps = []
    links = [(i, building.box) for i, building in enumerate(ground.buildings) if building.role == "wall"]
    for position, (_, box) in enumerate(links):
        later = (np.array([other]) for _, other in links[position + 1 :])
        for parts in (*later, *_fixed_neighbours(ground, box.grown(against.width, against.height))):
            across, down = _spans(np.array(box), parts)
            room = np.maximum(across - against.width, down - against.height)
            # Of the cells that seal, the nearest describes the gap best.
            tightest = int(np.lexsort((across + down, np.maximum(across, down), room >= 0))[0])
            if across[tightest] < against.width and down[tightest] < against.height:
                passes = [u for u in GROUND_UNITS if ((across >= u.width) | (down >= u.height)).all()]
                gaps.append(_gap(ground, box, Box(*parts[tightest].tolist()), passes))
    return gaps


def tightest_gap(ground: Ground, unit: UnitType, route: Sequence[Pixel], near: Sequence[Box]) -> Gap | None:
    """The narrowest pair of obstacles that `route` passes between, close to one of the boxes `near`."""
    points = np.array(route)
    legs = np.hstack([points[:-1], points[1:]])
    best: tuple[int, Box, Box] | None = None
    for place in near:
        window = place.grown(_OPENING_REACH_PX)
        spans = np.hstack([np.minimum(legs[:, :2], legs[:, 2:]), np.maximum(legs[:, :2], legs[:, 2:])])
        local = legs[overlapping(spans, window.grown(_OPENING_REACH_PX))]
        things: list[Building | Unit] = [*ground.buildings, *ground.units]
        players = [thing.box for thing in things if thing.box.overlaps(window)]
        boxes = np.concatenate(
            [np.array(players, dtype=np.intp).reshape(-1, 4), *_fixed_neighbours(ground, window)]
        )
        ones = np.array([place]) if place in players else boxes
        across, down = _spans(ones[:, None], boxes)
        room = np.maximum(across - unit.width, down - unit.height)
        one, other = np.nonzero((room >= 0) & (room <= _OPENING_REACH_PX))
        start, end = _facing(ones[one], boxes[other])
        slot = np.hstack([np.minimum(start, end), np.maximum(start, end)])
        order = np.flatnonzero(overlapping(slot, place.grown(TILE_PX)))
        pairs = one[order], other[order]
        order = order[np.lexsort(((across + down)[pairs], room[pairs]))]
        for batch in np.split(order, range(256, len(order), 256)):
            crossed = batch[_crossings(start[batch], end[batch], local) % 2 == 1]
            if len(crossed):
                i, j = one[crossed[0]], other[crossed[0]]
                found = (int(room[i, j]), Box(*ones[i].tolist()), Box(*boxes[j].tolist()))
                best = min(best or found, found)
                break
    if best is None:
        return None
    across_px, down_px = best[1].gap(best[2])
    return _gap(ground, *best[1:], [u for u in GROUND_UNITS if across_px >= u.width or down_px >= u.height])


def _gap(ground: Ground, one: Box, other: Box, passes: list[UnitType]) -> Gap:
    across, down = one.gap(other)
    limits: Literal["width", "height", "corner"] = (
        "corner" if min(across, down) >= 0 else "width" if across > down else "height"
    )
    start, end = _facing(np.array([one]), np.array([other]))
    beside = tuple(i for i, building in enumerate(ground.buildings) if building.box in (one, other))
    px = Pixel(*((start[0] + end[0] + 1) // 2).tolist())
    return Gap(px, max(across, down, 0), limits, (max(across, 0), max(down, 0)), beside, tuple(passes))


def _fixed_neighbours(ground: Ground, window: Box) -> Iterator[Ints]:
    """The boxes of each neutral, and the edge cells of each stretch of cliff or map edge, within `window`."""
    for box in dict.fromkeys(n.box for n in ground.neutrals if n.blocks and n.box.overlaps(window)):
        yield np.array([box])
    left, top, right, bottom = (side // WALK_PX for side in window)
    walkable = ground.terrain.walkable
    rows, columns = np.arange(top, bottom + 1), np.arange(left, right + 1)
    on_map = (
        ((rows >= 0) & (rows < walkable.shape[0]))[:, None] & (columns >= 0) & (columns < walkable.shape[1])
    )
    blocked = ~(walkable.take(rows, axis=0, mode="clip").take(columns, axis=1, mode="clip") & on_map)
    stretches, count = label_components(blocked, diagonals=True)
    stretches *= ~ndimage.binary_erosion(blocked, border_value=1)
    for label in range(1, count + 1):
        corners = (np.argwhere(stretches == label)[:, ::-1] + (left, top)) * WALK_PX
        if len(corners):
            yield np.hstack([corners, corners + WALK_PX - 1])


def _spans(one: Ints, other: Ints) -> tuple[Ints, Ints]:
    """`Box.gap` for arrays of boxes."""
    gaps = np.maximum(other[..., :2] - one[..., 2:], one[..., :2] - other[..., 2:]) - 1
    return gaps[..., 0], gaps[..., 1]


def _facing(one: Ints, other: Ints) -> tuple[Ints, Ints]:
    """The nearest pixels of each two boxes, in the middle of the stretch along which they face each other."""
    middle = (np.maximum(one[:, :2], other[:, :2]) + np.minimum(one[:, 2:], other[:, 2:])) // 2
    return np.clip(middle, one[:, :2], one[:, 2:]), np.clip(middle, other[:, :2], other[:, 2:])


def _crossings(starts: Ints, ends: Ints, legs: Ints) -> Ints:
    """How many of the legs each segment crosses."""

    def is_left(a: Ints, b: Ints, point: Ints) -> Ints:
        ahead, aside = b - a, point - a
        return np.asarray(ahead[..., 0] * aside[..., 1] > ahead[..., 1] * aside[..., 0])

    start, end, tail, head = starts[:, None], ends[:, None], legs[:, :2], legs[:, 2:]
    straddled = is_left(start, end, tail) != is_left(start, end, head)
    return np.asarray((straddled & (is_left(tail, head, start) != is_left(tail, head, end))).sum(axis=1))
