"""The build order. Each step is checked against the game's placement rules, with the earlier ones built."""

from collections.abc import Sequence
from dataclasses import replace

from mapkit.errors import Notice
from mapkit.game import MORPHS_FROM, Building, UnitType, is_source
from mapkit.ground import addon_tile, placement_fault
from mapkit.planning.layout.build_list import Step, earlier_steps, needs_site, role_of
from mapkit.planning.layout.model import Unplaced
from mapkit.planning.layout.walled_base import WalledBase
from mapkit.planning.placement import is_legal

_NO_ROOM = Notice("no_room", "no site is left in the main that keeps the lanes and the way out open")
_NO_GEYSER = Notice("no_geyser", "the main has no free geyser")


class Schedule:
    """Orders `steps` into `buildings`, and lists those that cannot be built in `unplaced`.

    The given order is kept, except that a step's prerequisites move ahead of it. `spare` are pylons and creep
    colonies, each of which is built just before the first building that needs it.
    """

    def __init__(self, base: WalledBase, steps: Sequence[Step], spare: Sequence[Building]) -> None:
        self.buildings: list[Building] = []
        self.unplaced: list[Unplaced] = []
        self._base, self._ground = base, base.before_wall
        self._pending, self._spare = list(steps), list(spare)
        while self._pending:
            self._take(self._pending[0])

    def _take(self, step: Step) -> None:
        self._pending.remove(step)
        kind = _kind(step)
        gas = [self._base.rules.gas_building] if kind.cost.gas else []
        for needed in (*earlier_steps(kind), *gas):
            while not self._has(needed) and (
                earlier := next((other for other in self._pending if _kind(other) == needed), None)
            ):
                self._take(earlier)
        outcome = self._site_for(step)
        if isinstance(outcome, Notice):
            self.unplaced.append(Unplaced(kind, outcome))
        else:
            self._build(outcome)

    def _has(self, kind: UnitType) -> bool:
        return any(building.type == kind for building in self.buildings)

    def _build(self, building: Building) -> None:
        self.buildings.append(building)
        # Morphs and gas buildings occupy no new tiles, so they change nothing for later placements.
        if building.type not in MORPHS_FROM and not building.type.is_gas_building:
            self._ground = self._ground.adding([building])

    def _site_for(self, step: Step) -> Building | Notice:
        kind = _kind(step)
        if missing := next((needed for needed in earlier_steps(kind) if not self._has(needed)), None):
            return Notice("no_prerequisite", f"it needs a {missing.name}, which could not be placed")
        if isinstance(step, Building):
            return self._with_power_or_creep(step)
        if needs_site(kind):
            return _NO_ROOM
        return self._on_geyser(kind) if kind.is_gas_building else self._on_parent(kind)

    def _with_power_or_creep(self, building: Building) -> Building | Notice:
        """Build the pylon or creep source that `building` needs first, or several if one will not do."""
        fault = placement_fault(self._ground, building)
        if fault is None:
            return building
        sites = (step for step in self._pending if isinstance(step, Building))
        sources = [*(b for b in sites if is_source(b.type) and not earlier_steps(b.type)), *self._spare]
        for chosen in (*([source] for source in sources), *(sources[:n] for n in range(2, len(sources) + 1))):
            ground = self._ground.adding(chosen)
            if not placement_fault(ground, building) and is_legal(self._ground, chosen):
                for source in chosen:
                    (self._spare if source in self._spare else self._pending).remove(source)
                    self._build(source)
                return building
        return Notice("no_room", f"at its turn, {fault.message}")

    def _on_geyser(self, kind: UnitType) -> Building | Notice:
        sites = (Building(kind, geyser.tile, "support") for geyser in self._base.home.geysers)
        return next((site for site in sites if site not in self.buildings), _NO_GEYSER)

    def _on_parent(self, kind: UnitType) -> Building | Notice:
        """Site an addon or a morph. The wall's buildings get no addon, which could block the way out."""
        parent = MORPHS_FROM.get(kind, kind.requires[0])
        latest = {building.tile: building for building in (self._base.depot, *self.buildings)}
        for host in (building for building in latest.values() if building.type == parent):
            if kind in MORPHS_FROM:
                return replace(host, type=kind, role=role_of(kind))
            addon = Building(kind, addon_tile(host), role_of(kind))
            if host not in self._base.buildings and not placement_fault(self._ground, addon):
                return addon
        if later := next((step for step in self._pending if _kind(step) == parent), None):
            self._take(later)
            return self._on_parent(kind)
        return Notice("no_parent", f"no {parent.name} is free to take it")


def _kind(step: Step) -> UnitType:
    return step.type if isinstance(step, Building) else step
