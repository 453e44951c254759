"""Every opening in a wall: the narrowest set of slots that, once closed, would keep a unit out.

Each place where two separate obstacles come closest is a slot. Lines drawn across all of them divide the
ground into pieces, and the openings are the lines of a minimum cut between the base's pieces and the enemy's.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_flow

from mapkit.game import TILE_PX, WALK_PX, Box, Pixel, UnitType
from mapkit.ground import (
    Flood,
    FreeSpace,
    Ground,
    Ints,
    Link,
    Mask,
    Window,
    connected,
    expand_ranges,
    facing,
    overlapping,
    spans,
)
from mapkit.planning.walls.target import Target
from mapkit.planning.walls.verify.gaps import Slot
from mapkit.planning.walls.verify.reachability import Reachability

# Each opening counts this much beyond its width, so that one doorway is chosen before two of half the width.
_COST_PER_OPENING_PX = TILE_PX
# A slot with no building of the wall beside it counts this many times over. Otherwise a wall at the foot of
# a ramp would have the ramp reported in place of its own, wider hole.
_BARE_SLOT_FACTOR = 4
# A slot that plugs stand in is what its planner meant as the opening, so it counts for next to nothing.
_PLUGGED_SLOT_DIVISOR = 16
# Buildings that stand in the open, away from the choke, may be this much further from the cliffs.
_WIDER_TILES = 10
# Among dozens of separate buildings only the narrowest slots are tried, since every two are compared.
_MOST_SLOTS = 600
_UNCUTTABLE = 1 << 20


def find_openings(
    reachability: Reachability, window: Window, ground: Ground, unit: UnitType, plugs: Sequence[Box] = ()
) -> list[Slot] | None:
    """The openings, widest first, or None if no slots in or near the window would close the way in.

    Where there is a choice, slots are preferred that one of the rows of `plugs` stands in. `ground` is
    without those plugs.
    """
    slots = _openings_within(reachability, window, ground, unit, plugs)
    if slots is None:
        wider = reachability.window_at(window.box.grown(_WIDER_TILES * TILE_PX))
        return _openings_within(reachability, wider, ground, unit, plugs)
    return slots


def _openings_within(
    reachability: Reachability, window: Window, ground: Ground, unit: UnitType, plugs: Sequence[Box]
) -> list[Slot] | None:
    flood = reachability.flood(ground, unit, window)
    space, blocked = flood.space, flood.space.blocked
    things = flood.obstacles[overlapping(flood.obstacles, window.box)]
    boxes = np.concatenate([things, ground.terrain.strips_in(window.box.grown(WALK_PX))])
    grown = boxes + np.array([-unit.right, -unit.down, unit.left, unit.up])
    # Obstacles that seal against each other are one group.
    first_runs = space.runs_of(grown)
    groups = blocked.regions[first_runs]
    # Players make a bunker or a cannon part of the line, too.
    links = {b.box for b in ground.buildings if b.role in ("wall", "defense")} | {u.box for u in ground.units}
    is_link = np.zeros(len(boxes), dtype=bool)
    is_link[: len(things)] = [tuple(box) in links for box in things.tolist()]
    one, other, is_mutual = _closest_pairs(grown, groups, is_link)
    # Round a small base, the ring of cliffs and buildings is one group, on both sides of an opening.
    # Cut in two across the base, it has a different part on each side.
    if split := _row_across_the_base(reachability.target, space):
        upper, lower = blocked.touching
        is_whole = blocked.runs.top[lower] != space.rows.ys[split]
        halves = connected(len(blocked.start), upper[is_whole], lower[is_whole])
        pairs = np.array(_closest_pairs(grown, halves[first_runs], is_link)[:2])
        pairs = pairs[:, np.equal(*groups[pairs]) & (np.maximum(*spans(*grown[pairs])) > 0)]
        one, other = np.hstack([[one, other], pairs])
        is_mutual = np.pad(is_mutual, (0, pairs.shape[1]))

    narrowest = np.sort(np.argsort(np.maximum(*spans(boxes[one], boxes[other])), kind="stable")[:_MOST_SLOTS])
    one, other, is_mutual = one[narrowest], other[narrowest], is_mutual[narrowest]
    starts, ends = facing(grown[one], grown[other])
    line, row, column = _draw(space, starts, ends)
    xs, ys = space.xs, space.rows.ys
    met = blocked.regions_at(xs[column], ys[row])
    # A line begins and ends in a blocked cell, and must be clear in between.
    is_clear = is_mutual | (np.bincount(line[met >= 0], minlength=len(one)) <= 2)
    is_clear[line[(met >= 0) & (met != groups[one][line]) & (met != groups[other][line])]] = False
    # A slanting line can slip between two blocked cells that touch at a corner, into another region.
    region = space.regions_at(xs[column], ys[row])
    highest = np.zeros(len(one), dtype=region.dtype)
    np.maximum.at(highest, line, region)
    is_clear[line[(region >= 0) & (region != highest[line])]] = False
    costs = _costs(boxes[one], boxes[other], is_link[one] | is_link[other], plugs)
    kept = _not_crossing(starts, ends, np.flatnonzero(is_clear), costs)
    # A line along the window's rim would hide the ground beyond it, and pass for a wall that costs nothing.
    off_rim = (row > 0) & (column > 0) & (row < len(ys) - 2) & (column < len(xs) - 2)
    drawn = kept[line] & (met < 0) & off_rim
    drawn[drawn] = _not_covered(line[drawn], (row * len(xs) + column)[drawn], costs)
    line, row, column = line[drawn], row[drawn], column[drawn]

    cells = np.column_stack([xs[column], ys[row], xs[column + 1] - 1, ys[row + 1] - 1])
    flood = Flood(window, flood.obstacles, unit, shut=cells)
    # A slot may run along the edge of a depot's site, so only the site's inner part counts as home.
    goals = tuple(g if g.left == g.right else g.grown(-TILE_PX // 2) for g in reachability.goals(ground))
    joined, (home, enemy) = flood.graph(goals, reachability.attackers)
    cut = _minimum_cut(joined, _touching(flood.space, line, row, column), costs, home, enemy)
    if cut is None:
        return None
    slots = [Slot(Box(*boxes[one[i]].tolist()), Box(*boxes[other[i]].tolist())) for i in cut]
    return sorted(slots, key=lambda slot: (-slot.width_px, slot))


def _row_across_the_base(target: Target, space: FreeSpace) -> int:
    """A row of `space` through the base and away from the chokes; 0 if the base is not in the space."""
    x, y = target.protect[-1].px
    if not space.window.contains(Pixel(x, y)):
        return 0
    heights = (y, y - 3 * TILE_PX, y + 3 * TILE_PX)
    y = max(heights, key=lambda y: min((abs(y - choke.px.y) for choke in target.lines), default=0))
    return int(_cells(space, np.array([[x, y]]))[0][0])


def _cells(space: FreeSpace, points: Ints) -> tuple[Ints, Ints]:
    """The cells of the pixels of the window that are nearest to `points`."""
    x, y = np.minimum(np.maximum(points, space.window[:2]), space.window[2:]).T
    return space.cells_of(x, y)


def _closest_pairs(boxes: Ints, groups: Ints, is_link: Mask) -> tuple[Ints, Ints, Mask]:
    """Pairs of boxes of different groups, and whether each of the two is the other's nearest in its group.

    All such mutual pairs are given, and every link of the wall with its nearest box in each other group.
    """
    order = np.argsort(groups, kind="stable")
    boxes, groups = boxes[order].astype(np.int32), groups[order]
    edges = [0, *(np.flatnonzero(np.diff(groups)) + 1).tolist(), len(boxes)] if len(boxes) else []
    across, down = spans(boxes[:, None], boxes)
    # The longer side decides who fits through; the other breaks ties.
    distance = (np.maximum(across, down) << 12) + across + down
    nearest = np.zeros((len(boxes), max(len(edges) - 1, 0)), dtype=np.intp)
    for column, (first, stop) in enumerate(pairwise(edges)):
        nearest[:, column] = first + distance[:, first:stop].argmin(axis=1)
    own = np.repeat(np.arange(nearest.shape[1]), np.diff(edges).astype(np.intp))
    is_mutual = nearest[nearest, own[:, None]] == np.arange(len(boxes))[:, None]
    theirs = np.arange(nearest.shape[1])
    wanted = np.where(is_mutual, own[:, None] < theirs, is_link[order, None] & (own[:, None] != theirs))
    one, group = np.nonzero(wanted)
    return order[one], order[nearest[one, group]], is_mutual[one, group]


def _draw(space: FreeSpace, starts: Ints, ends: Ints) -> tuple[Ints, Ints, Ints]:
    """The cells on each line, as the line's index, the row and the column."""
    first, last = np.array(_cells(space, starts)), np.array(_cells(space, ends))
    steps = np.maximum(np.abs(last - first).max(axis=0), 1)
    line, step = expand_ranges(np.zeros_like(steps), steps + 1)
    row, column = first[:, line] + np.rint((last - first)[:, line] * step / steps[line]).astype(np.intp)
    return line, row, column


