"""Give the twin parts of a symmetric map the same chokes.

Twin terrain is never quite equal, so a narrowing that only just counts as a choke on one side may only just
fail on another. Each cut is therefore copied to its images, wherever the ground there has the same passage.
A corridor of even width may have been cut at one end here and at the other end there. Then the shorter cut is
copied, and replaces the longer one.
"""

import math
from collections.abc import Callable, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from mapkit.analysis.areas.chokes import DEPOT_ROOM_PX, Cell, Clearance, Cut, crosses_a_depot
from mapkit.game import WALK_PX
from mapkit.ground import Floats, Ints, line_cells

# Twin passages differ in width by up to this factor, plus a tile for their ragged edges.
WIDTH_FACTOR, WIDTH_SLACK_CELLS = 1.15, 4
# A narrower passage is all the more a choke, so a copy may be as short as this share of its original.
NARROWER_SHARE = 0.75
# Twin cuts are rarely at the very same place. A cut this near to an image is that image's twin, and so is one
# within this share of its own length.
SLIDE_CELLS, SLIDE_SHARE = 20, 0.5
# A bridge or a corridor of even width may be cut anywhere along it. Two cuts this far apart may be in one.
CORRIDOR_CELLS = 48
# Matching takes time and memory by the square of the cuts. Only a maze has more than this, and is left alone.
MOST_CUTS = 500


class Image(NamedTuple):
    """One symmetry of the map. `move` takes rows of x, y in pixels to within `error_px` of their twins."""

    move: Callable[[Floats], Floats]
    error_px: float


def with_twins(
    cuts: list[Cut], images: Sequence[Image], clearance: Clearance, depots: Sequence[Cell]
) -> list[Cut]:
    """`cuts` and the twins that they lacked. Cells are those of `clearance`, which has a border of one."""
    if not (images and 0 < len(cuts) <= MOST_CUTS):
        return cuts
    originals = cuts = sorted(cuts, key=lambda cut: math.dist(*cut))
    ends_px = (np.array(cuts, dtype=np.float64).reshape(-1, 2) - 0.5) * WALK_PX
    # Where each cut's twins belong, indexed by cut, image, end and axis.
    places = np.stack([image.move(ends_px).reshape(-1, 2, 2) for image in images], axis=1) / WALK_PX + 0.5
    offsets = _offsets(places.reshape(-1, 2, 2), cuts).reshape(len(cuts), len(images))
    lacks_twin = offsets > np.array([_slide(cut) for cut in cuts])[:, None]
    # These have yet to be copied. Until then, the copy of a shorter cut may take their place.
    waiting = {cuts[index] for index in np.flatnonzero(lacks_twin.any(axis=1)).tolist()}
    copies: list[Cut] = []
    for cut, lines, lacking in zip(originals, places, lacks_twin, strict=True):
        if cut not in waiting:
            continue
        waiting.remove(cut)
        for line, image in compress(zip(lines, images, strict=True), lacking):
            twin = _cut_near(line, math.dist(*cut), image.error_px / WALK_PX, clearance)
            if not twin or _is_among(twin, cuts, _slide(cut)) or not _is_clear_of(twin, depots):
                continue
            rivals = _crossed_by(twin, cuts)
            # A corridor that is its own image must not get a second cut, so `cut` itself counts too.
            others = (cut, *waiting, *copies)
            rivals |= {other for other in others if _in_one_corridor(twin, other, clearance)}
            if rivals <= waiting:
                waiting -= rivals
                copies.append(twin)
                cuts = [other for other in cuts if other not in rivals] + [twin]
    return cuts


def _slide(cut: Cut) -> float:
    """How far from the image of a cut its twin may lie."""
    return max(SLIDE_SHARE * math.dist(*cut), SLIDE_CELLS)


def slid_to(cut: Cut, spots: Sequence[Cell], clearance: Clearance) -> Cut:
    """The cut moved along its passage to the nearest of `spots`, if the passage is no wider there."""
    shift, length = min(cut.offsets_to(spots), key=abs, default=complex(math.inf)), math.dist(*cut)
    if abs(shift) > SLIDE_CELLS:
        return cut
    moved = _cut_near(np.add(cut, (shift.real, shift.imag)), length, 1.5, clearance)
    return moved if moved and math.dist(*moved) <= length and _in_one_corridor(cut, moved, clearance) else cut


