"""Build real map files from code, for the sample maps and for one-case test maps.

    arena = MapBuilder(64, 64, name="Arena")
    arena.fill(CLIFF, 24, 0, 2, 64).fill(RAMP, 24, 30, 2, 3)
    arena.base(8, 30, "left", start=True).base(52, 30, "right", start=True)
    arena.save("arena.scx")

The same calls always give the same bytes.
"""

from mapmaker.builder import MapBuilder
from mapmaker.ground import CLIFF, HIGH, LOW, MIDDLE, RAMP, ROUGH, WATER, Ground
from mapmaker.implode import implode
from mapmaker.mpq import SCENARIO, write_mpq
from mapmaker.scenario import section

__all__ = [
    "CLIFF",
    "HIGH",
    "LOW",
    "MIDDLE",
    "RAMP",
    "ROUGH",
    "SCENARIO",
    "WATER",
    "Ground",
    "MapBuilder",
    "implode",
    "section",
    "write_mpq",
]
