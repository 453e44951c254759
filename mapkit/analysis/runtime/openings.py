"""Which sets of neutrals must go before a unit gets through a choke.

A field of eggs can be opened in too many ways to list, so the answer is a small graph. Nodes 0 and 1 are the
choke's two sides, and each link is open once its neutrals have gone.
"""

from collections import defaultdict
from typing import NamedTuple

from mapkit.analysis.clearing import Clearing
from mapkit.analysis.crossing import at_choke
from mapkit.analysis.passages import Passage
from mapkit.analysis.pipeline import MapAnalysis
from mapkit.game import UnitType
from mapkit.ground import Ints


class Opening(NamedTuple):
    one: int
    other: int
    neutrals: frozenset[int]


_ALWAYS_OPEN = Opening(0, 1, frozenset())


def find_openings(analysis: MapAnalysis, passage: Passage, unit: UnitType) -> list[Opening]:
    """No links at all if `unit` never gets through."""
    # A passage takes no account of the neutrals that players remove in the opening.
    if not analysis.assumed_gone and passage.largest_unit and unit.fits_within(passage.largest_unit):
        return [_ALWAYS_OPEN]
    crossing = at_choke(analysis.ground, analysis.partition, analysis.chokes[passage.choke])
    ground = analysis.opening_ground.near(crossing.window)
    if crossing.passes(ground, unit):
        return [_ALWAYS_OPEN]
    if not crossing.passes(ground.cleared(), unit):
        return []
    clearing = Clearing(crossing.space(ground, unit), crossing.space(ground.cleared(), unit), ground.neutrals)
    return _links(clearing, crossing.sides)


def _links(clearing: Clearing, sides: tuple[Ints, Ints]) -> list[Opening]:
    """The graph of the clearing's faces, which are the pieces of ground under one set of neutrals each.

    To keep it small, a face merges into a neighbour that lies under only some of its neutrals.
    """
    covers: dict[int, frozenset[int]] = defaultdict(frozenset)
    for face, stacks in clearing.over.items():
        covers[face] = frozenset(neutral.id for stack in stacks for neutral in clearing.stacks[stack])
    touching = list(zip(*(faces.tolist() for faces in clearing.beside.nonzero()), strict=True))
    # The sides are the faces -1 and -2, which nothing covers.
    touching += [(face, -1 - side) for side in (0, 1) for face in sorted(clearing.faces_at(sides[side]))]
    merged_into = {face: other for face, other in touching if other < 0 or covers[other] < covers[face]}

    def root(face: int) -> int:
        while face in merged_into:
            face = merged_into[face]
        return face

    nodes = {-1: 0, -2: 1}
    choices: dict[tuple[int, int], set[frozenset[int]]] = defaultdict(set)
    for face, other in touching:
        if root(face) != root(other):
            low, high = sorted(nodes.setdefault(root(end), len(nodes)) for end in (face, other))
            choices[low, high].add(covers[face] | covers[other])
    return [
        Opening(*ends, neutrals)
        for ends, sets in sorted(choices.items())
        for neutrals in sorted(sets, key=sorted)
        if not any(fewer < neutrals for fewer in sets)
    ]
