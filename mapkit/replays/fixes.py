"""The smallest change to a player's wall that saves a plug or closes its leak."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

from mapkit.game import TILE_PX, Box, Building, Tile, UnitType, spoken, types
from mapkit.ground import Ground, open_sites
from mapkit.planning.walls import HOLDING, Opening, Wall
from mapkit.replays.site import Site

_MOST_TILES = 2
_STEPS = sorted(product(range(-_MOST_TILES, _MOST_TILES + 1), repeat=2), key=lambda step: math.hypot(*step))[
    1:
]
# What a player can add to a wall at little cost, and would soon need anyway.
_FILLERS = {kind.race: kind for kind in types("supply_depot pylon evolution_chamber")}
# Bounds the time that a wall with wide openings can take.
_MOST_TRIES = 60


@dataclass(frozen=True, slots=True)
class Fix:
    """One building moved or added."""

    description: str  #: The change in words, such as "forge one tile left".
    building: int  #: The index of that building in `wall`.
    type: UnitType
    from_tile: Tile | None  #: Where the player had it; None if it is added.
    tile: Tile
    plugs_needed: int  #: How many units close the wall then.
    wall: Wall  #: The verdict on the changed wall, with those units in place.


def find_fix(site: Site, wall: Wall, others: Sequence[Building]) -> Fix | None:
    """Short moves come before long ones, and those before an added building.

    `others` are the player's buildings that are not in `wall`. A fix never makes it harder to get out,
    and never has more buildings put their units in the wrong place.
    """
    plugs_before = len(wall.plugs) if wall.status in HOLDING else math.inf
    width_before = sum(opening.width_px for opening in wall.openings)
    changes = _changes(site.analysis.ground.adding(others), wall)
    for index, building in islice(changes, _MOST_TRIES):
        changed = (*wall.buildings[:index], building, *wall.buildings[index + 1 :])
        draft = site.draft(changed)
        if draft.openings is None or sum(opening.width_px for opening in draft.openings) >= width_before:
            continue
        if draft.plugs is None or len(draft.plugs) >= plugs_before:
            continue
        better = site.check(changed, draft.plugs)
        if (
            better.status in HOLDING
            and better.walled_in <= wall.walled_in
            and len(misplaced_spawns(better)) <= len(misplaced_spawns(wall))
            and _trapped(better) <= _trapped(wall)
        ):
            before = wall.buildings[index].tile if index < len(wall.buildings) else None
            words = _in_words(building, before, wall.buildings)
            return Fix(words, index, building.type, before, building.tile, len(better.plugs), better)
    return None


def _changes(ground: Ground, wall: Wall) -> Iterator[tuple[int, Building]]:
    """Each index with the building to put there. Only one that reaches into an opening can narrow it."""
    beside = sorted({index for opening in wall.openings for index in opening.buildings})
    movable = {i: wall.buildings[i] for i in beside if wall.buildings[i].role != "support"}
    sites = {
        index: open_sites(ground.adding(b for b in wall.buildings if b != building), building.type)
        for index, building in movable.items()
    }
    width, height = ground.terrain.size_tiles
    for (right, down), (index, building) in product(_STEPS, movable.items()):
        x, y = building.tile.x + right, building.tile.y + down
        moved = replace(building, tile=Tile(x, y))
        is_free = 0 <= x < width and 0 <= y < height and sites[index][y, x]
        if is_free and any(index in o.buildings and _narrows(moved, o) for o in wall.openings):
            yield index, moved
    kind = _FILLERS[wall.race]
    rows, columns = open_sites(ground.adding(wall.buildings), kind).nonzero()
    for opening in wall.openings:
        near = (abs(columns - opening.px.tile.x) <= 5) & (abs(rows - opening.px.tile.y) <= 5)
        added = (
            Building(kind, Tile(x, y))
            for x, y in zip(columns[near].tolist(), rows[near].tolist(), strict=True)
        )
        yield from ((len(wall.buildings), building) for building in added if _narrows(building, opening))


def _narrows(building: Building, opening: Opening) -> bool:
    return building.box.overlaps(Box.around(map(Box.at, opening.ends_px)).grown(TILE_PX // 2))


def _trapped(wall: Wall) -> int:
    return sum(spawn.trapped or spawn.px is None for spawn in wall.spawns)


def misplaced_spawns(wall: Wall) -> dict[int, str]:
    """By index, the buildings that put their units "in a pocket" or "outside"."""
    # The first unit that a building trains is the one that matters in the opening.
    first = {spawn.building: spawn for spawn in reversed(wall.spawns)}
    # Marines die outside a wall, but players do not mind where zealots and larvae appear.
    outside = {i: "outside" for i, spawn in first.items() if not spawn.inside and wall.race == "terran"}
    return outside | {s.building: "in a pocket" for s in first.values() if s.trapped or s.px is None}


def _in_words(building: Building, before: Tile | None, among: Sequence[Building]) -> str:
    name, (x, y) = spoken(building.type), building.tile
    if before is None:
        return f"another {name} at {x},{y}"
    if sum(other.type == building.type for other in among) > 1:
        name += f" at {before.x},{before.y}"
    steps = ((x - before.x, "left", "right"), (y - before.y, "up", "down"))
    moves = (
        f"{'one tile' if abs(step) == 1 else 'two tiles'} {less if step < 0 else more}"
        for step, less, more in steps
        if step
    )
    return f"{name} {' and '.join(moves)}"
