"""Tell the players' start markers from the observers'.

A map made for broadcasts gives each observer a slot, and so a marker. The game does not say which they are,
and map makers drop them anywhere: in the sea, on an expansion, or inside a player's main.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from statistics import median
from typing import NamedTuple

import numpy as np

from mapkit.analysis.bases.clusters import MINING_RANGE_PX
from mapkit.analysis.bases.mining import boxes_of, trips_px
from mapkit.errors import Notice
from mapkit.game import COMMAND_CENTER, TILE_PX, WALK_PX, Neutral, StartMarker, Tile
from mapkit.ground import DEPOT_DISTANCE_PX, Ints, overlapping

# The mains of one map are made alike. On an uneven old map their minerals, or their workers' trips, still
# differ by less than this factor.
UNLIKE_FACTOR = 1.3
# If the first two mains' minerals are within this factor, the other mains' are too.
UNLIKE_FACTOR_IF_EVEN = 1.05
# Each sign also occurs among real starts, as on team maps and uneven old maps, but two together hardly do.
SIGNS_NEEDED = 2
# Markers with less than this between their depots are crowded. No two players start so close together.
CROWDED_PX = 4 * TILE_PX
# Every main of a map stands as near to its nearest resource as the others do, give or take this.
OFF_SITE_PX = 40


class JudgedStarts(NamedTuple):
    """The players' start tiles, sorted, and warnings of the markers that were left out or are in doubt."""

    players: tuple[Tile, ...]
    warnings: tuple[Notice, ...] = ()


def judge_starts(markers: Sequence[StartMarker], neutrals: Sequence[Neutral]) -> JudgedStarts:
    """Find the players' starts.

    A marker is an observer's if it has nothing to mine, if a better placed one mines the same resources, or
    if it shows several other signs. If no marker has anything to mine, all count.
    """
    resources = [neutral for neutral in neutrals if neutral.type.is_resource and not neutral.temporary]
    boxes = boxes_of(resources)
    sites = [site for marker in markers if (site := _Site(marker, resources, boxes)).mined.any()]
    every_tile = {marker.tile for marker in markers}
    if not sites:
        return JudgedStarts(tuple(sorted(every_tile)))
    kept, crowded = _without_rivals(_players_first(sites))
    # The others are compared with the marker that is likeliest to be a player's.
    model = min(kept, key=lambda site: (not site.marker.random_start, site in crowded))
    signs = _signs(kept, crowded, model)
    players = [
        site
        for site in kept
        if len(signs[site]) < SIGNS_NEEDED or (site not in crowded and site.is_shuffled_with(model))
    ]
    # A map is for two players at least, however uneven their starts are.
    others = sorted((site for site in kept if site not in players), key=lambda site: len(signs[site]))
    players += others[: max(2 - len(players), 0)]
    # Two forces of equal size are the teams of a team map.
    two_teams = 2 * sum(site.marker.force == model.marker.force for site in players) == len(players)
    harmless = signs[model] | ({"later force"} if two_teams else set())
    doubtful = {site.marker.tile for site in players if signs[site] - harmless and len(players) > 2}
    starts = {site.marker.tile for site in players}
    warnings = (
        *_warning("observer_starts", "start locations left out as observers'", every_tile - starts),
        *_warning("doubtful_starts", "start locations kept that may be observers'", doubtful),
    )
    return JudgedStarts(tuple(sorted(starts)), warnings)


def _warning(code: str, words: str, tiles: set[Tile]) -> tuple[Notice, ...]:
    listed = " ".join(f"{x},{y}" for x, y in sorted(tiles))
    return (Notice(code, f"{words}: {len(tiles)} ({listed})"),) if tiles else ()


def _players_first(sites: list[_Site]) -> list[_Site]:
    """In slot order, since observers take the slots after the players'.

    A snapshot has no slots. There the richest of the legal sites that have a copy elsewhere come first.
    """

    def likeness_to_a_main(site: _Site) -> tuple[bool, bool, int, float]:
        has_copy = any(
            site.is_like(other, UNLIKE_FACTOR_IF_EVEN)
            and abs(site.nearest_px - other.nearest_px) <= WALK_PX
            and not site.competes_with(other)
            for other in sites
        )
        return has_copy, site.legal, site.minerals, -site.usual_trip_px

    if sites[0].marker.slot is None:
        return sorted(sites, key=likeness_to_a_main, reverse=True)
    return sorted(sites, key=lambda site: site.marker.slot or 0)


