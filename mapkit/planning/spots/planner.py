"""The stages of finding a map's spots, in order."""

from collections.abc import Sequence

from mapkit.analysis import Base, MapAnalysis, mineral_line
from mapkit.game import RACES, TILE_PX, USUAL_SLACK_PX, Building, Race
from mapkit.planning.spots.bases import flee_px, mineral_line_px, own_chokes
from mapkit.planning.spots.chokes import find_choke_spots
from mapkit.planning.spots.model import BaseSpots, Spots, StartSpots
from mapkit.planning.spots.scouting import find_overlord_spots, find_proxy_sites, scout_order
from mapkit.planning.spots.slots import find_sites
from mapkit.planning.walls import Wall


def find_spots(analysis: MapAnalysis, walls: Sequence[Wall], slack_px: int = USUAL_SLACK_PX) -> Spots:
    """No site of a race collides with one of its `walls`, or closes the way out through it."""
    standing: dict[Race, list[Building]] = {race: [] for race in RACES}
    own_walls = {race: [wall for wall in walls if wall.race == race] for race in RACES}
    # The mains come last, since their pools would leave no room at a base that lies within one.
    sites = {
        base.id: [find_sites(analysis, base, race, own_walls[race], standing[race]) for race in RACES]
        for base in sorted(analysis.bases, key=lambda base: base.start)
    }

    def base_spots(base: Base) -> BaseSpots:
        chokes = own_chokes(analysis, base)
        return BaseSpots(
            base=base.id,
            chokes=chokes,
            mineral_line_tiles=mineral_line(analysis.terrain, base, base.resources),
            mineral_line_px=mineral_line_px(analysis, base),
            flee_px=flee_px(analysis, base, chokes),
            defenses=tuple(defenses for defenses, _ in sites[base.id]),
            slots=tuple(pool for _, pool in sites[base.id] if not base.start),
        )

    # Zerg build no proxy barracks or gateway, so a proxy may overlap their sites.
    taken = analysis.kept_clear | analysis.mineral_lines
    for building in (*standing["terran"], *standing["protoss"]):
        taken[building.footprint.cells(TILE_PX)] = True
    starts = tuple(
        StartSpots(
            start_tile=start.tile,
            scout_order=scout_order(analysis, start),
            proxy_sites=proxies,
            overlord_spots=find_overlord_spots(analysis, start),
            slots=tuple(pool for _, pool in sites[start.base]),
        )
        for start, proxies in zip(analysis.starts, find_proxy_sites(analysis, taken), strict=True)
    )
    return Spots(tuple(map(base_spots, analysis.bases)), find_choke_spots(analysis, slack_px), starts)
