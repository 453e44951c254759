"""Chooses a site for each wanted building."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from mapkit.game import Building, Tile, UnitType, is_source
from mapkit.ground import addon_room
from mapkit.planning.layout.build_list import POOL, Step, needs_site, role_of
from mapkit.planning.layout.walled_base import WalledBase
from mapkit.planning.sites import BuildArea, Group, Packer, add_defenses, main_box, stand_in

# Groups get their sites in this order, so that those that are hardest to fit come first.
_ROLES = ("production", "tech", "supply", "support", "defense")
# The pylons for a mineral line's cannons, and the creep colonies that are added if the creep runs out.
_MOST_PYLONS, _COLONIES = 3, 3


def find_sites(
    base: WalledBase, to_build: Sequence[UnitType], *, cover: bool
) -> tuple[list[Step], list[Building]]:
    """The types in `to_build`, each with a site if it fits, and spare pylons or creep colonies.

    `cover` adds static defence until it reaches every mineral field.
    """
    wanted = Counter(filter(needs_site, to_build))
    keys = {kind: _group_key(kind) for kind in wanted}
    group_of = {
        kind: Group(
            stand_in([other for other in wanted if keys[other] == keys[kind]]),
            role_of(kind),
            _takes_addon(kind),
        )
        for kind in sorted(wanted, key=keys.__getitem__)
    }
    counts = Counter(group for kind, group in group_of.items() for _ in range(wanted[kind]))
    # Creep colonies are added only if the creep runs out. If room does, one of each type goes first.
    colonies, basics = _COLONIES * (base.rules.race == "zerg"), [group_of[kind] for kind in wanted]
    for attempt in dict.fromkeys([(0, ()), (colonies, ()), (colonies, tuple(basics))]):
        packer = _packed(base, counts, cover, *attempt)
        sites = {group: packer.area.placed(*group) for group in counts}
        if all(len(sites[group]) >= counts[group] for group in counts):
            break
    steps: list[Step] = list(to_build)
    # Where sites are short, one of each type comes before any second one.
    for index in sorted(range(len(steps)), key=lambda index: to_build.index(to_build[index]) != index):
        if (kind := to_build[index]) in group_of and sites[group_of[kind]]:
            steps[index] = replace(sites[group_of[kind]].pop(0), type=kind)
    for group, extra in sites.items():
        if group.role == "defense":
            after = len(steps) - to_build[::-1].index(group.kind)
            steps[after:after] = extra
    tiles = {step.tile for step in steps if isinstance(step, Building)}
    return steps, [replace(source, role="support") for source in packer.sources if source.tile not in tiles]


def _packed(
    base: WalledBase, counts: Mapping[Group, int], cover: bool, colonies: int, basics: Sequence[Group]
) -> Packer:
    new_units = [unit.box for _, unit in base.spawns if unit]
    area = BuildArea(
        base.analysis,
        base.home,
        main_box(base.analysis, base.start),
        base.rules,
        [base.large],
        [base.wall],
        (),
        new_units,
    )
    packer = Packer(area, base.start.main_areas, in_order=True, cramped=bool(basics))

    def top_up() -> None:
        for index, group in enumerate(basics):
            packer.fill(group, basics[: index + 1].count(group) * (group.role != "defense"))
        for group in (group for group in counts if group.role == "defense"):
            add_defenses(area, group.kind, counts[group], cover=cover, pylons=_MOST_PYLONS)
        packer.add_colonies(colonies)
        packer.fill_all(counts)

    packer.build(top_up)
    return packer


def _takes_addon(kind: UnitType) -> bool:
    return bool(addon_room(Building(kind, Tile(0, 0))))


def _group_key(kind: UnitType) -> tuple[int, ...]:
    """A sort key that is equal for the types that can share a block."""
    role, (width, height) = role_of(kind), kind.size_tiles
    alone = kind.id if role == "defense" or kind.is_depot or is_source(kind) else 0
    # The pool comes before any hatchery, so it must stand on the first creep. The rest may use theirs.
    return kind != POOL, -height, _ROLES.index(role), -width, -_takes_addon(kind), alone
