"""Zerg walls keep an opening that a hydralisk closes, and stand on creep."""

from mapkit.game.units import unit_type
from mapkit.planning.walls.races.rules import RaceRules, types

ZERG = RaceRules(
    race="zerg",
    depot=unit_type("hatchery"),
    gas_building=unit_type("extractor"),
    worker=unit_type("drone"),
    plug=unit_type("hydralisk"),
    large_unit=unit_type("lurker"),
    defense=unit_type("sunken"),
    default_at="front",
    default_against=unit_type("zealot"),
    pools=(
        types("hatchery evolution_chamber"),
        types("hatchery evolution_chamber evolution_chamber hydralisk_den"),
    ),
    opening_order=types("hatchery creep_colony spawning_pool evolution_chamber hydralisk_den"),
    # A third hatchery is wanted anyway, and brings the creep for sunkens behind it.
    exposure={unit_type("hatchery"): -8},
)