def _without_rivals(sites: list[_Site]) -> tuple[list[_Site], set[_Site]]:
    """The sites that no competing one beats, and those of them that had a rival of their own force."""
    # On a money map the players' own depots stand nearer to the minerals than the game lets anyone build.
    legal_first = 2 * sum(site.legal for site in sites) >= len(sites) or sites[0].legal

    def rank(site: _Site, rival: _Site) -> tuple[float, ...]:
        """The lower of two rivals' ranks is the likelier to be a player's."""
        return (
            not site.marker.random_start,
            site.marker.force != sites[0].marker.force,
            legal_first and not site.legal,
            site.trips[site.mined | rival.mined].sum(),
            sites.index(site),
        )

    kept, crowded = [], set()
    for site in sites:
        rivals = [other for other in sites if other is not site and site.competes_with(other)]
        if all(rank(site, rival) < rank(rival, site) for rival in rivals):
            kept.append(site)
            if any(rival.marker.force == site.marker.force for rival in rivals):
                crowded.add(site)
    return kept, crowded


def _signs(sites: list[_Site], crowded: set[_Site], model: _Site) -> dict[_Site, set[str]]:
    """What suggests of each site that it is an observer's. `sites` come players first.

    A force or a crowd is a sign only if it comes after the plain mains.
    """
    is_even = len(sites) > 1 and sites[0].is_like(sites[1], UNLIKE_FACTOR_IF_EVEN)
    factor = UNLIKE_FACTOR_IF_EVEN if is_even else UNLIKE_FACTOR
    forces = [site.marker.force for site in sites]
    own_force = [index for index, force in enumerate(forces) if force == model.marker.force]
    plain = [i for i in own_force if sites[i] not in crowded and sites[i].is_like(model, factor)]
    signs = {}
    for index, site in enumerate(sites):
        shown = {
            "later force": forces.index(site.marker.force) > own_force[-1],
            "not shuffled": model.marker.random_start and not site.marker.random_start,
            "crowded": site in crowded and index > max(plain, default=-1),
            "other resources": not site.is_like(model, factor),
            "badly placed": site.is_worse_placed_than(model),
            "off the site": abs(site.nearest_px - model.nearest_px) > OFF_SITE_PX,
        }
        signs[site] = {sign for sign, is_shown in shown.items() if is_shown}
    return signs


class _Site:
    """A marker, judged as a site for a resource depot."""

    def __init__(self, marker: StartMarker, resources: Sequence[Neutral], boxes: Ints) -> None:
        self.marker = marker
        self.trips = trips_px(np.array([marker.tile]), boxes)[0]
        self.mined = self.trips <= MINING_RANGE_PX
        self.footprint = COMMAND_CENTER.footprint_at(marker.tile)
        # The game destroys what lies under a player's first depot, so that counts only if it is all there is.
        lasting = ~overlapping(boxes, self.footprint)
        lasting |= not (lasting & self.mined).any()
        self.legal = not overlapping(boxes[lasting], self.footprint.grown(DEPOT_DISTANCE_PX)).any()
        self.nearest_px = float(self.trips[lasting].min(initial=np.inf))
        mined = [resources[index] for index in np.flatnonzero(self.mined).tolist()]
        self.minerals = sum(resource.amount for resource in mined if resource.type.is_mineral)
        self.geysers = sum(not resource.type.is_mineral for resource in mined)

    @cached_property
    def usual_trip_px(self) -> float:
        return float(median(self.trips[self.mined].tolist()))

    def competes_with(self, other: _Site) -> bool:
        """Whether the two are crowded, or one would mine mostly what the other does."""
        if self.footprint.grown(CROWDED_PX).overlaps(other.footprint):
            return True
        shared = np.count_nonzero(self.mined & other.mined)
        fewest = min(np.count_nonzero(self.mined), np.count_nonzero(other.mined))
        return bool(2 * shared > fewest) and not self.is_shuffled_with(other)

    def is_shuffled_with(self, other: _Site) -> bool:
        """Whether both are legal sites in a force whose starts the game deals at random.

        A player could then get either, so the map's maker meant both for players.
        """
        one_force = self.marker.force == other.marker.force
        return one_force and self.marker.random_start and self.legal and other.legal

    def is_like(self, other: _Site, factor: float) -> bool:
        """Whether the two have as many geysers, and their minerals differ by no more than `factor`."""
        fewer, more = sorted((self.minerals, other.minerals))
        return self.geysers == other.geysers and more <= factor * fewer

    def is_worse_placed_than(self, other: _Site) -> bool:
        longer = self.usual_trip_px + TILE_PX > UNLIKE_FACTOR * (other.usual_trip_px + TILE_PX)
        return longer or (other.legal and not self.legal)
