"""Finds sites for a player's buildings round any base. Layouts and spots both build on it.

`build_area.py` holds the tiles round one base as they fill up. It tests each new site by whole tiles, which
is quick, and later proves them all on exact free space with `access.py`. `defenses.py` puts static defence
on an area, and `packer.py` everything else, in the blocks of `blocks.py`.
"""

from mapkit.planning.sites.access import boxes_along, home_reach, largest_trained
from mapkit.planning.sites.build_area import BuildArea, main_box, open_tiles
from mapkit.planning.sites.defenses import add_defenses, range_px
from mapkit.planning.sites.packer import CREEP_COLONY, Group, Packer, stand_in
