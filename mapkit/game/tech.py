"""The tech tree: what a building needs first, what it trains, and what it turns into."""

from functools import cache

from mapkit.game.units import PYLON, UnitType, types, unit_type

_TRAINS = {
    "command_center": ("scv",),
    "barracks": ("marine", "firebat", "medic", "ghost"),
    "factory": ("vulture", "tank", "goliath"),
    "nexus": ("probe",),
    "gateway": ("zealot", "dragoon", "high_templar", "dark_templar"),
    "robotics_facility": ("reaver",),
    "hatchery": ("larva",),
}
#: The ground units that each producer makes, the most usual first.
TRAINS = {unit_type(producer): tuple(map(unit_type, units)) for producer, units in _TRAINS.items()}
LARVA = unit_type("larva")
#: What turns into each of these where it stands. A sunken or spore colony is one step, as in a wall.
MORPHS_FROM = dict(zip(types("lair hive greater_spire"), types("hatchery lair spire"), strict=True))


def is_source(kind: UnitType) -> bool:
    """Whether it gives power or creep."""
    return kind == PYLON or kind.spreads_creep


@cache
def prerequisites(kind: UnitType) -> frozenset[UnitType]:
    """All that must have been built before, but for the depot that a player starts with."""
    direct = (needed for needed in kind.requires if needed.requires or not needed.is_depot)
    return frozenset(step for needed in direct for step in (needed, *prerequisites(needed)))


@cache
def tech_depth(kind: UnitType) -> int:
    """How many buildings must come before this one, the first depot aside."""
    return max((1 + tech_depth(needed) for needed in prerequisites(kind)), default=0)
