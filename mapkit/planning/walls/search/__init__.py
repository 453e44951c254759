"""Finds candidate walls. Nothing found here is reported until `verify` has proved it.

`obstacles` groups what is there already, `contacts` lists which placements seal against what, and `chains`
finds loops of such contacts round the base, using the buildings that `building_sets` offers. `finder` ties
these together. `plugs`, `support` and `defenses` add the units, and the buildings behind the wall.
"""

from mapkit.planning.walls.search.building_sets import BuildingSet, tiers
from mapkit.planning.walls.search.chains import Budget
from mapkit.planning.walls.search.defenses import add_defenses
from mapkit.planning.walls.search.finder import Finder
from mapkit.planning.walls.search.support import Draft

__all__ = ["Budget", "BuildingSet", "Draft", "Finder", "add_defenses", "tiers"]
