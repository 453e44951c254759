"""Finds candidate walls. Nothing found here is reported until `verify` has proved it.

`obstacles` groups what is there already, `contacts` lists which placements seal against what, and `chains`
finds loops of such contacts round the base, using the buildings that `building_sets` offers. `finder` ties
these together for one place. `plugs` and `support` add the units and the buildings behind the wall, and
`comparison` decides, by the costs in `rank`, which candidates are worth that work.
"""

from mapkit.planning.walls.search.budget import Budget, budget_for
from mapkit.planning.walls.search.building_sets import BuildingSet, tiers
from mapkit.planning.walls.search.comparison import Comparison
from mapkit.planning.walls.search.finder import Finder

__all__ = ["Budget", "BuildingSet", "Comparison", "Finder", "budget_for", "tiers"]
