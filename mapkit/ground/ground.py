"""`Ground`: the terrain and the objects on it, which is the input of every analysis and plan."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from mapkit.game import TILE_PX, Box, Building, Neutral, Unit, UnitType
from mapkit.ground.creep import Creep
from mapkit.ground.free_space import FreeSpace
from mapkit.ground.grids import Ints, Mask, as_rows, overlapping
from mapkit.ground.terrain import Terrain


@dataclass(frozen=True, eq=False)
class _NeutralArrays:
    """Arrays that depend only on the neutrals. Grounds that differ only in their buildings share them."""

    terrain: Terrain
    neutrals: tuple[Neutral, ...]

    @cached_property
    def boxes(self) -> Ints:
        return as_rows(neutral.box for neutral in self.neutrals)

    @cached_property
    def obstacles(self) -> Ints:
        return as_rows(dict.fromkeys(neutral.box for neutral in self.neutrals if neutral.blocks))

    @cached_property
    def occupied(self) -> Mask:
        occupied = np.zeros_like(self.terrain.buildable)
        for footprint in {neutral.footprint for neutral in self.neutrals if neutral.occupies_tiles}:
            occupied[footprint.cells(TILE_PX)] = True
        return occupied

    @cached_property
    def covered(self) -> Mask:
        covered = np.zeros_like(self.terrain.buildable)
        for box in {neutral.box for neutral in self.neutrals if neutral.covers_tiles}:
            covered[box.cells(TILE_PX)] = True
        return covered

    @cached_property
    def creep(self) -> Creep:
        return Creep.at_start(self.terrain, self.neutrals)


@dataclass(frozen=True, eq=False)
class Ground:
    """Immutable: `adding` and `without` give a new one. `buildings` are one player's, in build order."""

    terrain: Terrain
    neutrals: tuple[Neutral, ...] = ()
    buildings: tuple[Building, ...] = ()
    units: tuple[Unit, ...] = ()
    # The creep after the first so many buildings. `adding` hands it on, so that each building is added once.
    _known_creep: tuple[int, Creep] | None = field(default=None, init=False, repr=False)

    def adding(self, things: Iterable[Building | Unit]) -> Ground:
        """A gas building takes the place of the geyser under it."""
        things = list(things)
        buildings = tuple(thing for thing in things if isinstance(thing, Building))
        units = tuple(thing for thing in things if isinstance(thing, Unit))
        gas_tiles = {building.tile for building in buildings if building.type.is_gas_building}
        neutrals = self.neutrals
        if gas_tiles:
            neutrals = tuple(n for n in neutrals if not (n.type.is_geyser and n.tile in gas_tiles))
        ground = Ground(self.terrain, neutrals, self.buildings + buildings, self.units + units)
        if not gas_tiles:
            object.__setattr__(ground, "_neutral_arrays", self._neutral_arrays)
            object.__setattr__(ground, "_known_creep", self._known_creep)
        return ground

    @cached_property
    def _neutral_arrays(self) -> _NeutralArrays:
        return _NeutralArrays(self.terrain, self.neutrals)

    def without(self, things: Iterable[Neutral | Building | Unit]) -> Ground:
        gone = set(things)
        gone_ids = {thing.id for thing in gone if isinstance(thing, Neutral)}
        return Ground(
            self.terrain,
            tuple(neutral for neutral in self.neutrals if neutral.id not in gone_ids),
            tuple(building for building in self.buildings if building not in gone),
            tuple(unit for unit in self.units if unit not in gone),
        )

    def near(self, window: Box) -> Ground:
        """The ground with only the neutrals within a tile of `window`, which is all that a unit in it meets.

        Work in a window then costs the same however many neutrals the map has.
        """
        kept = np.flatnonzero(overlapping(self._neutral_arrays.boxes, window.grown(TILE_PX)))
        return replace(self, neutrals=tuple(self.neutrals[index] for index in kept.tolist()))

    def cleared(self) -> Ground:
        """The ground once everything that can be mined out or destroyed is gone."""
        return replace(self, neutrals=tuple(neutral for neutral in self.neutrals if not neutral.removable))

    @cached_property
    def building_boxes(self) -> list[Box]:
        return [building.box for building in self.buildings]

    @cached_property
    def obstacles(self) -> Ints:
        """The boxes that units surely collide with, as rows of left, top, right, bottom."""
        boxes = self.building_boxes + [unit.box for unit in self.units]
        return np.concatenate([self._neutral_arrays.obstacles, as_rows(boxes)])

    def free_space(self, unit: UnitType, within: Box | None = None) -> FreeSpace:
        """Where `unit` can stand, on the whole map or, far more cheaply, with its centre `within` a box.

        The answer for the whole map is kept and shared, so callers must not change it.
        """
        if within is not None:
            return FreeSpace(self.terrain, self.obstacles, unit, within.clipped(self.terrain.bounds))
        if unit not in self._free_spaces:
            self._free_spaces[unit] = FreeSpace(self.terrain, self.obstacles, unit, self.terrain.bounds)
        return self._free_spaces[unit]

    @cached_property
    def _free_spaces(self) -> dict[UnitType, FreeSpace]:
        return {}

    @cached_property
    def occupied(self) -> Mask:
        """The tiles under a building or a resource."""
        occupied = self._neutral_arrays.occupied.copy()
        for building in self.buildings:
            occupied[building.footprint.cells(TILE_PX)] = True
        return occupied

    @property
    def under_neutral_boxes(self) -> Mask:
        """The tiles that the box of a neutral building, resource or spell touches. BWAPI builds on none.

        When a neutral is off the tile grid, its box touches tiles that the game does not count as `occupied`.
        """
        return self._neutral_arrays.covered

    @cached_property
    def creep(self) -> Mask:
        """The tiles with creep, once it has spread as far as it will after each building in turn."""
        done, creep = self._known_creep or (0, self._neutral_arrays.creep)
        for building in self.buildings[done:]:
            creep = creep.after([building])
        object.__setattr__(self, "_known_creep", (len(self.buildings), creep))
        return creep.tiles
