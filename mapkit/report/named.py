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


class Report(dict[str, list[Any]]):
    """One key, "walls" or "layouts", with the named plans."""

    def table(self) -> str:
        [(part, named)] = self.items()
        describe = wall.describe if part == "walls" else layout.describe
        return "\n\n".join(f"{printable(each.name)}: {describe(each.plan)}" for each in named) or f"no {part}"
