"""The wall that players of one race build against another. It fills in whatever a request leaves unsaid."""

from typing import NamedTuple

from mapkit.game import Place, Race, UnitType, types, unit_type
from mapkit.planning.walls.model import Style

Pool = tuple[UnitType, ...]


class Matchup(NamedTuple):
    """`pools` begin with the buildings of the opening, and each adds later ones to the pool before it.

    The wall has the buildings `always` even if it could do without them, and `defenses` behind it.
    """

    at: Place
    against: UnitType
    plug: UnitType
    style: Style
    pools: tuple[Pool, ...]
    always: Pool = ()
    defenses: int = 0


def _growing(*additions: str) -> tuple[Pool, ...]:
    return tuple(types(" ".join(additions[: count + 1])) for count in range(len(additions)))


_ZERGLING, _ZEALOT, _VULTURE, _MARINE = types("zergling zealot vulture marine")
_TERRAN_POOLS = _growing("barracks depot depot", "depot", "engineering_bay factory", "academy")
_TERRAN = Matchup("main", _ZERGLING, unit_type("scv"), "tight", _TERRAN_POOLS)
_FORGE_POOLS = _growing("forge gateway pylon", "pylon", "core")
_PROTOSS = Matchup("front", _ZERGLING, _ZEALOT, "opening", _FORGE_POOLS, types("forge gateway"))
_ZERG = Matchup("front", _ZEALOT, unit_type("hydralisk"), "opening", _growing("hatchery den", "evo", "evo"))
_GATEWAY_POOLS = _growing("gateway pylon pylon", "core", "forge")

_MATCHUPS: dict[tuple[Race, Race | None], Matchup] = {
    ("terran", None): _TERRAN,
    ("terran", "zerg"): Matchup("front", _ZERGLING, _MARINE, "opening", _TERRAN_POOLS),
    ("terran", "protoss"): Matchup("main", _ZEALOT, _MARINE, "opening", _TERRAN_POOLS, defenses=1),
    ("terran", "terran"): Matchup("front", _VULTURE, _MARINE, "opening", _TERRAN_POOLS),
    ("protoss", None): _PROTOSS,
    ("protoss", "zerg"): _PROTOSS,
    ("protoss", "terran"): Matchup(
        "front", _VULTURE, unit_type("dragoon"), "opening", _GATEWAY_POOLS, types("gateway")
    ),
    ("protoss", "protoss"): Matchup("main", _ZEALOT, _ZEALOT, "opening", _GATEWAY_POOLS, types("gateway")),
    ("zerg", None): _ZERG,
    ("zerg", "protoss"): _ZERG,
    ("zerg", "terran"): _ZERG._replace(
        against=_VULTURE, pools=_growing("hatchery den creep_colony", "evo", "creep_colony")
    ),
    ("zerg", "zerg"): _ZERG._replace(against=_ZERGLING),
}

#: What a player can spare for a further base. A bunker, a cannon or a sunken stands behind these.
_BASE_POOLS: dict[Race, tuple[Pool, ...]] = {
    "terran": _growing("depot depot depot depot depot"),
    "protoss": _growing("pylon pylon pylon gateway cannon", "gateway"),
    "zerg": _growing("hatchery evo sunken sunken"),
}

#: What a finished wall can grow to in order to free a plug, counting those of these that it has.
LATER_BUILDINGS: dict[Race, Pool] = {
    "terran": types("depot depot depot depot engineering_bay"),
    "protoss": types("pylon pylon pylon core gateway gateway"),
    "zerg": types("evo evo evo"),
}


def matchup(race: Race, vs: Race | None = None, at: Place | None = None) -> Matchup:
    """The usual wall of `race` against the race `vs`, at its usual place or else at `at`."""
    usual = _MATCHUPS[race, vs]
    usual = usual._replace(at=at or usual.at)
    if usual.at != "front":
        usual = usual._replace(always=(), defenses=0)
    if usual.at == "base":
        return usual._replace(style="opening", pools=_BASE_POOLS[race], defenses=1)
    if race == "terran":
        # The first supply comes before the barracks. A terran who walls a ramp does so to be safe without
        # units, and adds a later building if need be.
        return usual._replace(always=types("depot"), style="tight" if usual.at == "main" else usual.style)
    return usual
