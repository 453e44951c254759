"""A set of buildings that somebody means as a wall."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from mapkit.game.geometry import Tile
from mapkit.game.objects import Building, Unit
from mapkit.game.units import Race, UnitType

Place = Literal["main", "front", "base", "choke"]
#: How far off their pixels all plugs may be, unless the caller says otherwise; and the most that is measured.
USUAL_SLACK_PX, MOST_SLACK_PX = 2, 8


@dataclass(frozen=True, slots=True)
class WallPlan:
    """Buildings to be judged by `Map.check`. What is left as None is worked out from them.

    `lifted` are the indices of buildings that are in the air, and `open_chokes` the exits that the wall is
    not meant to close. `vs`, the enemy's race, chooses `against` if that is None. `style` is only repeated.
    `base_tile` says which base is meant when `at` is "base". `assumed_gone` are ids of neutrals. If they are
    more than players remove in the opening, the plan is for the cleared map, and is judged there.
    """

    start_tile: Tile
    buildings: tuple[Building, ...]
    against: UnitType | None = None
    plugs: tuple[Unit, ...] = ()
    race: Race | None = None
    at: Place | None = None
    chokes: tuple[int, ...] | None = None
    open_chokes: tuple[int, ...] = ()
    lifted: tuple[int, ...] = ()
    vs: Race | None = None
    style: Literal["opening", "tight"] | None = None
    base_tile: Tile | None = None
    assumed_gone: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        # An iterator would be empty the second time that the plan is judged.
        for name in ("buildings", "plugs", "chokes", "open_chokes", "lifted", "assumed_gone"):
            if isinstance(items := getattr(self, name), Iterator):
                object.__setattr__(self, name, tuple(items))
