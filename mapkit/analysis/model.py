"""What the analysis of a map finds. An id is the index in the map's list of such things."""

from dataclasses import dataclass

from mapkit.game import COMMAND_CENTER, Neutral, Pixel, Tile


@dataclass(frozen=True, slots=True)
class Area:
    """Ground bounded by obstacles and chokes."""

    id: int
    px: Pixel  #: Its most open point.
    height: int  #: 0 for low ground, 2 for high and 4 for very high.
    size_tiles: int  #: How many tiles it covers.
    chokes: tuple[int, ...]  #: The ids of its chokes.
    bases: tuple[int, ...]  #: The ids of the bases in it.


@dataclass(frozen=True, slots=True)
class Choke:
    """A straight cut across a passage between exactly two areas."""

    id: int
    px: Pixel
    ends_px: tuple[Pixel, Pixel]  #: The two ends of the cut.
    width_px: int  #: The length of the cut.
    areas: tuple[int, int]  #: Their ids, the lower first.
    high_area: int | None  #: On a ramp, the id of the area at its top.
    #: While all of these stand, no unit gets through, but perhaps a ghost, which is the narrowest.
    blocked_by: tuple[Neutral, ...]

    def beyond(self, area: int) -> int:
        """The area on the other side from `area`."""
        return self.areas[self.areas[0] == area]


@dataclass(frozen=True, slots=True)
class Base:
    """A depot site and what it mines."""

    id: int
    tile: Tile  #: The top-left tile of its resource depot.
    area: int | None  #: Its area's id; None if the terrain is unknown.
    start: bool  #: Whether a player can start here.
    #: No other start can walk here, whatever is cleared. None if unknown tiles leave that open.
    island: bool | None
    minerals: tuple[Neutral, ...]  #: Its mineral fields.
    geysers: tuple[Neutral, ...]  #: Its geysers.
    #: What must go before the depot can be built. The game destroys a start's when somebody starts there.
    blocked_by: tuple[Neutral, ...]

    @property
    def px(self) -> Pixel:
        return COMMAND_CENTER.center_at(self.tile)

    @property
    def resources(self) -> tuple[Neutral, ...]:
        return self.minerals + self.geysers


@dataclass(frozen=True, slots=True)
class Start:
    """A playable start."""

    tile: Tile  #: The top-left tile of its resource depot.
    base: int  #: Its base's id.
    main_area: int | None  #: Its area's id.
    natural: int | None  #: The id of the base taken second.
    front: int | None  #: The id of the outermost base that the first outer wall protects.
    main_chokes: tuple[int, ...]  #: The ids of the main's open exits.
    front_chokes: tuple[int, ...]  #: The ids of the front's open exits.
    expansions: tuple[int, ...]  #: The ids of the other bases, nearest by ground first.
    main_areas: tuple[int, ...]  #: The ids of the areas behind `main_chokes`, dead ends included.
    front_areas: tuple[int, ...]  #: The ids of the areas behind `front_chokes`.
    assumed_gone: tuple[Neutral, ...] = ()  #: The neutrals that all this takes to have been removed.
