"""Where the game puts a new unit."""

from mapkit.game.units import unit_type
from oracle.world import Thing, overlap


def _up_to_8(value):
    return value + -value % 8


def spawn_px(world, producer, unit):
    """The centre of a unit trained at `producer`, which stands in `world`, or None if there is no room."""
    kind, floor = unit_type(unit), world.floor
    cx, cy = producer.x, producer.y
    last_x, last_y = floor.width_px - 1, floor.height_px - 33
    min_x, min_y, max_x, max_y = (
        max(cx - 128, 0),
        max(cy - 128, 0),
        min(cx + 127, last_x),
        min(cy + 127, last_y),
    )
    boxes = sorted(world.boxes)

    def scan(axis, fixed, at, end, step):
        """Walk one side of the ring: along x if `axis` is 0, else along y."""
        behind, ahead = ((kind.left, kind.right), (kind.up, kind.down))[axis]
        while (end - at) * step >= 0:
            px = (fixed, at) if axis else (at, fixed)
            box = Thing(kind, *px).box
            hit = next((other for other in boxes if overlap(box, other)), None)
            if hit and step > 0:
                at = _up_to_8(hit[axis + 2] + 1 + behind)
            elif hit:
                clear = hit[axis] - 1 - ahead
                at = clear - -clear % 8
            elif box[3] <= last_y and floor.carries(box) and floor.joined(px, (cx, cy)):
                return px
            else:
                at += step
        return None

    a, b = kind.left + producer.kind.right + 2, kind.up + producer.kind.down + 2
    while not (cx - a < min_x and cx + a > max_x and cy - b < min_y and cy + b > max_y):
        left, top = max((cx - a) // 8 * 8, min_x), max((cy - b) // 8 * 8, min_y)
        right, bottom = min(_up_to_8(cx + a), max_x), min(_up_to_8(cy + b), max_y)
        first = left + _up_to_8(kind.width) if a > kind.width else left
        found = (
            scan(0, bottom, first, right, 8)
            or scan(1, right, bottom, top, -8)
            or scan(0, top, right, left, -8)
            or scan(1, left, top, bottom, 8)
        )
        if found:
            return found
        a, b = a + 16, b + 16
    return None


def larva_px(world, hatchery):
    """Where the first larva appears, or None if no side works and the game would try the corners."""
    for dx, dy, out_x, out_y in ((0, 42, 0, 22), (-59, 0, -22, 0), (59, 0, 22, 0), (0, -42, 0, -22)):
        x, y = hatchery.x + dx, hatchery.y + dy
        column, row = (x + out_x) // 32, (y + out_y) // 32
        beyond = (32 * column, 32 * row, 32 * column + 31, 32 * row + 31)
        # The spot is on the hatchery's own footprint, and even there a tile must be able to take creep.
        has_creep = world.floor.takes_creep[y // 32, x // 32] or world.floor.creep[y // 32, x // 32]
        cells = world.floor.walkable[4 * row : 4 * row + 4, 4 * column : 4 * column + 4]
        is_walkable = world.floor.contains(beyond) and cells.sum() > 12
        if has_creep and is_walkable and not world.occupied[row, column]:
            return x, y
    return None
