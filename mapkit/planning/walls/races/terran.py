"""Terran walls are solid, and open by lifting a building."""

from mapkit.game.units import unit_type
from mapkit.planning.walls.races.rules import RaceRules, types

TERRAN = RaceRules(
    race="terran",
    depot=unit_type("command_center"),
    gas_building=unit_type("refinery"),
    worker=unit_type("scv"),
    plug=unit_type("scv"),
    large_unit=unit_type("tank"),
    defense=unit_type("bunker"),
    default_at="main",
    default_against=unit_type("zergling"),
    pools=(
        types("barracks depot depot"),
        types("barracks depot depot depot"),
        types("barracks depot depot depot engineering_bay factory"),
        types("barracks depot depot depot engineering_bay factory academy"),
    ),
    opening_order=types("depot barracks depot factory engineering_bay academy depot"),
)