def _costs(ones: Ints, others: Ints, beside_link: Mask, plugs: Sequence[Box]) -> Ints:
    costs = (np.maximum(*spans(ones, others)) + _COST_PER_OPENING_PX) * np.where(
        beside_link, 1, _BARE_SLOT_FACTOR
    )
    starts, ends = facing(ones, others)
    middles = np.tile((starts + ends) // 2, 2)
    is_plugged = np.zeros(len(costs), dtype=bool)
    for row in plugs:
        is_plugged |= overlapping(middles, row.grown(3 * WALK_PX))
    return np.asarray(np.where(is_plugged, costs // _PLUGGED_SLOT_DIVISOR, costs))


def _not_crossing(starts: Ints, ends: Ints, candidates: Ints, costs: Ints) -> Mask:
    """Which lines to keep so that no two cross. The cheaper of two is kept."""
    ahead = (ends - starts)[:, None]
    to_start, to_end = starts - starts[:, None], ends - starts[:, None]
    sides = [ahead[..., 0] * to[..., 1] - ahead[..., 1] * to[..., 0] for to in (to_start, to_end)]
    straddles = sides[0] * sides[1] < 0
    crosses = straddles & straddles.T
    kept, ruled_out = np.zeros((2, len(starts)), dtype=bool)
    for index in candidates[np.argsort(costs[candidates], kind="stable")].tolist():
        if not ruled_out[index]:
            kept[index] = True
            ruled_out |= crosses[index]
    return kept


def _not_covered(line: Ints, cell: Ints, costs: Ints) -> Mask:
    """Which cells to keep so that every line has one to itself. Without one, its slot would pass for shut.

    >>> _not_covered(np.array([0, 0, 1, 1]), np.array([7, 8, 7, 8]), np.array([50, 40])).tolist()
    [False, False, True, True]
    """
    uses, kept = np.bincount(cell), np.ones(len(line), dtype=bool)
    covered = np.setdiff1d(line, line[uses[cell] == 1])
    for index in covered[np.argsort(-costs[covered], kind="stable")].tolist():
        if (uses[cells := cell[line == index]] > 1).all():
            uses[cells] -= 1
            kept[line == index] = False
    return kept


def _touching(space: FreeSpace, line: Ints, row: Ints, column: Ints) -> tuple[list[Link], list[Link]]:
    """The regions that each line touches, and the lines that it touches."""
    rows, columns = len(space.rows.ys) - 1, len(space.xs) - 1
    cell = row * columns + column
    # A cell on two lines stays closed while either is, so it leads nowhere.
    alone = np.bincount(cell)[cell] == 1
    line, row, column = line[alone], row[alone], column[alone]
    line_by_cell = np.full((rows, columns), -1, dtype=np.int32)
    line_by_cell[row, column] = line
    row = np.clip(np.concatenate([row - 1, row + 1, row, row]), 0, rows - 1)
    column = np.clip(np.concatenate([column, column, column - 1, column + 1]), 0, columns - 1)
    line = np.tile(line, 4)

    def pairs(beside: Ints) -> list[Link]:
        return [divmod(key, 1 << 20) for key in np.unique((line << 20 | beside)[beside >= 0]).tolist()]

    return pairs(space.regions_at(space.xs[column], space.rows.ys[row])), pairs(line_by_cell[row, column])


def _minimum_cut(
    links: list[Link], touching: tuple[list[Link], list[Link]], costs: Ints, home: set[int], enemy: set[int]
) -> list[int] | None:
    """The cheapest lines that part `home` from `enemy`. Each line is an edge of the flow network."""
    source, sink, lines = 0, 1, len(costs)
    numbers: dict[int, int] = {}

    def node(region: int) -> int:
        return numbers.setdefault(region, 2 + 2 * lines + len(numbers))

    way_in, way_out = np.arange(2, 2 + lines), np.arange(2 + lines, 2 + 2 * lines)
    edges = [(source, node(region)) for region in enemy] + [(node(region), sink) for region in home]
    for one, other in links:
        edges += [(node(one), node(other)), (node(other), node(one))]
    for line, region in touching[0]:
        edges += [(node(region), 2 + line), (2 + lines + line, node(region))]
    edges += [(2 + lines + line, 2 + other) for line, other in touching[1] if line != other]
    tails, heads = np.array(edges, dtype=np.intp).reshape(-1, 2).T
    size = 2 + 2 * lines + len(numbers)
    capacity = np.zeros((size, size), dtype=np.int32)
    capacity[tails, heads], capacity[way_in, way_out] = _UNCUTTABLE, costs
    tails, heads = np.nonzero(capacity)
    first_edges = np.searchsorted(tails, np.arange(size + 1)).astype(np.int32)
    network = csr_array((capacity[tails, heads], heads.astype(np.int32), first_edges), shape=capacity.shape)
    result = maximum_flow(network, source, sink)
    if result.flow_value >= _UNCUTTABLE:
        return None
    has_room, reached = capacity > result.flow.toarray(), np.arange(size) == source
    while (further := has_room[reached].any(axis=0) & ~reached).any():
        reached |= further
    return np.flatnonzero(reached[way_in] & ~reached[way_out]).tolist()
