"""The tables that a bot's reader looks things up in during a game.

`tables.py` lists them and is the place to start. Ground distance comes from `zones.py`, which spreads
waypoints over the map, and `network.py`, which links them and measures between them. `openings.py` says which
removals open a choke, and `packing.py` writes the numbers compactly.
"""

from mapkit.analysis.runtime.tables import RuntimeTables, make_runtime_tables
