"""The figures by which a map's starts are compared. The template words them."""

from collections.abc import Mapping, Sequence
from statistics import median_low
from typing import NamedTuple

from mapkit.analysis import Start
from mapkit.game import TILE_PX, UnitType, types
from mapkit.guide.plans import Matchup, Plan, holds
from mapkit.map import Map
from mapkit.planning.spots import find_choke_spots

_BLOCKS = [types(pair) for pair in ("zealot zergling", "scv zergling", "scv zealot", "zergling probe")]
# An SCV covers 5 pixels a frame, but its trips take 1.15 times what that suggests. A second has 23.8 frames.
_WORKER_PX_PER_SECOND = 5 / 1.15 * 23.8
# Smaller differences come from the way that mirrored terrain is drawn, and no player would notice them.
_WIDTH_TOLERANCE_TILES, _RUSH_TOLERANCE_SECONDS = 0.5, 1


class Row(NamedTuple):
    """A value per start, None where there is none. `about` tells rows of one `kind` apart."""

    kind: str
    about: object
    values: Sequence[float | None]
    tolerance: float = 0

    @property
    def marks(self) -> list[bool]:
        """Which starts differ from the middle one."""
        scores = [1e9 if value is None else value for value in self.values]
        return [abs(score - median_low(scores)) > self.tolerance for score in scores]


def compare(game_map: Map, starts: Sequence[Start], plans: Mapping[Matchup, Sequence[Plan]]) -> list[Row]:
    walls = {matchup: [plan.usual for plan in each] for matchup, each in plans.items()}
    balance = [game_map.balance[game_map.starts.index(start)] for start in starts]
    blocks = {
        (spots.choke, block.type, block.against): len(block.px)
        for spots in find_choke_spots(game_map.analysis)
        for block in spots.blocks
    }

    def blockers(start: Start, unit: UnitType, against: UnitType) -> int | None:
        counts = [blocks.get((choke, unit, against), 0) for choke in start.main_chokes]
        return sum(counts) if counts and all(counts) else None

    rows = [Row("blockers", pair, [blockers(start, *pair) for start in starts]) for pair in _BLOCKS]
    for place in ("main", "front"):
        widths = [round(sum(getattr(each, f"{place}_entrances_px")) / TILE_PX, 1) or None for each in balance]
        rows.append(Row("width", place, widths, _WIDTH_TOLERANCE_TILES))
    walks = [sorted(each.enemies_px, key=lambda px: px or float("inf")) for each in balance]
    for rank, lengths in enumerate(zip(*walks, strict=True)):
        seconds = [px and round(px / _WORKER_PX_PER_SECOND) for px in lengths]
        rows.append(Row("rush", rank, seconds, _RUSH_TOLERANCE_SECONDS))
    for matchup, each in walls.items():
        rows.append(Row("plugs", matchup, [len(w.plugs) if holds(w) else None for w in each]))
        rows.append(Row("minerals", matchup, [w.cost.minerals if holds(w) else None for w in each]))
        if matchup[0] == "terran":
            marines = [[s for s in w.spawns if s.type.short_name == "marine" and holds(w)] for w in each]
            outside = [
                any(s.trapped or not s.inside for s in spawns) if spawns else None for spawns in marines
            ]
            rows.append(Row("marines", matchup, outside))
    return rows
