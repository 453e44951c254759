"""A set of buildings that somebody means as a wall."""

from dataclasses import dataclass
from typing import Literal

from mapkit.game.geometry import Tile
from mapkit.game.objects import Building, Unit
from mapkit.game.units import Race, UnitType

Place = Literal["main", "front", "choke"]


@dataclass(frozen=True, slots=True)
class WallPlan:
    """Buildings to be judged by `Map.check`. What is left as None is worked out from them."""

    start_tile: Tile
    buildings: tuple[Building, ...]
    against: UnitType | None = None
    plugs: tuple[Unit, ...] = ()
    race: Race | None = None
    at: Place | None = None
    chokes: tuple[int, ...] | None = None
