"""The openings that a plan's buildings leave, and the fewest plugs that close them."""

from mapkit.analysis import MapAnalysis
from mapkit.game import WallPlan
from mapkit.planning.walls import Opening, check_wall


class Closing:
    def __init__(self, analysis: MapAnalysis, plan: WallPlan) -> None:
        wall = check_wall(analysis, next(s for s in analysis.starts if s.tile == plan.start_tile), plan)
        self.openings: tuple[Opening, ...] | None = wall.openings
        stage = wall.stages[-1] if wall.stages else None
        self.plugs = stage.plugs if stage and stage.plugs_needed is not None else None
