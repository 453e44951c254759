"""Which ground units get through, with as few floods as their sizes allow."""

from collections.abc import Callable, Sequence

from mapkit.game import GROUND_UNITS, UnitType


def those_that_fit(
    fits: Callable[[UnitType], bool], *, stopped: Sequence[UnitType] = ()
) -> tuple[UnitType, ...]:
    """The ground units for which `fits` is true, given some that are known to be `stopped`.

    It is not asked about a unit that is smaller than one that passed, or larger than one that was stopped.
    """
    passed: list[UnitType] = []
    failed = list(stopped)
    # Most walls stop everything or let everything by, so the extremes are asked about first.
    for unit in (*(GROUND_UNITS if stopped else GROUND_UNITS[::-1])[:3], *GROUND_UNITS):
        if not any(map(unit.fits_within, passed)) and not any(other.fits_within(unit) for other in failed):
            (passed if fits(unit) else failed).append(unit)
    return tuple(unit for unit in GROUND_UNITS if any(map(unit.fits_within, passed)))


def those_that_hop(hops_in: Callable[[UnitType], bool], stopped: Sequence[UnitType]) -> tuple[UnitType, ...]:
    """Those of the units that cannot walk in for which `hops_in` is true.

    A hop gains at most its length in x and in y, so a unit needs no test if one that much smaller is stopped.
    """

    def is_safe(unit: UnitType) -> bool:
        gain = int(unit.hop_px)
        return any(s.width + gain <= unit.width and s.height + gain <= unit.height for s in stopped)

    return tuple(unit for unit in stopped if unit.hop_px and not is_safe(unit) and hops_in(unit))
