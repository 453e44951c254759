"""Gaps that only small units pass: narrow entrances, and gaps between neutral gas buildings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from mapkit.analysis.crossing import Crossing, at_choke, sides_of, window_round
from mapkit.analysis.features.measures import base_regions, chains, walks_from, whole_px
from mapkit.analysis.features.model import AssimilatorGate, GatePost, NarrowEntrance
from mapkit.analysis.passages import Passage
from mapkit.analysis.path import shortest_way, walked_px
from mapkit.analysis.pipeline import MapAnalysis
from mapkit.game import DRAGOON, GEYSER, GROUND_UNITS, TILE_PX, ZERGLING, Box, Neutral
from mapkit.ground import Ground

# A destroyed gas building leaves a geyser, whose box is up to 16 px larger on each side. So a gap of less
# than this between two of them can become too narrow for a dragoon, which is 32 px wide.
_GATE_GAP_PX = 2 * TILE_PX


def narrow_entrances(analysis: MapAnalysis, passages: Sequence[Passage]) -> Iterator[NarrowEntrance]:
    candidates = [found for passage in passages if (found := _narrow_choke(analysis, passage))]
    if not candidates:
        return
    bases = len(analysis.bases)
    walks = walks_from(analysis, DRAGOON, [side for found in candidates for side in found.sides_px])
    for index, found in enumerate(candidates):
        one, other = 2 * index, 2 * index + 1
        detour = walks[one, bases + other]
        leads_to_bases = np.isfinite(walks[[one, other], :bases]).any(axis=1).all()
        if leads_to_bases and detour >= found.length_px:
            yield replace(found, detour_px=whole_px(detour))


def _narrow_choke(analysis: MapAnalysis, passage: Passage) -> NarrowEntrance | None:
    if passage.largest_unit is None or DRAGOON.fits_within(passage.largest_unit):
        return None
    choke = analysis.chokes[passage.choke]
    crossing = at_choke(analysis.ground, analysis.partition, choke)
    ground = analysis.ground.near(crossing.window)
    sides = crossing.landings(crossing.space(ground, DRAGOON), choke.px)
    way = sides and shortest_way(crossing.space(ground, ZERGLING), *sides)
    if not sides or not way:
        return None
    return NarrowEntrance(
        px=choke.px,
        choke=choke.id,
        sides_px=sides,
        largest_unit=passage.largest_unit,
        fits=tuple(unit for unit in GROUND_UNITS if crossing.passes(ground, unit)),
        length_px=walked_px(way),
        detour_px=None,
    )


def assimilator_gates(analysis: MapAnalysis) -> Iterator[AssimilatorGate]:
    whole = analysis.ground
    buildings = [neutral for neutral in whole.neutrals if neutral.type.is_gas_building and neutral.blocks]
    gates = [gate for posts in chains(buildings, _GATE_GAP_PX) if (gate := _gate(analysis, posts))]
    if not gates:
        return
    shut = _destroying(whole, buildings).free_space(DRAGOON)
    regions = base_regions(analysis, shut)
    for gate in gates:
        sides = [shut.region_at(side) for side in gate.sides_px]
        bases = [tuple(base for base, region in enumerate(regions) if region == side) for side in sides]
        yield gate if sides[0] == sides[1] else replace(gate, shuts_in=min(bases, key=len))


def _gate(analysis: MapAnalysis, posts: list[Neutral]) -> AssimilatorGate | None:
    window = window_round(analysis.ground, [post.box for post in posts])
    ground = analysis.ground.near(window)
    ruins, px = _destroying(ground, posts), Box.around(post.box for post in posts).center
    space = ruins.free_space(DRAGOON, window)
    for pair in combinations(sides_of(space, posts), 2):
        crossing = Crossing(window, pair)
        now, later, sides = crossing.largest(ground), crossing.largest(ruins), crossing.landings(space, px)
        if now and now != later and sides:
            return AssimilatorGate(
                px=px,
                sides_px=sides,
                posts=tuple(GatePost(post, crossing.largest(_destroying(ground, [post]))) for post in posts),
                largest_unit=now,
                largest_unit_destroyed=later,
                shuts_in=(),
            )
    return None


def _destroying(ground: Ground, buildings: list[Neutral]) -> Ground:
    """The ground with a geyser in place of each of these gas buildings."""
    gone = {building.id for building in buildings}
    return Ground(
        ground.terrain, tuple(replace(n, type=GEYSER) if n.id in gone else n for n in ground.neutrals)
    )
