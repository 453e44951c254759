"""A whole main base in build order, round its wall."""

from mapkit.planning.layout.planner import plan_layouts

__all__ = ["plan_layouts"]
