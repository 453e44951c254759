"""Mining lanes: the tiles on the straight line from a depot's centre to a resource's."""

from fractions import Fraction

from oracle.world import Thing


def lane_tiles(depot_tile, resource_px):
    """One tile per step along the longer axis, between the tiles that hold the two centres.

    Where the line runs exactly between two tiles neither counts, so either way of rounding is accepted.
    """
    depot = Thing.on_tile("Terran_Command_Center", depot_tile)
    x0, y0, x1, y1 = depot.x // 32, depot.y // 32, resource_px[0] // 32, resource_px[1] // 32
    steps = max(abs(x1 - x0), abs(y1 - y0), 1)
    points = (
        (x0 + Fraction(step * (x1 - x0), steps), y0 + Fraction(step * (y1 - y0), steps))
        for step in range(steps + 1)
    )
    return {(round(x), round(y)) for x, y in points if x.denominator != 2 and y.denominator != 2}


def resource_pixels(base):
    return [tuple(resource["px"]) for resource in (*base["minerals"], *base["geysers"])]


def mining_lanes(base):
    """The lane tiles of one entry of `bases`."""
    return set().union(*(lane_tiles(base["tile"], px) for px in resource_pixels(base)))
