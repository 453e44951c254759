"""What each start is given, so that a map maker can see which position is favoured."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from mapkit.analysis.mining import boxes_of, trips_px
from mapkit.analysis.model import Base, Start
from mapkit.analysis.survey import Survey
from mapkit.game.geometry import Tile


@dataclass(frozen=True, slots=True)
class Wealth:
    """A base's resources. `mining_px` is the average one-way trip to its minerals, box to box."""

    patches: int
    minerals: int
    geysers: int
    gas: int
    mining_px: int


@dataclass(frozen=True, slots=True)
class Balance:
    """One start's share. The main is all that lies behind its chokes, and distances are a worker's walk.

    `enemies_px` and `enemies_air_px` follow the other starts in order, with None where there is no way.
    """

    start_tile: Tile
    main_tiles: int
    buildable_tiles: int
    main_resources: Wealth
    natural_resources: Wealth | None
    main_entrances_px: tuple[int, ...]
    front_entrances_px: tuple[int, ...]
    natural_px: int | None
    enemies_px: tuple[int | None, ...]
    enemies_air_px: tuple[int, ...]


def find_balance(survey: Survey) -> tuple[Balance, ...]:
    return tuple(_balance(survey, start) for start in survey.starts)


def _balance(survey: Survey, start: Start) -> Balance:
    in_main = np.isin(survey.partition.area_by_tile, start.main_areas)
    walk, flight = survey.distances.ground_px[start.base], survey.distances.air_px[start.base]
    rivals = [other.base for other in survey.starts if other != start]

    def widths(chokes: Iterable[int]) -> tuple[int, ...]:
        return tuple(survey.chokes[choke].width_px for choke in chokes)

    return Balance(
        start_tile=start.tile,
        main_tiles=sum(survey.areas[area].size_tiles for area in start.main_areas),
        buildable_tiles=int((in_main & survey.terrain.buildable & ~survey.ground.occupied).sum()),
        main_resources=_wealth(survey.bases[start.base]),
        natural_resources=None if start.natural is None else _wealth(survey.bases[start.natural]),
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
