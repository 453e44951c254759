"""A wall as it goes up: after each building, the openings that remain and the plugs that close them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from mapkit.game import Unit, unit_type
from mapkit.ground import Ground
from mapkit.planning.walls.model import Stage
from mapkit.planning.walls.verify.gaps import Slot
from mapkit.planning.walls.verify.openings import find_openings
from mapkit.planning.walls.verify.plugs import is_clear, plug_row

if TYPE_CHECKING:
    from mapkit.planning.walls.verify.evaluation import WallEvaluation

# For a wall that has no plug of its own, stages count in the first fighter that the race holds a gap with.
_USUAL_PLUGS = {"terran": "marine", "protoss": "zealot", "zerg": "hydralisk"}
# More than any planned wall has. It bounds the time for a plan that lists a whole base.
_MOST_SEARCHED = 24


def find_stages(wall: WallEvaluation) -> Iterator[Stage]:
    """Every stage's plugs are proved to keep `against` out, as the finished wall's are."""
    slots: list[Slot] | None = None
    plugs: list[Unit] | None = None
    searched = 0
    for index, building in enumerate(wall.buildings):
        standing = {earlier: other for earlier, other in wall.standing.items() if earlier <= index}
        ground, is_last = wall.bare.adding(standing.values()), index == len(wall.buildings) - 1
        # A gas building is smaller than its geyser. Any other building can only narrow the way in.
        may_open = building.type.is_gas_building
        is_near = index in standing and building.box.overlaps(wall.window.box)
        has_changed = not index or may_open or (is_near and plugs != [])
        searched += has_changed
        if has_changed and searched > _MOST_SEARCHED and not is_last:
            slots = plugs = None
        elif is_last:
            slots, plugs = wall.slots, _closing(wall, ground, wall.slots or [], is_last)
        elif has_changed:
            found = find_openings(wall.reachability, wall.window, ground, wall.against)
            closing = _closing(wall, ground, found or [], is_last)
            # Beside a first building in a wide front, the ramps behind may still be the easier place to hold.
            were_fewer = plugs is not None and (closing is None or len(plugs) < len(closing))
            if may_open or not were_fewer or not all(is_clear(ground, plug.box) for plug in plugs or ()):
                slots, plugs = found, closing
        openings = tuple(slot.as_opening(standing) for slot in slots or ())
        count = None if plugs is None else len(plugs)
        yield Stage(index, openings, count, tuple(plugs or ()), wall.steps[index].needs_lift)


def _closing(wall: WallEvaluation, ground: Ground, slots: list[Slot], is_last: bool) -> list[Unit] | None:
    """Plugs that close `slots`. Once all the buildings stand, they are the wall's own if it needs them."""
    own = [Unit(plug.type, plug.px) for plug in wall.plugs]
    if is_last and wall.holds and all(is_clear(ground, plug.box) for plug in own):
        return own if wall.needs_plugs else []
    kind = own[0].type if own else unit_type(_USUAL_PLUGS[wall.location.rules.race])
    depots = [wall.location.depot(base) for base in wall.location.held]
    plugs: list[Unit] = []
    for slot in slots:
        row = plug_row(ground.adding([*depots, *plugs]), slot, kind, wall.against)
        if row is None:
            break
        plugs += row
    choices = [plugs, own] if len(own) < len(plugs) or len(plugs) < len(slots) else [plugs]
    for choice in sorted(choices, key=len):
        if all(is_clear(ground, plug.box) for plug in choice) and not wall.leaks(ground.adding(choice)):
            return choice
    return None
