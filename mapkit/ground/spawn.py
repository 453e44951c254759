"""Where a trained unit appears: the game's own search, which may pick either side of a wall."""

from collections.abc import Iterator

from mapkit.game import LARVA, TILE_PX, WALK_PX, Box, Building, Pixel, UnitType
from mapkit.ground.grids import overlapping
from mapkit.ground.ground import Ground

SEARCH_PX = 128
# A larva needs free ground this far out from its spot, and drifts as far past the ends of the hatchery's box.
_LARVA_ROOM_PX = 22
# How far larvae drift away from the hatchery.
_LARVA_DRIFT_PX = 19
# The game calls a tile walkable when at least this many of its 16 walk cells are.
_WALKABLE_TILE_CELLS = 13


def spawn_px(ground: Ground, producer: Building, unit: UnitType) -> Pixel | None:
    """Where `unit` first stands, or None if the game finds no room. `ground` includes the producer."""
    if unit == LARVA:
        return _larva_px(ground, producer)
    terrain, (x, y) = ground.terrain, producer.px
    playable = terrain.bounds._replace(bottom=terrain.bounds.bottom - TILE_PX)
    window = Box(x - SEARCH_PX, y - SEARCH_PX, x + SEARCH_PX - 1, y + SEARCH_PX - 1).clipped(playable)
    near = ground.obstacles[overlapping(ground.obstacles, window.grown(TILE_PX))]
    ruled_out = [unit.centers_hitting(Box(*box)) for box in sorted(near.tolist())]
    home = terrain.landmass[y // WALK_PX, x // WALK_PX]
    for px in _unobstructed_spots(producer, unit, window, ruled_out):
        box = unit.box_at(px)
        if box.clipped(playable) == box and (terrain.landmass[box.cells(WALK_PX)] == home).all():
            return px
    return None


def _unobstructed_spots(
    producer: Building, unit: UnitType, window: Box, ruled_out: list[Box]
) -> Iterator[Pixel]:
    """Spots on ever wider rings, each walked anticlockwise from its bottom-left corner."""
    x, y = producer.px
    across, down = unit.left + producer.type.right + 2, unit.up + producer.type.down + 2
    while across <= max(x - window.left, window.right - x) or down <= max(y - window.top, window.bottom - y):
        ring = Box((x - across) // 8 * 8, (y - down) // 8 * 8, _round_up(x + across), _round_up(y + down))
        left, top, right, bottom = ring.clipped(window)
        first = left + (_round_up(unit.width) if across > unit.width else 0)
        yield from _along(Pixel(first, bottom), 0, 1, right, ruled_out)
        yield from _along(Pixel(right, bottom), 1, -1, top, ruled_out)
        yield from _along(Pixel(right, top), 0, -1, left, ruled_out)
        yield from _along(Pixel(left, top), 1, 1, bottom, ruled_out)
        across, down = across + 16, down + 16


def _along(start: Pixel, axis: int, direction: int, end: int, ruled_out: list[Box]) -> Iterator[Pixel]:
    at = start[axis]
    while (end - at) * direction >= 0:
        px = Pixel(start.x, at) if axis else Pixel(at, start.y)
        hit = next((box for box in ruled_out if box.contains(px)), None)
        if hit is None:
            yield px
            at += 8 * direction
        elif direction > 0:
            at = _round_up(hit[axis + 2] + 1)
        else:
            # The game rounds the wrong way here, and so leaves its 8 px grid.
            clear = hit[axis] - 1
            at = clear - (-clear) % 8


def _round_up(value: int) -> int:
    return -(-value // 8) * 8


def larva_ground(ground: Ground, hatchery: Building) -> Box | None:
    """The box that a hatchery's larvae cover as they drift along their side, or None if no side will do."""
    px = _larva_px(ground, hatchery)
    if px is None:
        return None
    (x, y), box = hatchery.px, hatchery.box
    if px.x == x:
        far = px.y + _LARVA_DRIFT_PX * (1 if px.y > y else -1)
        centers = Box(box.left - _LARVA_ROOM_PX, min(px.y, far), box.right + _LARVA_ROOM_PX, max(px.y, far))
    else:
        far = px.x + _LARVA_DRIFT_PX * (1 if px.x > x else -1)
        centers = Box(min(px.x, far), box.top - _LARVA_ROOM_PX, max(px.x, far), box.bottom + _LARVA_ROOM_PX)
    return centers.grown(LARVA.left)


def _larva_px(ground: Ground, hatchery: Building) -> Pixel | None:
    """Larvae gather below the hatchery if they can, else left, right or above.

    Their spot is within the hatchery's footprint, but has creep only if its tile could take creep anyway.
    """
    terrain, (x, y) = ground.terrain, hatchery.px
    for dx, dy in ((0, 1), (-1, 0), (1, 0), (0, -1)):
        px = Pixel(x + 59 * dx, y + 42 * dy)
        beyond = Pixel(px.x + _LARVA_ROOM_PX * dx, px.y + _LARVA_ROOM_PX * dy)
        cells = Box.at(beyond.tile.center).grown(TILE_PX // 2 - 1).cells(WALK_PX)
        if (
            terrain.bounds.contains(beyond)
            and (terrain.takes_creep[px.tile.y, px.tile.x] or terrain.creep[px.tile.y, px.tile.x])
            and not ground.occupied[beyond.tile.y, beyond.tile.x]
            and terrain.walkable[cells].sum() >= _WALKABLE_TILE_CELLS
        ):
            return px
    return None
