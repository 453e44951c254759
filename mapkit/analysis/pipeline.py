"""The stages of analysis in order, each run on first use."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from mapkit.analysis.areas import DEPOT_SLACK_PX, AreaMask, Image, Partition, find_area_mask, find_partition
from mapkit.analysis.bases import ResourceCluster, find_clusters, find_starts, kept_clear, mineral_line
from mapkit.analysis.blocked_starts import removed_in_opening, starts_shut_in
from mapkit.analysis.distances import Distances
from mapkit.analysis.model import Area, Base, Choke, Start
from mapkit.analysis.passages import with_shut_chokes_marked
from mapkit.analysis.symmetry import Symmetry, find_symmetry
from mapkit.errors import Notice
from mapkit.game import COMMAND_CENTER, WALK_PX, Neutral, Pixel, Tile
from mapkit.ground import Ground, Mask, label_components


class MapAnalysis:
    """Everything known about one map. Without `terrain_known`, only the bases mean anything."""

    def __init__(self, ground: Ground, start_tiles: tuple[Tile, ...], terrain_known: bool = True) -> None:
        self.terrain = ground.terrain
        self.terrain_known = terrain_known
        self.start_tiles = start_tiles
        self._given = ground
        self._on_start: dict[Tile, tuple[Neutral, ...]] = {}
        for tile in start_tiles:
            depot = COMMAND_CENTER.footprint_at(tile)
            self._on_start[tile] = tuple(n for n in ground.near(depot).neutrals if n.box.overlaps(depot))
        #: The ground as a game begins. The game destroys the neutrals on a start when somebody starts there.
        self.opening_ground = ground.without(n for neutrals in self._on_start.values() for n in neutrals)

    @cached_property
    def assumed_gone(self) -> tuple[Neutral, ...]:
        """The neutrals that `ground` leaves out, because players remove them."""
        return removed_in_opening(self.opening_ground, self.start_tiles) if self.terrain_known else ()

    @cached_property
    def ground(self) -> Ground:
        """The ground that is analysed, and that walls and layouts are planned on."""
        return self.opening_ground.without(self.assumed_gone) if self.assumed_gone else self.opening_ground

    @cached_property
    def cleared(self) -> MapAnalysis:
        """The analysis once all that can be mined out or destroyed is gone, but for what the bases mine.

        It has the same bases under the same ids, but its own areas and chokes.
        """
        mined = {resource.id for cluster in self._clusters for resource in cluster.resources}
        gone = tuple(n for n in self.opening_ground.neutrals if n.removable and n.id not in mined)
        if gone == self.assumed_gone:
            return self
        cleared = self._assuming_gone(gone)
        cleared._clusters = [
            replace(cluster, blocked_by=tuple(n for n in cluster.blocked_by if not n.removable))
            for cluster in self._clusters
        ]
        return cleared

    @cached_property
    def at_opening(self) -> MapAnalysis:
        """The analysis with every neutral standing, for questions about the neutrals themselves."""
        return self._assuming_gone(()) if self.assumed_gone else self

    def _assuming_gone(self, neutrals: tuple[Neutral, ...]) -> MapAnalysis:
        other = MapAnalysis(self._given, self.start_tiles, self.terrain_known)
        other.assumed_gone = neutrals
        return other

    @cached_property
    def warnings(self) -> tuple[Notice, ...]:
        """Neutrals that close a start's only way out. Ask a map's own analysis, not its `cleared` one."""
        if not self.terrain_known:
            return ()
        found = []
        if self.assumed_gone:
            message = f"{len(self.assumed_gone)} weak neutral(s) on a start's only way out count as gone"
            found.append(Notice("opening_removals", message))
        if shut_in := starts_shut_in(self.ground, self.start_tiles):
            message = (
                f"neutrals shut in {len(shut_in)} start(s); use --cleared for the map once those are gone"
            )
            found.append(Notice("starts_shut_in", message))
        return tuple(found)

    @cached_property
    def area_mask(self) -> AreaMask:
        return find_area_mask(self.ground)

    @cached_property
    def _clusters(self) -> list[ResourceCluster]:
        return find_clusters(self.ground, self.area_mask, self.start_tiles)

    @cached_property
    def _depots(self) -> list[Pixel]:
        return [COMMAND_CENTER.center_at(cluster.tile) for cluster in self._clusters]

    @cached_property
    def _symmetry_and_images(self) -> tuple[Symmetry, list[Image]]:
        return find_symmetry(self.terrain, self._depots, self.start_tiles)

    @property
    def symmetry(self) -> Symmetry:
        return self._symmetry_and_images[0]

    @cached_property
    def partition(self) -> Partition:
        starts, images = len(self.start_tiles), self._symmetry_and_images[1]
        partition = find_partition(
            self.ground, self.area_mask, self._depots, starts, images, self.assumed_gone
        )
        return with_shut_chokes_marked(self.ground, partition)

    @property
    def chokes(self) -> tuple[Choke, ...]:
        return self.partition.chokes

    @property
    def areas(self) -> tuple[Area, ...]:
        return self.partition.areas

    @cached_property
    def bases(self) -> tuple[Base, ...]:
        islands = self._islands() if self.terrain_known else [None] * len(self._clusters)
        return tuple(
            Base(
                id=index,
                tile=cluster.tile,
                area=self._area_of(cluster),
                start=cluster.start,
                island=island,
                minerals=tuple(resource for resource in cluster.resources if resource.type.is_mineral),
                geysers=tuple(resource for resource in cluster.resources if resource.type.is_geyser),
                blocked_by=self._blockers(cluster),
            )
            for index, (cluster, island) in enumerate(zip(self._clusters, islands, strict=True))
        )

    def _blockers(self, cluster: ResourceCluster) -> tuple[Neutral, ...]:
        if cluster.start:
            return tuple(neutral for neutral in self._on_start[cluster.tile] if not neutral.temporary)
        return cluster.blocked_by

    def _area_of(self, cluster: ResourceCluster) -> int | None:
        center = COMMAND_CENTER.center_at(cluster.tile)
        return self.partition.area_at(center, DEPOT_SLACK_PX) if self.terrain_known else None

    def _islands(self) -> list[bool | None]:
        """For each base, whether the terrain cuts it off from every start but its own.

        None where the cause may be tiles that the tile tables lack.
        """
        land = label_components(self.area_mask.passable)[0]
        on = [land[COMMAND_CENTER.footprint_at(c.tile).cells(WALK_PX)].max(initial=0) for c in self._clusters]
        starts = on[: len(self.start_tiles)]
        cut_off = [
            len(starts) > cluster.start and starts.count(landmass) <= cluster.start
            for cluster, landmass in zip(self._clusters, on, strict=True)
        ]
        return [None if island and self.terrain.unknown.any() else island for island in cut_off]

    @cached_property
    def distances(self) -> Distances:
        if not self.terrain_known:
            return Distances(self.bases, None, ())
        return Distances(self.bases, self.ground, self.chokes)

    @cached_property
    def starts(self) -> tuple[Start, ...]:
        partition = self.partition if self.terrain_known else None
        return find_starts(
            self.bases, partition, self.distances, self._symmetry_and_images[1], self.assumed_gone
        )

    @cached_property
    def kept_clear(self) -> Mask:
        """The tiles of every depot site and mining lane."""
        return kept_clear(self.bases, self.terrain.buildable.shape)

    @cached_property
    def mineral_lines(self) -> Mask:
        """The tiles between each depot and its resources, where only static defence may stand."""
        return self._between(lambda base: base.resources)

    @cached_property
    def gas_routes(self) -> Mask:
        """The tiles between each depot and its geysers, where any detour costs income."""
        return self._between(lambda base: base.geysers)

    def _between(self, resources: Callable[[Base], tuple[Neutral, ...]]) -> Mask:
        tiles = self.terrain.buildable & False
        for base in self.bases:
            for x, y in mineral_line(self.terrain, base, resources(base)):
                tiles[y, x] = True
        return tiles
