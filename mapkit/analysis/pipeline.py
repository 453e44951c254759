"""The stages of analysis in order, each run on first use."""

from __future__ import annotations

from functools import cached_property

from mapkit.analysis.areas import DEPOT_SLACK_PX, AreaMask, Partition, find_area_mask, find_partition
from mapkit.analysis.bases import ResourceCluster, find_clusters, find_starts, kept_clear
from mapkit.analysis.distances import Distances
from mapkit.analysis.model import Area, Base, Choke, Start
from mapkit.game import COMMAND_CENTER, WALK_PX, Tile
from mapkit.ground import Ground, Mask, label_components


class MapAnalysis:
    """Everything known about one map. Without `terrain_known`, only the bases mean anything."""

    def __init__(self, ground: Ground, start_tiles: tuple[Tile, ...], terrain_known: bool = True) -> None:
        self.terrain = ground.terrain
        self.terrain_known = terrain_known
        self.start_tiles = start_tiles
        depots = [COMMAND_CENTER.footprint_at(tile) for tile in start_tiles]
        #: Without the neutrals on a start, which the game destroys when somebody starts there.
        self.ground = ground.without(n for n in ground.neutrals if any(map(n.box.overlaps, depots)))

    @cached_property
    def area_mask(self) -> AreaMask:
        return find_area_mask(self.ground)

    @cached_property
    def _clusters(self) -> list[ResourceCluster]:
        return find_clusters(self.ground, self.area_mask, self.start_tiles)

    @cached_property
    def partition(self) -> Partition:
        depots = [COMMAND_CENTER.center_at(cluster.tile) for cluster in self._clusters]
        return find_partition(self.ground, self.area_mask, depots, len(self.start_tiles))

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
                blocked_by=cluster.blocked_by,
            )
            for index, (cluster, island) in enumerate(zip(self._clusters, islands, strict=True))
        )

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
        return find_starts(self.bases, self.partition if self.terrain_known else None, self.distances)

    @cached_property
    def kept_clear(self) -> Mask:
        """The tiles of every depot site and mining lane."""
        return kept_clear(self.bases, self.terrain.buildable.shape)
