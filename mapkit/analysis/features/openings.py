"""Places where neutrals stop a worker that could get through if they were removed, or if it slid past."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from mapkit.analysis.clearing import Clearing
from mapkit.analysis.crossing import Crossing, sides_of, window_round
from mapkit.analysis.features.measures import base_regions, chains, walks_from
from mapkit.analysis.path import shortest_way, walked_px
from mapkit.analysis.pipeline import MapAnalysis
from mapkit.game import SCV, TILE_PX, Box, Neutral, Pixel
from mapkit.ground import Floats, FreeSpace, Ground

# Neutrals this close are taken as one barrier. Some maps block a corridor with several rows of buildings or
# patches that have room to stand between them, and opening one row alone leads nowhere.
BARRIER_GAP_PX = 3 * TILE_PX


@dataclass(frozen=True, eq=False)
class Opening:
    """One way through a barrier of neutrals, `length` pixels from one of `sides` to the other.

    `ground` has only the neutrals nearby. `to_clear` is empty if no removal makes a way. `slides_through`
    says that only units block it, which a worker passes through when it is ordered to gather.
    """

    ground: Ground
    crossing: Crossing
    blocked_by: tuple[Neutral, ...]
    to_clear: tuple[Neutral, ...]
    slides_through: bool
    px: Pixel
    sides: tuple[Pixel, Pixel]
    length: int


@dataclass(frozen=True, eq=False)
class Shortcut:
    """An opening that shortens a walk.

    `detour` is a worker's walk between its sides while it is shut, and `to_bases[side, base]` the walk from
    each side to each base.
    """

    opening: Opening
    detour: float
    to_bases: Floats


def find_shortcuts(analysis: MapAnalysis) -> list[Shortcut]:
    blockers = [neutral for neutral in analysis.ground.neutrals if neutral.blocks]
    openings = [found for group in chains(blockers, BARRIER_GAP_PX) for found in _openings(analysis, group)]
    openings = _leading_somewhere(analysis, openings)
    if not openings:
        return []
    bases = len(analysis.bases)
    table = walks_from(analysis, SCV, [side for opening in openings for side in opening.sides])
    to_bases, walks = table[:, :bases], table[:, bases:]
    rows = {opening: (2 * index, 2 * index + 1) for index, opening in enumerate(openings)}
    kept: dict[Box, list[Opening]] = {}
    for opening in sorted(openings, key=lambda found: (len(found.to_clear), -walks[rows[found]])):
        # A barrier's second opening counts only if it still saves a walk once the cheaper ones are open.
        siblings, (one, other) = kept.setdefault(opening.crossing.window, []), rows[opening]
        way_round = walks[one, other]
        for sibling in siblings:
            near, far = rows[sibling]
            legs = min(walks[one, near] + walks[far, other], walks[one, far] + walks[near, other])
            way_round = 0 if sibling.px == opening.px else min(way_round, legs + sibling.length)
        if way_round >= opening.length:
            siblings.append(opening)
    return [
        Shortcut(opening, walks[rows[opening]], to_bases[list(rows[opening])])
        for siblings in kept.values()
        for opening in siblings
    ]


def _openings(analysis: MapAnalysis, group: Sequence[Neutral]) -> Iterator[Opening]:
    """An opening for each pair of regions that the group of neutrals separates, where there is one."""
    window = window_round(analysis.ground, [neutral.box for neutral in group])
    ground = analysis.ground.near(window)
    space = ground.free_space(SCV, window)
    sides = sides_of(space, group)
    if len(sides) < 2:
        return
    removable = [n for n in group if n.removable]
    patches = [neutral for neutral in removable if neutral.type.is_mineral]
    # Try mining alone before destroying anything, since mining needs no army.
    choices = [patches, removable] if 0 < len(patches) < len(removable) else [removable]
    clearings = [_clearing(ground, space, neutrals) for neutrals in choices]
    units = tuple(neutral for neutral in group if not neutral.type.is_building)
    for pair in combinations(sides, 2):
        crossing = Crossing(window, pair)
        to_clear = next(filter(None, (clearing.fewest(*pair) for clearing in clearings)), ())
        slides = bool(units) and crossing.passes(ground.without(units), SCV)
        if not to_clear and not slides:
            continue
        gone = to_clear or units
        px = Box.around(neutral.box for neutral in gone).center
        landings = crossing.landings(space, px)
        if landings and (way := shortest_way(crossing.space(ground.without(gone), SCV), *landings)):
            barrier = (
                n for chain in chains(group, SCV.width) if not set(gone).isdisjoint(chain) for n in chain
            )
            blocked_by = tuple(sorted(barrier, key=lambda neutral: neutral.id))
            yield Opening(ground, crossing, blocked_by, to_clear, slides, px, landings, walked_px(way))


def _clearing(ground: Ground, space: FreeSpace, neutrals: Sequence[Neutral]) -> Clearing:
    return Clearing(space, ground.without(neutrals).free_space(SCV, space.window), neutrals)


def _leading_somewhere(analysis: MapAnalysis, openings: list[Opening]) -> list[Opening]:
    """The openings, less those that lead through a base's own minerals into an empty dead end."""
    if not openings:
        return []
    space = analysis.ground.free_space(SCV)
    with_base = set(base_regions(analysis, space))
    mined = {patch.id for base in analysis.bases for patch in base.minerals}
    regions = {opening: [space.region_at(side) for side in opening.sides] for opening in openings}

    def leads_on(opening: Opening, region: int | None, barriers: Counter[int | None]) -> bool:
        built_as_door = mined.isdisjoint(neutral.id for neutral in opening.to_clear)
        return region in with_base or barriers[region] > 1 or built_as_door

    while True:
        beside = {(region, found.crossing.window) for found in openings for region in regions[found]}
        barriers = Counter(region for region, _ in beside)
        kept = [found for found in openings if all(leads_on(found, r, barriers) for r in regions[found])]
        if len(kept) == len(openings):
            return kept
        openings = kept
