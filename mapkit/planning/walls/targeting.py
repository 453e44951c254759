"""The four ways to make a `Target`: from a start's main, from its front, from any base, and from chokes."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from mapkit.analysis import Base, Choke, Encloser, MapAnalysis, Start
from mapkit.errors import MapError, Notice
from mapkit.game import TILE_PX, Place, RaceRules, Tile
from mapkit.planning.walls.target import Target

# A tile names the nearest base if it is this near to the depot, which takes in the base's resources.
_NAMES_A_BASE_PX = 12 * TILE_PX


def find_target(
    analysis: MapAnalysis,
    rules: RaceRules,
    owner: Start,
    at: Place,
    base: Base | None = None,
    chokes: Sequence[int] = (),
) -> Target | Notice:
    """The target, or the reason why there is none. For the place "choke", `base` may say which to serve."""
    home = analysis.bases[owner.base]
    attackers = tuple(start for start in analysis.bases if start.start and start != home)
    lines, areas = _chokes(analysis, owner.main_chokes), frozenset(owner.main_areas)
    main = Target(analysis, rules, owner, (home,), attackers, lines, areas)
    if at == "choke":
        return _at_chokes(main, _chokes(analysis, chokes), [base] if base else analysis.bases)
    if at == "main" or base == home:
        return replace(main, may_be_partial=at == "main")
    if base is not None and base.id != owner.front:
        return _at_base(main, base)
    if owner.front is None:
        return Notice("no_front", "this start has no outer base that a wall could protect")
    protect = tuple(dict.fromkeys([home, analysis.bases[owner.front]]))
    lines, areas = _chokes(analysis, owner.front_chokes), frozenset(owner.front_areas)
    return replace(main, protect=protect, lines=lines, areas=areas, may_be_partial=at == "front")


def _at_base(main: Target, base: Base) -> Target | Notice:
    # A start that nobody plays is a base like any other.
    main = replace(main, attackers=tuple(start for start in main.attackers if start != base))
    if base.area is None or any(start.area == base.area for start in main.attackers):
        return Notice("no_choke", "no choke lies between this base and the other starts")
    return _enclosing(main, base, {base.area})


def _enclosing(main: Target, base: Base, core: Collection[int]) -> Target:
    """The target that closes every exit of the areas `core`. A dead end beside them needs no wall."""
    analysis, home = main.analysis, main.protect[0]
    enclosure = Encloser(analysis.partition, main.attackers, home).enclose(core)
    protect = tuple(dict.fromkeys([home, base] if home.area in enclosure.areas else [base]))
    return replace(
        main, protect=protect, lines=_chokes(analysis, enclosure.open_exits), areas=enclosure.areas
    )


def _at_chokes(main: Target, asked: tuple[Choke, ...], bases: Sequence[Base]) -> Target | Notice:
    """Serve the one of `bases` that has all of `asked` among its exits, and the fewest other ways in."""
    analysis = main.analysis
    for choke in asked:
        if choke.blocked_by:
            return Notice("already_blocked", f"neutrals already close choke {choke.id}")
    options = []
    for base in bases:
        if core := _areas_up_to(main, base, asked):
            target = _enclosing(main, base, core)
            if set(asked) <= set(target.lines):
                options.append(target.leaving_open([choke for choke in target.lines if choke not in asked]))
    if not options:
        names = " and ".join(f"choke {choke.id}" for choke in asked)
        return Notice("no_base_behind", f"enemies do not come to any one base by {names}")

    def poorness(target: Target) -> tuple[bool, float]:
        """Sealing a base comes first. After that, a nearer base and narrower open exits are better."""
        away = min(math.dist(target.protect[-1].px, choke.px) for choke in asked)
        return bool(target.left_open), away + sum(choke.width_px for choke in target.left_open)

    best = min(options, key=poorness)
    others = (c for c in analysis.chokes if not c.blocked_by and c not in (*asked, *best.left_open))
    return replace(best, not_at=tuple(others))


def _areas_up_to(main: Target, base: Base, chokes: Sequence[Choke]) -> set[int]:
    """The areas on the ways from `base` to the near side of each choke; none if an attacker's is needed."""
    enemy = {start.area for start in main.attackers}
    if base.area is None or base.area in enemy:
        return set()
    ways, queue = {base.area: {base.area}}, [base.area]
    usable = [choke for choke in main.analysis.chokes if not choke.blocked_by and choke not in chokes]
    for area in queue:
        for beyond in (choke.beyond(area) for choke in usable if area in choke.areas):
            if beyond not in ways and beyond not in enemy:
                ways[beyond] = ways[area] | {beyond}
                queue.append(beyond)
    sides = [next((ways[area] for area in queue if area in choke.areas), set()) for choke in chokes]
    return set().union(*sides) if all(sides) else set()


def _chokes(analysis: MapAnalysis, ids: Iterable[int]) -> tuple[Choke, ...]:
    for choke in (ids := tuple(ids)):
        if not 0 <= choke < len(analysis.chokes):
            message = f"no choke {choke}; this map has {len(analysis.chokes)}, numbered from 0"
            raise MapError("unknown_choke", message)
    return tuple(analysis.chokes[choke] for choke in ids)


def find_base(analysis: MapAnalysis, name: int | Tile) -> Base:
    """The base with this id, or the one at this tile."""
    bases = analysis.bases
    if isinstance(name, Tile):
        near = [base for base in bases if math.dist(base.px, name.center) <= _NAMES_A_BASE_PX]
        if not near:
            raise MapError("unknown_base", f"no base at tile {name.x},{name.y}; `mapkit bases` lists them")
        return min(near, key=lambda base: (base.tile != name, math.dist(base.px, name.center)))
    if not 0 <= name < len(bases):
        raise MapError("unknown_base", f"no base {name}; this map has {len(bases)}, numbered from 0")
    return bases[name]


def further_bases(analysis: MapAnalysis) -> list[Base]:
    """Those that are no start's main, natural or front, and no island."""
    taken = {base for start in analysis.starts for base in (start.base, start.natural, start.front)}
    return [base for base in analysis.bases if base.id not in taken and not base.island]


def nearest_start(analysis: MapAnalysis, base: Base) -> Start:
    """By ground, or by air if no start can walk to `base`."""
    distances = analysis.distances

    def away(start: Start) -> tuple[float, float]:
        walk = distances.between(start.base, base.id)
        return math.inf if walk is None else walk, distances.air_px[start.base][base.id]

    return min(analysis.starts, key=away)
