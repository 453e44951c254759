"""Finds candidate walls. Nothing found here is reported until `verify` has proved it.

`obstacles` groups what is there already, `contacts` lists which placements seal against what, and `chains`
finds loops of such contacts round the base, using the buildings that `building_sets` offers. `finder` ties
these together for one zone. A `candidate` is a chain that gets its `plugs` and its `support`, and
`best_first` decides, by `rank`, which candidates are worth that work.
"""

from mapkit.planning.walls.search.best_first import Found, Search
from mapkit.planning.walls.search.budget import Budget, budget_for, span_px
