"""Protoss walls keep an opening that a zealot closes, and need a pylon first."""

from mapkit.game.units import PYLON, unit_type
from mapkit.planning.walls.races.rules import RaceRules, types

PROTOSS = RaceRules(
    race="protoss",
    depot=unit_type("nexus"),
    gas_building=unit_type("assimilator"),
    worker=unit_type("probe"),
    plug=unit_type("zealot"),
    large_unit=unit_type("dragoon"),
    defense=unit_type("cannon"),
    default_at="front",
    default_against=unit_type("zergling"),
    pools=(
        types("forge gateway pylon"),
        types("forge gateway pylon pylon"),
        types("forge gateway pylon pylon cybernetics_core"),
    ),
    opening_order=types("pylon forge gateway pylon cybernetics_core"),
    always_at_front=types("forge gateway"),
    # Losing the pylon stops the cannons, while the forge and the gateway are there to be hit.
    exposure={PYLON: 6, unit_type("forge"): -8, unit_type("gateway"): -8},
)
