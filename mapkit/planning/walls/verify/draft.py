"""Buildings that may not be a wall yet: what is open, and how many plugs would close it."""

from functools import cached_property

from mapkit.analysis import MapAnalysis, Start
from mapkit.errors import Notice
from mapkit.game import USUAL_SLACK_PX, Unit, WallPlan
from mapkit.planning.walls.matchups import matchup
from mapkit.planning.walls.model import Opening
from mapkit.planning.walls.verify.check import evaluation_of
from mapkit.planning.walls.verify.stages import fewest_plugs


class Draft:
    """Far cheaper than `check_wall`, for trying many plans. It takes the buildings to be legal."""

    def __init__(self, analysis: MapAnalysis, start: Start, plan: WallPlan) -> None:
        wall = evaluation_of(analysis, start, plan, USUAL_SLACK_PX)[1]
        self._wall, self._vs = None if isinstance(wall, Notice) else wall, plan.vs

    @cached_property
    def openings(self) -> tuple[Opening, ...] | None:
        """With the plugs aside, widest first; None if they cannot be told."""
        if self._wall is None or self._wall.slots is None:
            return None
        return tuple(slot.as_opening(self._wall.standing) for slot in self._wall.slots)

    @cached_property
    def plugs(self) -> tuple[Unit, ...] | None:
        """The fewest of the match-up's plugs that close the openings with the slack, proved; or None."""
        if self._wall is None:
            return None
        plugs = fewest_plugs(self._wall, matchup(self._wall.target.rules.race, self._vs or "zerg").plug)
        return None if plugs is None else tuple(plugs)