def _offsets(lines: Floats, cuts: list[Cut]) -> Floats:
    """For each line, how far its ends are on average from those of the nearest cut."""
    ours, theirs = lines @ (1, 1j), np.array(cuts) @ (1, 1j)
    as_given, reversed_ = (np.abs(ours[:, None] - ends).mean(axis=2) for ends in (theirs, theirs[:, ::-1]))
    return np.asarray(np.minimum(as_given, reversed_).min(axis=1))


def _cut_near(line: Floats, length: float, error: float, clearance: Clearance) -> Cut | None:
    """The shortest cut with an end near each end of `line`, if it is about `length` long and unobstructed."""
    ones, others = (_obstacles_near(end, min(error, length / 2), clearance) for end in line)
    if not len(ones) or not len(others):
        return None
    spans = np.hypot(*(ones[:, None] - others).transpose(2, 0, 1))
    one, other = np.unravel_index(spans.argmin(), spans.shape)
    span = float(spans[one, other])
    if not NARROWER_SHARE * length - WIDTH_SLACK_CELLS <= span <= WIDTH_FACTOR * length + WIDTH_SLACK_CELLS:
        return None
    cut = Cut(*sorted((x, y) for x, y in (ones[one].tolist(), others[other].tolist())))
    levels = clearance.squared[line_cells(*cut)][1:-1]
    # A line that runs along a cliff instead of across a passage has little clearance in its middle.
    across = len(levels) and levels.all() and math.sqrt(levels[len(levels) // 2]) >= min(span, length) / 3
    return cut if across else None


def _obstacles_near(point: Floats, reach: float, clearance: Clearance) -> Ints:
    """The obstacle cells within `reach` of a point that have ground beside them, as rows of x, y."""
    x, y = point.tolist()
    rows, columns = (slice(max(int(at - reach), 0), max(int(at + reach) + 2, 0)) for at in (y, x))
    found = clearance.nearest[::-1, rows, columns][:, clearance.squared[rows, columns] == 1].T
    return np.asarray(found[np.hypot(*(found - point).T) <= reach])


def _is_among(cut: Cut, cuts: list[Cut], tolerance: float) -> bool:
    return bool(_offsets(np.array([cut], dtype=np.float64), cuts)[0] <= tolerance)


def _crossed_by(cut: Cut, cuts: list[Cut]) -> set[Cut]:
    """Two lines cross if the ends of each lie on opposite sides of the other."""
    (a, b), (c, d) = np.array(cut) @ (1, 1j), (np.array(cuts) @ (1, 1j)).T
    straddled = ((c - a) * np.conj(b - a)).imag * ((d - a) * np.conj(b - a)).imag < 0
    straddles = ((a - c) * np.conj(d - c)).imag * ((b - c) * np.conj(d - c)).imag < 0
    return {cuts[index] for index in np.flatnonzero(straddled & straddles).tolist()}


def _in_one_corridor(one: Cut, other: Cut, clearance: Clearance) -> bool:
    """Whether the two cuts are near, and the ground keeps one width all the way between their middles."""
    if math.dist(_middle(one), _middle(other)) > CORRIDOR_CELLS:
        return False
    widths = 2 * np.sqrt(clearance.squared[line_cells(_middle(one), _middle(other))])
    return bool(widths.max() <= WIDTH_FACTOR * widths.min() + WIDTH_SLACK_CELLS / 2)


def _middle(cut: Cut) -> Cell:
    return (cut.one[0] + cut.other[0]) // 2, (cut.one[1] + cut.other[1]) // 2


def _is_clear_of(cut: Cut, depots: Sequence[Cell]) -> bool:
    roomy = all(math.dist(_middle(cut), depot) * WALK_PX > DEPOT_ROOM_PX for depot in depots)
    return roomy and not crosses_a_depot(cut, depots)
