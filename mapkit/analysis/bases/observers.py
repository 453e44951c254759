"""Tell the players' start markers from the observers'.

A map made for broadcasts gives each observer a slot, and so a marker. The game does not say which they are,
and map makers drop them anywhere: in the sea, on an expansion, or inside a player's main.
"""

from collections.abc import Sequence

import numpy as np

from mapkit.analysis.bases.clusters import MINING_RANGE_PX
from mapkit.analysis.bases.mining import boxes_of, trips_px
from mapkit.game import COMMAND_CENTER, TILE_PX, Neutral, StartMarker, Tile
from mapkit.ground import DEPOT_DISTANCE_PX, Ints, overlapping

# The mains of one map are made alike. A marker is unlike a main if its minerals differ by over this factor,
# or if its trips are longer by this factor.
UNLIKE_FACTOR = 1.3
# Each sign also occurs among real starts, as on team maps and uneven old maps, but two together hardly do.
SIGNS_NEEDED = 2
# Markers with less than this between their depots are crowded. No two players start so close together.
CROWDED_PX = 4 * TILE_PX
# Every main of a map stands as near to its nearest resource as the others do, give or take this.
OFF_SITE_PX = 40


def playable_starts(markers: Sequence[StartMarker], neutrals: Sequence[Neutral]) -> tuple[Tile, ...]:
    """The players' start tiles, sorted.

    A marker is an observer's if it has nothing to mine, if a better placed one mines the same resources, or
    if it shows several other signs. If no marker has anything to mine, all count.
    """
    resources = [neutral for neutral in neutrals if neutral.type.is_resource and not neutral.temporary]
    boxes = boxes_of(resources)
    sites = [_Site(marker, resources, boxes) for marker in sorted(markers, key=lambda marker: marker.slot)]
    sites = [site for site in sites if site.mined.any()]
    if not sites:
        return tuple(sorted({marker.tile for marker in markers}))
    rivals = {
        site: [other for other in sites if other is not site and site.competes_with(other)] for site in sites
    }
    # On a money map the players' own depots stand nearer to the minerals than the game lets anyone build.
    legal_first = 2 * sum(site.legal for site in sites) >= len(sites) or sites[0].legal
    kept = [
        site
        for site in sites
        if not any(other.beats(site, sites[0].marker.force, legal_first) for other in rivals[site])
    ]
    crowded = {
        site for site in kept if any(other.marker.force == site.marker.force for other in rivals[site])
    }
    # The surest player, to whom the others are compared: the first slot that is shuffled and not crowded.
    model = min(kept, key=lambda site: (not site.marker.random_start, site in crowded))
    last_slot = max(site.marker.slot for site in kept if site.marker.force == model.marker.force)
    plain = [site for site in kept if site not in crowded and site.marker.force == model.marker.force]
    last_plain_slot = max((site.marker.slot for site in plain if site.is_like(model)), default=-1)

    def signs(site: _Site) -> int:
        """Observers take the slots after the players', so a force or a crowd counts only there."""
        marker = site.marker
        if site not in crowded and site.is_shuffled_with(model):
            return 0
        team = [other.marker.slot for other in kept if other.marker.force == marker.force]
        return sum(
            [
                min(team) > last_slot,
                model.marker.random_start and not marker.random_start,
                site in crowded and marker.slot > last_plain_slot,
                not site.is_like(model),
                site.is_worse_placed_than(model),
                abs(site.nearest_px - model.nearest_px) > OFF_SITE_PX,
            ]
        )

    players = [site for site in kept if signs(site) < SIGNS_NEEDED]
    # A map is for two players at least, however uneven their starts are.
    players += sorted((site for site in kept if site not in players), key=signs)[: max(2 - len(players), 0)]
    return tuple(sorted({site.marker.tile for site in players}))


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

    def competes_with(self, other: "_Site") -> bool:
        """Whether the two are crowded, or one would mine mostly what the other does."""
        if self.footprint.grown(CROWDED_PX).overlaps(other.footprint):
            return True
        shared = np.count_nonzero(self.mined & other.mined)
        fewest = min(np.count_nonzero(self.mined), np.count_nonzero(other.mined))
        return bool(2 * shared > fewest) and not self.is_shuffled_with(other)

    def is_shuffled_with(self, other: "_Site") -> bool:
        """Whether both are legal sites in a force whose starts the game deals at random.

        A player could then get either, so the map's maker meant both for players.
        """
        one_force = self.marker.force == other.marker.force
        return one_force and self.marker.random_start and self.legal and other.legal

    def beats(self, other: "_Site", players_force: int, legal_first: bool) -> bool:
        """Whether this is the likelier one of two competing markers to be a player's."""
        either = self.mined | other.mined

        def rank(site: _Site) -> tuple[float, ...]:
            marker, illegal = site.marker, legal_first and not site.legal
            return (
                not marker.random_start,
                marker.force != players_force,
                illegal,
                site.trips[either].sum(),
                marker.slot,
            )

        return rank(self) < rank(other)

    def is_like(self, model: "_Site") -> bool:
        fewer, more = sorted((self.minerals, model.minerals))
        return self.geysers == model.geysers and more <= UNLIKE_FACTOR * fewer

    def is_worse_placed_than(self, model: "_Site") -> bool:
        ours, theirs = (np.median(site.trips[site.mined]) + TILE_PX for site in (self, model))
        return bool(ours > UNLIKE_FACTOR * theirs) or (model.legal and not self.legal)
