"""What a base should hold, and in what order players build it."""

from collections import Counter
from collections.abc import Iterable, Sequence

from mapkit.errors import MapError
from mapkit.game import (
    MORPHS_FROM,
    TRAINS,
    Building,
    Race,
    Role,
    UnitType,
    is_source,
    prerequisites,
    tech_depth,
    types,
    unit_type,
)
from mapkit.planning.placement import in_tech_order
from mapkit.planning.sites import CREEP_COLONY, range_px

#: One step of a plan: a building with its site, or just a type if it has no site.
Step = Building | UnitType

POOL = unit_type("spawning_pool")
_AIRFIELDS = types("starport stargate")

MOST_BUILDINGS = 200

#: The default bases, without the pylons and creep colonies that they turn out to need.
LATE_GAME: dict[Race, tuple[UnitType, ...]] = {
    "terran": types(
        "depot barracks refinery depot factory machine_shop depot factory engineering_bay depot turret turret"
        " academy depot armory factory machine_shop depot starport control_tower depot factory"
        " science_facility depot armory factory depot depot"
    ),
    "protoss": types(
        "forge gateway assimilator core gateway cannon cannon robo gateway observatory citadel gateway"
        " archives gateway gateway robotics_support_bay stargate gateway gateway arbiter_tribunal"
    ),
    "zerg": types(
        "pool hatchery extractor lair den evo sunken spire spore hatchery evo queens_nest hive defiler_mound"
        " ultralisk_cavern"
    ),
}


def role_of(kind: UnitType) -> Role:
    if kind in TRAINS or kind in _AIRFIELDS:
        return "production"
    if range_px(kind):
        return "defense"
    if kind == unit_type("supply_depot"):
        return "supply"
    return "support" if kind.is_gas_building or (is_source(kind) and kind not in MORPHS_FROM) else "tech"


def needs_site(kind: UnitType) -> bool:
    """Whether it takes ground of its own, unlike what goes on a geyser or on or beside another building."""
    return not (kind.is_addon or kind.is_gas_building or kind in MORPHS_FROM)


def check_buildings(race: Race, kinds: Sequence[UnitType]) -> None:
    """Raises `MapError` if there are too many, or if `race` cannot build one."""
    if len(kinds) > MOST_BUILDINGS:
        raise MapError("out_of_range", f"a layout takes at most {MOST_BUILDINGS} buildings, not {len(kinds)}")
    for kind in kinds:
        if not kind.is_building or kind.race != race or kind == unit_type("infested_command_center"):
            raise MapError("wrong_building", f"{kind.name} is not a building that {race} can make")


def earlier_steps(kind: UnitType) -> tuple[UnitType, ...]:
    """Its prerequisites, the earliest first. A sunken or spore colony's step includes its creep colony."""
    return in_tech_order(prerequisites(kind) - {CREEP_COLONY})


def build_list(race: Race, wanted: Sequence[UnitType], in_wall: Iterable[UnitType]) -> list[UnitType]:
    """`wanted` and the prerequisites of it and of the wall, in opening order."""
    counts, in_wall = Counter(wanted), list(in_wall)
    for kind in [*wanted, *in_wall]:
        for needed in earlier_steps(kind):
            if kind in wanted or needed not in in_wall:
                counts[needed] = max(counts[needed], 1)
    usual = LATE_GAME[race]

    def turn(kind: UnitType, nth: int) -> tuple[int, int, int, int]:
        """The sort key of the nth building of a type. Those beyond the default base come last."""
        turns = [index for index, other in enumerate(usual) if other == kind]
        if nth < len(turns):
            return turns[nth], 0, 0, 0
        return len(usual), nth - len(turns), tech_depth(kind), kind.id

    to_build = [(kind, nth) for kind, count in counts.items() for nth in range(count)]
    return [kind for kind, _ in sorted(to_build, key=lambda numbered: turn(*numbered))]
