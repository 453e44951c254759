"""How hard and how far one unit type hits another, without damage upgrades, armour, splash or spells."""

from functools import cache
from typing import NamedTuple

from mapkit.game.units import UnitType, Weapon, unit_type

FRAME_SECONDS = 0.042

_BUNKER_MARINES, _BUNKER_BONUS_PX = 4, 64
_SCARAB_FRAMES = 60
# Estimates. An interceptor shoots once per pass, which the game's tables do not time.
_INTERCEPTORS, _INTERCEPTOR_FRAMES = 8, 37
# A unit that dies when it attacks has no rate of fire, so its one hit is spread over this time.
_ONE_HIT_SECONDS = 1.0

_MARINE, _BUNKER, _MINE = unit_type("marine"), unit_type("bunker"), unit_type("spider_mine")
_SCARAB, _INTERCEPTOR = unit_type("scarab"), unit_type("interceptor")
_REAVERS = (unit_type("reaver"), unit_type("warbringer"))
_CARRIERS = (unit_type("carrier"), unit_type("gantrithor"))
_ONE_HIT = (unit_type("scourge"), unit_type("infested_terran"), _SCARAB)
# What each type's range upgrade adds against ground and against air. The heroes always have theirs.
_HERO_RANGE_PX = {unit_type("Hero_Fenix_Dragoon"): (64, 64), unit_type("Hero_Alan_Schezar"): (0, 96)}
_RANGE_UPGRADE_PX = _HERO_RANGE_PX | {
    _MARINE: (32, 32),
    unit_type("hydralisk"): (32, 32),
    unit_type("dragoon"): (64, 64),
    unit_type("goliath"): (0, 96),
}


class Attack(NamedTuple):
    """Ranges are a `game_distance` from box to box, both included.

    A spider mine's is `square` instead: it holds for x and for y separately, from centre to centre.
    `speed_px_per_second` is how fast the attacker closes in.
    """

    dps: float
    range_px: int
    min_range_px: int
    speed_px_per_second: float
    square: bool = False


def speed_px_per_second(kind: UnitType) -> float:
    """Top speed; 0 for a mine, which lies in wait, and for a building, even one that could lift."""
    return 0.0 if kind.is_building or kind == _MINE else kind.speed_px_per_frame / FRAME_SECONDS


@cache
def attack(attacker: UnitType, target: UnitType, *, range_upgrade: bool = False) -> Attack | None:
    """What `attacker` does to `target`, or None if it cannot hit it.

    >>> shot = attack(unit_type("bunker"), unit_type("zealot"))
    >>> round(shot.dps, 1), shot.range_px
    (38.1, 192)
    """
    shooter = _MARINE if attacker == _BUNKER else attacker
    shooter = _SCARAB if attacker in _REAVERS else _INTERCEPTOR if attacker in _CARRIERS else shooter
    weapon = shooter.air_weapon if target.flies else shooter.ground_weapon
    # Workers, vultures and archons hover, which does not set a mine off.
    if weapon is None or (attacker == _MINE and (target.is_building or _hovers(target))):
        return None
    shots_per_second, range_px = _rate_and_range(attacker, weapon)
    dps = weapon.damage * weapon.hits * shots_per_second
    if range_upgrade or shooter in _HERO_RANGE_PX:
        range_px += _RANGE_UPGRADE_PX.get(shooter, (0, 0))[target.flies]
    return Attack(dps, range_px, weapon.min_range_px, speed_px_per_second(attacker), attacker == _MINE)


def _hovers(kind: UnitType) -> bool:
    return kind.is_worker or kind.name.endswith(("Vulture", "Archon"))


def _rate_and_range(attacker: UnitType, weapon: Weapon) -> tuple[float, int]:
    def every(frames: int) -> float:
        return 1 / (frames * FRAME_SECONDS)

    if attacker == _BUNKER:
        return _BUNKER_MARINES * every(weapon.cooldown_frames), weapon.range_px + _BUNKER_BONUS_PX
    if attacker in _REAVERS:
        return every(_SCARAB_FRAMES), attacker.seek_px
    if attacker in _CARRIERS:
        return _INTERCEPTORS * every(_INTERCEPTOR_FRAMES), attacker.seek_px
    if attacker == _INTERCEPTOR:
        return every(_INTERCEPTOR_FRAMES), weapon.range_px
    if attacker == _MINE:
        return 1 / _ONE_HIT_SECONDS, attacker.seek_px
    if attacker in _ONE_HIT:
        return 1 / _ONE_HIT_SECONDS, weapon.range_px
    return every(weapon.cooldown_frames), weapon.range_px
