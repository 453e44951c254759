"""What the analysis of a map finds. An id is the index in the map's list of such things."""

from dataclasses import dataclass

from mapkit.game import COMMAND_CENTER, Neutral, Pixel, Tile


@dataclass(frozen=True, slots=True)
class Area:
    """Ground bounded by obstacles and chokes. `px` is its most open point; `height` is 0, 2 or 4."""

    id: int
    px: Pixel
    height: int
    size_tiles: int
    chokes: tuple[int, ...]
    bases: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Choke:
    """A straight cut across a passage between exactly two areas, the lower id first.

    `high_area` is set on a ramp. While all of `blocked_by` stand, no zergling gets through, and so no
    other unit but perhaps a ghost, which is a pixel narrower.
    """

    id: int
    px: Pixel
    ends_px: tuple[Pixel, Pixel]
    width_px: int
    areas: tuple[int, int]
    high_area: int | None
    blocked_by: tuple[Neutral, ...]

    def beyond(self, area: int) -> int:
        """The area on the other side from `area`."""
        return self.areas[self.areas[0] == area]


@dataclass(frozen=True, slots=True)
class Base:
    """A depot site and what it mines. The site is legal once `blocked_by` are gone.

    The game destroys a start's `blocked_by` when somebody starts there, so they block only an empty start.

    `island` means that no other start can walk here, whatever is cleared. It and `area` are None when the
    terrain is unknown.
    """

    id: int
    tile: Tile
    area: int | None
    start: bool
    island: bool | None
    minerals: tuple[Neutral, ...]
    geysers: tuple[Neutral, ...]
    blocked_by: tuple[Neutral, ...]

    @property
    def px(self) -> Pixel:
        return COMMAND_CENTER.center_at(self.tile)

    @property
    def resources(self) -> tuple[Neutral, ...]:
        return self.minerals + self.geysers


@dataclass(frozen=True, slots=True)
class Start:
    """A playable start. `base`, `natural`, `front` and `expansions` are base ids.

    `natural` is the base taken second and `front` the outermost one that the first outer wall protects.
    `main_areas` lie behind `main_chokes`, dead ends included, and `front_areas` behind `front_chokes`.
    `assumed_gone` are the neutrals that all this takes to have been removed.
    """

    tile: Tile
    base: int
    main_area: int | None
    natural: int | None
    front: int | None
    main_chokes: tuple[int, ...]
    front_chokes: tuple[int, ...]
    expansions: tuple[int, ...]
    main_areas: tuple[int, ...]
    front_areas: tuple[int, ...]
    assumed_gone: tuple[Neutral, ...] = ()
