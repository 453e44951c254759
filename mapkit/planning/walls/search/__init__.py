"""Finds candidate walls."""

from mapkit.planning.walls.search.building_sets import BuildingSet, tiers
from mapkit.planning.walls.search.chains import Budget
from mapkit.planning.walls.search.defenses import add_defenses
from mapkit.planning.walls.search.finder import Finder
from mapkit.planning.walls.search.support import Draft

__all__ = ["Budget", "BuildingSet", "Draft", "Finder", "add_defenses", "tiers"]
