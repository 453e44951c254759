"""What a player sees in a map: areas, chokes, bases, starts and features.

Read `model.py` for the results and `pipeline.py` for the stages in order: `blocked_starts.py` removes the
neutrals that players would, `bases/` places the resource depots, `symmetry.py` finds the map's twin parts,
`areas/` cuts the ground into areas and chokes, and `bases/` then finds each start's natural. The other
modules each answer one further question from a finished `MapAnalysis`, such as a distance, a route or what
passes a choke. `crossing.py` and `clearing.py` are their tools. `features/` finds what is special about a
map, and `runtime/` packs the tables that a bot consults during a game.
"""

from mapkit.analysis.balance import Balance, Wealth, find_balance
from mapkit.analysis.bases import Encloser, judge_starts, mineral_line
from mapkit.analysis.depot_sites import DepotSite, other_sites
from mapkit.analysis.distances import Distances, chokes_crossed
from mapkit.analysis.model import Area, Base, Choke, Start
from mapkit.analysis.passages import Passage, find_passages
from mapkit.analysis.path import Route, find_path
from mapkit.analysis.pipeline import MapAnalysis
from mapkit.analysis.planes import Planes, make_planes
from mapkit.analysis.symmetry import Symmetry
