"""Walls and layouts under the names that `mapkit analyze --config` gives them."""

from dataclasses import dataclass
from typing import Annotated

from mapkit.planning.layout import Layout
from mapkit.planning.walls import Wall
from mapkit.report import layout, wall
from mapkit.report.encode import INLINE
from mapkit.report.text import printable


@dataclass(frozen=True, slots=True)
class NamedWall:
    """A wall that a config asked for. There is one for each name and start."""

    name: str
    wall: Annotated[Wall, INLINE]


@dataclass(frozen=True, slots=True)
class NamedLayout:
    """A layout that a config asked for. There is one for each name and start."""

    name: str
    layout: Annotated[Layout, INLINE]


@dataclass(frozen=True, slots=True)
class Walls:
    walls: tuple[NamedWall, ...]

    def table(self) -> str:
        tables = (f"{printable(each.name)}: {wall.Report((each.wall,)).table()}" for each in self.walls)
        return "\n\n".join(tables) or "no walls"


@dataclass(frozen=True, slots=True)
class Layouts:
    layouts: tuple[NamedLayout, ...]

    def table(self) -> str:
        tables = (f"{printable(each.name)}: {layout.Report((each.layout,)).table()}" for each in self.layouts)
        return "\n\n".join(tables) or "no layouts"


def report(part: str, results: list[tuple[str, Wall | Layout]]) -> Walls | Layouts:
    if part == "walls":
        return Walls(tuple(NamedWall(name, each) for name, each in results if isinstance(each, Wall)))
    return Layouts(tuple(NamedLayout(name, each) for name, each in results if isinstance(each, Layout)))
