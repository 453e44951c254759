"""Walls and layouts under the names that `mapkit analyze --config` gives them."""

from dataclasses import dataclass
from typing import Annotated, Any

from mapkit.planning.layout import Layout
from mapkit.planning.walls import Wall
from mapkit.report import layout, wall
from mapkit.report.encode import INLINE
from mapkit.report.text import printable


@dataclass(frozen=True, slots=True)
class NamedWall:
    """A wall that a config asked for. There is one for each name and start."""

    name: str  #: Its name in the config.
    plan: Annotated[Wall, INLINE]


@dataclass(frozen=True, slots=True)
class NamedLayout:
    """A layout that a config asked for. There is one for each name and start."""

    name: str  #: Its name in the config.
    plan: Annotated[Layout, INLINE]


@dataclass(frozen=True, slots=True)
class Walls:
    walls: list[NamedWall]

    def table(self) -> str:
        return "\n\n".join(f"{printable(w.name)}: {wall.describe(w.plan)}" for w in self.walls) or "no walls"


@dataclass(frozen=True, slots=True)
class Layouts:
    layouts: list[NamedLayout]

    def table(self) -> str:
        tables = (f"{printable(each.name)}: {layout.Report((each.plan,)).table()}" for each in self.layouts)
        return "\n\n".join(tables) or "no layouts"


def report(part: str, results: list[tuple[str, Any]]) -> Walls | Layouts:
    if part == "walls":
        return Walls([NamedWall(*result) for result in results])
    return Layouts([NamedLayout(*result) for result in results])
