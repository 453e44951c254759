"""The neutrals that a wall cannot do without."""

from collections.abc import Callable, Sequence

from mapkit.analysis import Choke
from mapkit.game import TILE_PX, Box, Neutral
from mapkit.ground import Ground

Leaks = Callable[[Ground], bool]


def required_neutrals(closed: Ground, chokes: Sequence[Choke], leaks: Leaks) -> tuple[Neutral, ...]:
    """Neutrals that must stay: the wall still holds when all the others are gone.

    Neutrals stacked on one spot, or blocking one choke, are kept or dropped together.
    """
    door_of = {neutral.id: choke.id for choke in chokes for neutral in choke.blocked_by}
    groups: dict[int | Box, list[Neutral]] = {}
    for neutral in closed.neutrals:
        if neutral.blocks:
            groups.setdefault(door_of.get(neutral.id, neutral.box), []).append(neutral)
    fronts = [building.box for building in closed.buildings] + [plug.box for plug in closed.units]
    harmless: list[list[Neutral]] = []
    suspect: list[list[Neutral]] = []
    for key, group in groups.items():
        near = isinstance(key, int) or any(max(key.gap(box)) < 2 * TILE_PX for box in fronts)
        (suspect if near else harmless).append(group)
    needed = _needed(closed, harmless + suspect, leaks, len(harmless))[1]
    return tuple(sorted(needed, key=lambda neutral: neutral.id))


def _needed(
    ground: Ground, groups: list[list[Neutral]], leaks: Leaks, split: int = 0
) -> tuple[Ground, list[Neutral]]:
    """Remove every group that can go without opening the wall; return that ground and the neutrals left.

    If the groups cannot all go at once they are tried in two parts, divided at `split` or else in the middle.
    """
    without = ground.without(neutral for group in groups for neutral in group)
    if not groups or not leaks(without):
        return without, []
    if len(groups) == 1:
        return ground, groups[0]
    split = split if 0 < split < len(groups) else len(groups) // 2
    ground, first = _needed(ground, groups[:split], leaks)
    ground, second = _needed(ground, groups[split:], leaks)
    return ground, first + second
