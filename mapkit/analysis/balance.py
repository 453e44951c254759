"""What each start is given, so that a map maker can see which position is favoured."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from mapkit.analysis.bases import boxes_of, trips_px
from mapkit.analysis.model import Base, Start
from mapkit.analysis.pipeline import MapAnalysis
from mapkit.game import Tile


@dataclass(frozen=True, slots=True)
class Wealth:
    """A base's resources."""

    patches: int  #: The number of mineral fields.
    minerals: int  #: What they hold.
    geysers: int  #: The number of geysers.
    gas: int  #: What they hold.
    mining_px: int  #: The average one-way trip to the minerals, box to box.


@dataclass(frozen=True, slots=True)
class Balance:
    """One start's share. The main is all that lies behind its chokes, and distances are a worker's walk."""

    start_tile: Tile
    main_tiles: int  #: The main's size.
    buildable_tiles: int  #: Its free buildable tiles.
    main_resources: Wealth  #: Those of the start's own base.
    natural_resources: Wealth | None  #: None without a natural.
    main_entrances_px: tuple[int, ...]  #: The width of each open exit of the main.
    front_entrances_px: tuple[int, ...]  #: Likewise for the front.
    natural_px: int | None  #: The walk to the natural.
    enemies_px: tuple[int | None, ...]  #: The walk to each other start in order; None for no way.
    enemies_air_px: tuple[int, ...]  #: The same by air.


def find_balance(analysis: MapAnalysis) -> tuple[Balance, ...]:
    return tuple(_balance(analysis, start) for start in analysis.starts)


def _balance(analysis: MapAnalysis, start: Start) -> Balance:
    in_main = np.isin(analysis.partition.area_by_tile, start.main_areas)
    walk, flight = analysis.distances.ground_px[start.base], analysis.distances.air_px[start.base]
    rivals = [other.base for other in analysis.starts if other != start]

    def widths(chokes: Iterable[int]) -> tuple[int, ...]:
        return tuple(analysis.chokes[choke].width_px for choke in chokes)

    return Balance(
        start_tile=start.tile,
        main_tiles=sum(analysis.areas[area].size_tiles for area in start.main_areas),
        buildable_tiles=int((in_main & analysis.terrain.buildable & ~analysis.ground.occupied).sum()),
        main_resources=_wealth(analysis.bases[start.base]),
        natural_resources=None if start.natural is None else _wealth(analysis.bases[start.natural]),
        main_entrances_px=widths(start.main_chokes),
        front_entrances_px=widths(start.front_chokes),
        natural_px=None if start.natural is None else walk[start.natural],
        enemies_px=tuple(walk[rival] for rival in rivals),
        enemies_air_px=tuple(flight[rival] for rival in rivals),
    )


def _wealth(base: Base) -> Wealth:
    trips = trips_px(np.array([base.tile]), boxes_of(base.minerals))
    return Wealth(
        patches=len(base.minerals),
        minerals=sum(patch.amount for patch in base.minerals),
        geysers=len(base.geysers),
        gas=sum(geyser.amount for geyser in base.geysers),
        mining_px=round(float(trips.mean())) if base.minerals else 0,
    )
