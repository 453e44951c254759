"""Cannons, sunkens and bunkers behind a wall."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from mapkit.game import PYLON, ZERGLING, Building, attack
from mapkit.ground import Floats
from mapkit.planning.placement import best_first, distances
from mapkit.planning.walls.search.support import Draft, SupportPlacer

# Attackers gather at the way in far more than at the rest of the wall.
PLUG_WEIGHT, GATE_WEIGHT = 4.0, 3.0
# What is covered once is worth this much of covering again.
REPEAT_WORTH = 0.6
_SITES_TRIED = 24


def add_defenses(placer: SupportPlacer, draft: Draft, number: int) -> Draft:
    """The draft with up to `number` defences in order of value, and a pylon if they run out of power."""
    kind = placer.rules.defense
    weights = np.array([GATE_WEIGHT if link == draft.gate else 1.0 for link in draft.links])
    weights = np.append(weights, [PLUG_WEIGHT] * len(draft.plugs))
    for _ in range(number):
        found = _first_harmless(placer, draft, _by_value(placer, draft, weights))
        if found is None and kind.needs_power:
            powered = _first_harmless(placer, draft, placer.supports(draft, PYLON, last_source=True))
            found = powered and _first_harmless(placer, powered, _by_value(placer, powered, weights))
        if found is None:
            break
        draft = found
        covered = [box.distance(draft.buildings[-1].box) <= _range_px(placer) for box in draft.front]
        weights = weights * np.where(covered, REPEAT_WORTH, 1)
    return draft


def _range_px(placer: SupportPlacer) -> int:
    shot = attack(placer.rules.defense, ZERGLING)
    return shot.range_px if shot else 0


def _by_value(placer: SupportPlacer, draft: Draft, weights: Floats) -> Iterator[Building]:
    kind, range_px = placer.rules.defense, _range_px(placer)
    x, y = placer.sites(draft, kind)
    away = distances(kind, x, y, draft.front)
    # Attackers stand on the far side of what they hit, so full marks need the range to reach past it.
    depths = np.array([[min(box.right - box.left, box.bottom - box.top) + 16] for box in draft.front])
    covered = (away <= range_px) * 0.5 + (away + depths <= range_px) * 0.5
    cost = np.where(covered.any(axis=0), away.mean(axis=0) / (8 * range_px) - weights @ covered, np.inf)
    return best_first(kind, x, y, cost, "defense")


def _first_harmless(placer: SupportPlacer, draft: Draft, options: Iterator[Building]) -> Draft | None:
    """The first that a builder can reach, that leaves the way out open and sends no trained unit astray."""
    builder = placer.reachability.from_home(draft.settled.adding(draft.buildings), placer.rules.worker)
    astray = placer.spawns_astray(draft)
    for building in islice(options, _SITES_TRIED):
        extended = draft.adding(building)
        if (
            builder.touches(building.box)
            and placer.can_leave(extended)
            and placer.spawns_astray(extended) <= astray
        ):
            return extended
    return None
