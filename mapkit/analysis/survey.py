"""The stages of analysis in order, each run on first use."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

from mapkit.analysis.areas import Partition, find_partition
from mapkit.analysis.bases import Claim, find_claims
from mapkit.analysis.distances import Distances
from mapkit.analysis.floor import Floor, find_floor
from mapkit.analysis.mining import kept_clear
from mapkit.analysis.model import Area, Base, Choke, Start
from mapkit.analysis.starts import find_starts
from mapkit.game.geometry import TILE_PX, WALK_PX, Tile
from mapkit.game.objects import Neutral
from mapkit.game.units import COMMAND_CENTER, UnitType
from mapkit.ground.free_space import FreeSpace
from mapkit.ground.grids import Mask
from mapkit.ground.ground import Ground
from mapkit.ground.pieces import Pieces
from mapkit.ground.terrain import Terrain


class Survey:
    """Everything known about one map. Without `terrain_known`, only the bases mean anything."""

    def __init__(
        self,
        terrain: Terrain,
        neutrals: tuple[Neutral, ...],
        start_tiles: tuple[Tile, ...],
        terrain_known: bool = True,
    ) -> None:
        self.terrain = terrain
        self.terrain_known = terrain_known
        self.start_tiles = start_tiles
        depots = [COMMAND_CENTER.footprint_at(tile) for tile in self.start_tiles]
        #: Without the neutrals on a start, which the game destroys when somebody starts there.
        self.ground = Ground(terrain, tuple(n for n in neutrals if not any(map(n.box.overlaps, depots))))
        self._space: FreeSpace | None = None

    def space_for(self, unit: UnitType) -> FreeSpace:
        """The unit's free space on the whole map. The latest is kept, as each start asks for the same one."""
        space = self._space
        if space is None or space.unit != unit:
            space = self._space = self.ground.free_space(unit)
        return space

    @cached_property
    def floor(self) -> Floor:
        return find_floor(self.ground)

    @cached_property
    def _claims(self) -> list[Claim]:
        return find_claims(self.ground, self.floor, self.start_tiles)

    @cached_property
    def partition(self) -> Partition:
        depots = [COMMAND_CENTER.center_at(claim.tile) for claim in self._claims]
        return find_partition(self.ground, self.floor, depots, len(self.start_tiles))

    @property
    def chokes(self) -> tuple[Choke, ...]:
        return self.partition.chokes

    @cached_property
    def areas(self) -> tuple[Area, ...]:
        return tuple(
            replace(area, bases=tuple(base.id for base in self.bases if base.area == area.id))
            for area in self.partition.areas
        )

    @cached_property
    def bases(self) -> tuple[Base, ...]:
        islands = self._islands() if self.terrain_known else [None] * len(self._claims)
        return tuple(
            Base(
                id=index,
                tile=claim.tile,
                area=self._area_of(claim),
                start=claim.start,
                island=island,
                minerals=tuple(resource for resource in claim.resources if resource.type.is_mineral),
                geysers=tuple(resource for resource in claim.resources if resource.type.is_geyser),
                blocked_by=claim.blocked_by,
            )
            for index, (claim, island) in enumerate(zip(self._claims, islands, strict=True))
        )

    def _area_of(self, claim: Claim) -> int | None:
        center = COMMAND_CENTER.center_at(claim.tile)
        return self.partition.area_at(center, 4 * TILE_PX) if self.terrain_known else None

    def _islands(self) -> list[bool | None]:
        """None where only tiles that the tables lack may be what cuts a base off."""
        land = Pieces(self.floor.passable).labels()
        on = [land[COMMAND_CENTER.footprint_at(c.tile).cells(WALK_PX)].max(initial=0) for c in self._claims]
        starts = on[: len(self.start_tiles)]
        cut_off = [
            len(starts) > claim.start and starts.count(landmass) <= claim.start
            for claim, landmass in zip(self._claims, on, strict=True)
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
