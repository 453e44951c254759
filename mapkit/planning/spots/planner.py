"""The stages of finding a map's spots, in order."""

from collections.abc import Sequence

import numpy as np

from mapkit.analysis import MapAnalysis
from mapkit.game import RACES, TILE_PX, Building, Race
from mapkit.planning.layout import mineral_line
from mapkit.planning.spots.bases import flee_px, mineral_line_px, own_chokes
from mapkit.planning.spots.build_area import Commitments
from mapkit.planning.spots.chokes import find_choke_spots
from mapkit.planning.spots.defenses import find_defenses
from mapkit.planning.spots.model import BaseSpots, DefenseSites, Spots, StartSpots
from mapkit.planning.spots.scouting import find_overlord_spots, find_proxy_sites, scout_order
from mapkit.planning.spots.slots import find_slots
from mapkit.planning.walls import Wall


def find_spots(analysis: MapAnalysis, walls: Sequence[Wall]) -> Spots:
    """No site of a race collides with one of its `walls`, or closes the way out through it."""
    lines = [mineral_line(analysis, base, base.resources) for base in analysis.bases]
    mineral_lines, kept_clear = np.zeros_like(analysis.kept_clear), analysis.kept_clear.copy()
    for base, line in zip(analysis.bases, lines, strict=True):
        for tile in line:
            mineral_lines[tile.y, tile.x] = True
        # Gas workers take turns at one geyser, so any detour costs income.
        for tile in mineral_line(analysis, base, base.geysers):
            kept_clear[tile.y, tile.x] = True
    commitments: dict[Race, Commitments] = {}
    for race in RACES:
        own_walls = [wall for wall in walls if wall.race == race and wall.buildings]
        commitments[race] = Commitments(race, kept_clear, mineral_lines, own_walls, [])

    bases = []
    for base, line in zip(analysis.bases, lines, strict=True):
        defenses = []
        for race in RACES:
            buildings = find_defenses(analysis, base, commitments[race])
            commitments[race].buildings.extend(buildings)
            defenses.append(_as_sites(race, buildings))
        chokes = own_chokes(analysis, base)
        middle = mineral_line_px(analysis, base)
        bases.append(
            BaseSpots(base.id, chokes, line, middle, flee_px(analysis, base, chokes), tuple(defenses))
        )

    # Zerg build no proxy barracks or gateway, so a proxy may overlap their colonies' sites.
    taken = kept_clear | mineral_lines
    for building in (*commitments["terran"].buildings, *commitments["protoss"].buildings):
        taken[building.footprint.cells(TILE_PX)] = True
    proxy_sites = find_proxy_sites(analysis, taken)
    starts = tuple(
        StartSpots(
            start_tile=start.tile,
            scout_order=scout_order(analysis, start),
            proxy_sites=proxies,
            overlord_spots=find_overlord_spots(analysis, start),
            slots=tuple(find_slots(analysis, start, commitments[race]) for race in RACES),
        )
        for start, proxies in zip(analysis.starts, proxy_sites, strict=True)
    )
    return Spots(tuple(bases), find_choke_spots(analysis), starts)


def _as_sites(race: Race, buildings: Sequence[Building]) -> DefenseSites:
    pylon = next((building.tile for building in buildings if building.role == "support"), None)
    return DefenseSites(race, pylon, tuple(b.tile for b in buildings if b.role == "defense"))
