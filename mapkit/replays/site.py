"""One place at which a player may have a wall."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

from mapkit.analysis import Choke, MapAnalysis, Start
from mapkit.game import Building, Unit, WallPlan
from mapkit.planning.walls import Draft, Wall, check_wall, plan_wall, wall_request

# Games that share an analysis share mapkit's walls too.
_USUAL_WALLS: WeakKeyDictionary[MapAnalysis, dict[object, Wall]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Site:
    """`plan` says whose wall it is, where and against whom. Its buildings and plugs are ignored."""

    analysis: MapAnalysis
    plan: WallPlan

    @cached_property
    def start(self) -> Start:
        return next(start for start in self.analysis.starts if start.tile == self.plan.start_tile)

    @cached_property
    def chokes(self) -> list[Choke]:
        known = {"main": self.start.main_chokes, "front": self.start.front_chokes}.get(self.plan.at or "")
        return [self.analysis.chokes[i] for i in (self.check(()).chokes if known is None else known)]

    def draft(self, buildings: Iterable[Building]) -> Draft:
        return Draft(self.analysis, self.start, replace(self.plan, buildings=tuple(buildings), plugs=()))

    def check(self, buildings: Iterable[Building], plugs: Iterable[Unit] | None = None) -> Wall:
        plan = replace(self.plan, buildings=tuple(buildings), plugs=tuple(plugs or ()))
        return check_wall(self.analysis, self.start, plan)

    def usual_wall(self) -> Wall:
        """mapkit's own wall for this place and match-up."""
        known, plan = _USUAL_WALLS.setdefault(self.analysis, {}), self.plan
        request = wall_request(plan.race, start=plan.start_tile, at=plan.at, base=plan.base_tile, vs=plan.vs)
        if request not in known:
            base = next((base for base in self.analysis.bases if base.tile == plan.base_tile), None)
            known[request] = plan_wall(self.analysis, request, self.start, base, brief=True)
        return known[request]
