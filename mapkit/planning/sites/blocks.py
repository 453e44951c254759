"""Blocks: buildings of one size side by side on one grid, which is what makes a base look tidy."""

from collections import defaultdict

import numpy as np

from mapkit.game import Tile
from mapkit.ground import Floats

# Costs are in tiles of walking. A site is this much cheaper for each side or corner that it shares with the
# block, so that on open ground a block grows into a rectangle and not into a line.
_SIDE, _CORNER = 2.5, 1.0
# The extra cost of each building that a block has no room for. Without it, a niche in a ragged cliff that
# holds one building would beat open ground that holds them all.
_LEFT_OVER = 9.0
_AROUND = [(x, y, _CORNER if x and y else _SIDE) for y in (-1, 0, 1) for x in (-1, 0, 1) if x or y]
# The cheapest site of a grid may lie in such a niche, so blocks are grown from a few sites.
_SEEDS_PER_GRID = 3


def best_block(cost: Floats, pitch: tuple[int, int], most: int) -> list[Tile]:
    """Up to `most` neighbouring sites, `pitch` tiles apart in x and y, with a low cost and a compact shape.

    `cost` is per top-left tile, and infinite where the building may not go.

    >>> cost = np.array([[0, np.inf, np.inf, 1, np.inf, 1, np.inf, 1]])
    >>> [tile.x for tile in best_block(cost, (2, 1), 3)]
    [3, 5, 7]
    """
    y, x = np.nonzero(np.isfinite(cost))
    order = np.argsort(cost[y, x], kind="stable")
    x, y = x[order], y[order]
    if most == 1 or not len(x):
        return [Tile(int(x[0]), int(y[0]))] if len(x) else []
    grids: dict[tuple[int, int], dict[tuple[int, int], float]] = defaultdict(dict)
    for column, row, price in zip(x.tolist(), y.tolist(), cost[y, x].tolist(), strict=True):
        grids[column % pitch[0], row % pitch[1]][column, row] = price
    typical = float(cost[y[len(y) // 2], x[len(x) // 2]])
    options = []
    for sites in grids.values():
        tried: set[tuple[int, int]] = set()
        for _ in range(_SEEDS_PER_GRID):
            if seed := next((site for site in sites if site not in tried), None):
                total, block = _grown(sites, seed, pitch, most)
                options.append((total + (most - len(block)) * (typical + _LEFT_OVER), block))
                tried.update(block)
    return [Tile(*site) for site in min(options)[1]]


def _grown(
    sites: dict[tuple[int, int], float], seed: tuple[int, int], pitch: tuple[int, int], most: int
) -> tuple[float, list[tuple[int, int]]]:
    """Grow a block from `seed` by adding its cheapest neighbour each time. Returns its cost and sites."""
    block: list[tuple[int, int]] = []
    prices, frontier, total = {seed: sites[seed]}, {seed}, 0.0
    while frontier and len(block) < most:
        x, y = site = min(frontier, key=lambda option: (prices[option], option))
        frontier.remove(site)
        block.append(site)
        total += prices[site]
        for across, down, worth in _AROUND:
            other = (x + across * pitch[0], y + down * pitch[1])
            if other in sites and other not in block:
                prices[other] = prices.get(other, sites[other]) - worth
                if not (across and down):
                    frontier.add(other)
    return total, block
