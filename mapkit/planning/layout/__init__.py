"""A whole main base in build order, round its wall."""

from mapkit.planning.layout.build_list import checked
from mapkit.planning.layout.model import Layout, Position, Unplaced
from mapkit.planning.layout.planner import plan_layouts

__all__ = ["Layout", "Position", "Unplaced", "checked", "plan_layouts"]
