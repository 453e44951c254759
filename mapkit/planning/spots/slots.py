"""The defence sites and the pool of building slots at one base, of which a bot may use any, in any order."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from mapkit.analysis import Base, MapAnalysis
from mapkit.game import (
    COMMAND_CENTER,
    PYLON,
    TILE_PX,
    ULTRALISK,
    UNIT_TYPES,
    Box,
    Building,
    Race,
    rules_for,
    unit_type,
)
from mapkit.planning.sites import BuildArea, Group, Packer, add_defenses, main_box, stand_in
from mapkit.planning.spots.model import DefenseSites, Slot, SlotPool
from mapkit.planning.walls import Wall

LARGE, MEDIUM, SMALL = (4, 3), (3, 2), (2, 2)


class _Quota(NamedTuple):
    """In a main, `needed` slots hold a late game, and there are up to `most`. Other bases get `elsewhere`."""

    size: tuple[int, int]
    needed: int
    most: int
    elsewhere: int
    addon: bool = False


_QUOTAS: dict[Race, tuple[_Quota, ...]] = {
    "terran": (
        _Quota(LARGE, 4, 5, 0, addon=True),
        _Quota(LARGE, 5, 9, 2),
        _Quota(MEDIUM, 14, 26, 4),
        _Quota(SMALL, 2, 6, 1),
    ),
    "protoss": (_Quota(LARGE, 10, 14, 2), _Quota(MEDIUM, 7, 10, 1), _Quota(SMALL, 4, 8, 2)),
    "zerg": (_Quota(MEDIUM, 6, 10, 2), _Quota(SMALL, 3, 8, 2), _Quota(LARGE, 3, 6, 1)),
}
_DEFENSES = {"terran": unit_type("turret"), "protoss": unit_type("cannon"), "zerg": unit_type("sunken")}
_MOST_DEFENSES = 4
# Pylons are supply too, so a main gets this many sites for them even if fewer would power every slot.
_PYLONS = 16
_COLONIES = 3
# A base other than a main is built up this far round its depot.
_EXPANSION_PX = 10 * TILE_PX


def find_sites(
    analysis: MapAnalysis, base: Base, race: Race, walls: Sequence[Wall], standing: list[Building]
) -> tuple[DefenseSites, SlotPool]:
    """The sites keep clear of the race's `walls` and of its `standing` sites, to which they are added."""
    rules, quotas = rules_for(race), _QUOTAS[race]
    start = next((start for start in analysis.starts if start.base == base.id), None)
    groups = [_group(race, quota) for quota in quotas]
    if start:
        works, area_ids = main_box(analysis, start), set(start.main_areas)
    else:
        works = COMMAND_CENTER.footprint_at(base.tile).grown(_EXPANSION_PX)
        # A base in a main's own area leaves the room to the main's pool.
        in_main = any(base.area == other.main_area for other in analysis.starts)
        area_ids = set() if in_main or base.area is None else {base.area}
    works = Box.around([works, *(resource.box.grown(2 * TILE_PX) for resource in base.resources)])
    large = [rules.large_unit, ULTRALISK] if race == "zerg" else [rules.large_unit]
    area = BuildArea(analysis, base, works, rules, large, walls, standing)
    packer = Packer(area, area_ids)

    def top_up() -> None:
        add_defenses(area, _DEFENSES[race], _MOST_DEFENSES)
        if not start:
            return packer.fill_all(
                {group: quota.elsewhere for group, quota in zip(groups, quotas, strict=True)}
            )
        packer.add_colonies(_COLONIES * (race == "zerg"))
        packer.fill_all({group: quota.needed for group, quota in zip(groups, quotas, strict=True)})
        for group, quota in zip(groups, quotas, strict=True):
            packer.fill(group, quota.most)
        return packer.fill(Group(PYLON, "support"), _PYLONS * (race == "protoss"))

    packer.build(top_up)
    standing += area.solid
    by_size: dict[tuple[int, int], list[Slot]] = {LARGE: [], MEDIUM: [], SMALL: []}
    for building, addon in area.buildings.items():
        if building.role not in ("defense", "support"):
            by_size[building.type.size_tiles].append(
                Slot(building.tile, packer.sources_for(building) or (), addon)
            )
    pylon = next(iter(area.placed(PYLON, "defense")), None)
    defenses = tuple(building.tile for building in area.placed(_DEFENSES[race], "defense"))
    return (
        DefenseSites(race, pylon.tile if pylon and defenses else None, defenses),
        SlotPool(race, tuple(source.tile for source in packer.sources), *map(tuple, by_size.values())),
    )


@cache
def _group(race: Race, quota: _Quota) -> Group:
    kinds = [k for k in UNIT_TYPES if k.race == race and k.size_tiles == quota.size and not k.is_addon]
    return Group(stand_in(kinds), "production" if quota.size == LARGE else "tech", quota.addon)
