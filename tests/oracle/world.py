"""The terrain and what stands on it. Rectangles are (left, top, right, bottom), both ends included."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from scipy import ndimage

from mapkit.game.units import UNIT_TYPES, UnitType, unit_type

GHOSTS = {35, 101, 214}  # larva, map revealer, start marker
SPELLS = {105, 202}  # disruption web, dark swarm
DEPOT_OF = {"terran": "Terran_Command_Center", "protoss": "Protoss_Nexus", "zerg": "Zerg_Hatchery"}
CREEP_SOURCES = {131, 132, 133, 143, 144, 146}


def overlap(a, b):
    return a[0] <= b[2] and b[0] <= a[2] and a[1] <= b[3] and b[1] <= a[3]


def grown(rect, by):
    return rect[0] - by, rect[1] - by, rect[2] + by, rect[3] + by


def tiles_of(rect):
    """The [y, x] slices of the tiles under a rectangle."""
    left, top, right, bottom = (side // 32 for side in rect)
    return slice(max(top, 0), max(bottom + 1, 0)), slice(max(left, 0), max(right + 1, 0))


@dataclass(frozen=True)
class Thing:
    """A unit, building or resource with its centre at (x, y)."""

    kind: UnitType
    x: int
    y: int
    neutral: bool = False
    disabled: bool = False

    @classmethod
    def on_tile(cls, name, tile):
        kind = unit_type(name)
        width, height = kind.size_tiles
        return cls(kind, 32 * int(tile[0]) + 16 * width, 32 * int(tile[1]) + 16 * height)

    @classmethod
    def at(cls, name, px):
        return cls(unit_type(name), int(px[0]), int(px[1]))

    @cached_property
    def box(self):
        kind = self.kind
        return self.x - kind.left, self.y - kind.up, self.x + kind.right, self.y + kind.down

    @cached_property
    def footprint(self):
        width, height = self.kind.size_tiles
        left, top = 32 * (self.x // 32 - width // 2), 32 * (self.y // 32 - height // 2)
        return left, top, left + 32 * width - 1, top + 32 * height - 1

    @property
    def tile(self):
        return self.footprint[0] // 32, self.footprint[1] // 32

    def __str__(self):
        if self.kind.is_building:
            return f"{self.kind.name} at tile {self.tile}"
        return f"{self.kind.name} at pixel {self.x, self.y}"


def depot_site(tile):
    return Thing.on_tile("Terran_Command_Center", tile).footprint


class Floor:
    """The grids of one map, indexed [y, x]."""

    def __init__(self, terrain):
        self.walkable = np.asarray(terrain.walkable)
        self.buildable = np.asarray(terrain.buildable)
        self.takes_creep = np.asarray(terrain.takes_creep)
        self.creep = np.asarray(terrain.creep)
        self.height_px, self.width_px = (8 * cells for cells in self.walkable.shape)

    @cached_property
    def _landmasses(self):
        return ndimage.label(self.walkable)[0]

    def joined(self, a, b):
        """Whether terrain alone connects two pixels, whatever the size of the walker."""
        first, second = (self._landmasses[y // 8, x // 8] for x, y in (a, b))
        return bool(first) and first == second

    def contains(self, rect):
        return rect[0] >= 0 and rect[1] >= 0 and rect[2] < self.width_px and rect[3] < self.height_px

    def carries(self, box):
        left, top, right, bottom = (side // 8 for side in box)
        return self.contains(box) and bool(self.walkable[top : bottom + 1, left : right + 1].all())


# Floods keep their work by floor, so all the worlds of one map must have the same one.
_floor_of = lru_cache(maxsize=8)(Floor)


@dataclass(frozen=True, eq=False)
class World:
    """Immutable: `plus` and `without` give a new world. `old_creep` is what has spread before now."""

    floor: Floor
    things: tuple
    old_creep: np.ndarray

    @classmethod
    def of(cls, terrain, neutrals=()):
        """Only the arrays of `terrain` are read. `neutrals` are JSON entries, or objects with those fields.

        Temporary and flying neutrals and critters are left out. Spells and burrowed units hinder only
        building, so they count as disabled.
        """
        things = []
        for entry in neutrals:
            if not isinstance(entry, dict):
                fields = ("type", "px", "temporary", "disabled", "burrowed", "lifted")
                entry = {field: getattr(entry, field) for field in fields}
            kind = unit_type(entry["type"]) if "type" in entry else UNIT_TYPES[entry["type_id"]]
            flies = kind.flies or entry.get("lifted")
            if not (entry.get("temporary") or flies or kind.is_critter or kind.id in GHOSTS):
                x, y = map(int, entry["px"])
                passable = bool(entry.get("disabled") or entry.get("burrowed") or kind.id in SPELLS)
                things.append(Thing(kind, x, y, neutral=True, disabled=passable))
        floor = _floor_of(terrain)
        return cls(floor, tuple(things), floor.creep)

    def plus(self, *things):
        """Creep is given all the time it needs before the new things arrive."""
        return World(self.floor, self.things + things, self.creep)

    def fenced(self, posts):
        return replace(self, things=(*self.things, *posts)) if posts else self

    def without(self, *things):
        return replace(self, things=tuple(thing for thing in self.things if thing not in things))

    def cleared_for_start(self, tile):
        """Starting somewhere destroys whatever overlaps the first depot's footprint."""
        site = depot_site(tile)
        return self.without(*(thing for thing in self.things if overlap(thing.box, site)))

    def started(self, race, tile):
        return self.cleared_for_start(tile).plus(Thing.on_tile(DEPOT_OF[race], tile))

    @cached_property
    def boxes(self):
        """What can be counted on to stop a ground unit."""
        return [thing.box for thing in self.things if not thing.disabled]

    def can_stand(self, thing):
        return self.floor.carries(thing.box) and not any(overlap(thing.box, box) for box in self.boxes)

    @cached_property
    def occupied(self):
        tiles = np.zeros_like(self.floor.buildable)
        for thing in self.things:
            if thing.kind.is_building:
                tiles[tiles_of(thing.footprint)] = True
        return tiles

    @cached_property
    def creep(self):
        """The tiles that have creep once it has stopped growing."""
        makers = [thing for thing in self.things if thing.kind.id in CREEP_SOURCES or thing.kind.needs_creep]
        if not makers:
            return self.old_creep
        creep, in_reach = self.old_creep.copy(), np.zeros_like(self.old_creep)
        y, x = 32 * np.indices(creep.shape) + 16
        for thing in makers:
            if thing.kind.id != 149:  # an extractor goes on or off creep and brings none
                creep[tiles_of(thing.footprint)] = True
            if thing.kind.id in CREEP_SOURCES:
                in_reach |= 25 * (x - thing.x) ** 2 + 64 * (y - thing.y) ** 2 <= 2_560_000
        fertile = in_reach & self.floor.takes_creep & ~self.occupied
        return ndimage.binary_propagation(creep, np.ones((3, 3), bool), mask=fertile | creep)
