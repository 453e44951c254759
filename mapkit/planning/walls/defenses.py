"""Cannons, sunkens and bunkers behind a wall."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from mapkit.game.objects import Building
from mapkit.game.units import PYLON, ZERGLING
from mapkit.game.weapons import attack
from mapkit.ground.grids import Floats
from mapkit.planning.walls.behind import Backyard, Draft, best_first, distances

# Attackers gather at the way in far more than at the rest of the wall.
PLUG_WEIGHT, GATE_WEIGHT = 4.0, 3.0
# What is covered once is worth this much of covering again.
REPEAT_WORTH = 0.6
_SITES_TRIED = 24


def add_defenses(yard: Backyard, draft: Draft, number: int) -> Draft:
    """The draft with up to `number` defences in order of value, and a pylon if they run out of power."""
    kind = yard.rules.defense
    weights = np.array([GATE_WEIGHT if link == draft.gate else 1.0 for link in draft.links])
    weights = np.append(weights, [PLUG_WEIGHT] * len(draft.plugs))
    for _ in range(number):
        found = _first_harmless(yard, draft, _by_value(yard, draft, weights))
        if found is None and kind.needs_power:
            powered = _first_harmless(yard, draft, yard.supports(draft, PYLON, last_source=True))
            found = powered and _first_harmless(yard, powered, _by_value(yard, powered, weights))
        if found is None:
            break
        draft = found
        covered = [box.distance(draft.buildings[-1].box) <= _range_px(yard) for box in draft.front]
        weights = weights * np.where(covered, REPEAT_WORTH, 1)
    return draft


def _range_px(yard: Backyard) -> int:
    shot = attack(yard.rules.defense, ZERGLING)
    return shot.range_px if shot else 0


def _by_value(yard: Backyard, draft: Draft, weights: Floats) -> Iterator[Building]:
    kind, range_px = yard.rules.defense, _range_px(yard)
    x, y = yard.sites(draft, kind)
    away = distances(kind, x, y, draft.front)
    # Attackers stand on the far side of what they hit, so full marks need the range to reach past it.
    depths = np.array([[min(box.right - box.left, box.bottom - box.top) + 16] for box in draft.front])
    covered = (away <= range_px) * 0.5 + (away + depths <= range_px) * 0.5
    cost = np.where(covered.any(axis=0), away.mean(axis=0) / (8 * range_px) - weights @ covered, np.inf)
    return best_first(kind, x, y, cost, "defense")


def _first_harmless(yard: Backyard, draft: Draft, options: Iterator[Building]) -> Draft | None:
    """The first that a builder can reach, that leaves the way out open and sends no trained unit astray."""
    builder = yard.siege.from_home(draft.settled.adding(draft.buildings), yard.rules.worker)
    astray = yard.spawns_astray(draft)
    for building in islice(options, _SITES_TRIED):
        extended = draft.adding(building)
        if (
            builder.touches(building.box)
            and yard.can_leave(extended)
            and yard.spawns_astray(extended) <= astray
        ):
            return extended
    return None
