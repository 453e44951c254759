"""The work on one map, as it is sent to a worker, and what comes of it."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from mapkit.errors import MapError, Notice
from mapkit.report.analyze import Contents, Part, report
from mapkit.report.header import document, title
from mapkit.report.text import dumps

if TYPE_CHECKING:
    from PIL.Image import Image

    from mapkit.map import Map

Status = Literal["written", "up_to_date", "duplicate", "failed"]


@dataclass(frozen=True, slots=True)
class Outcome:
    """What became of the input at `path`. A duplicate shares the file of an earlier input's scenario."""

    path: str
    status: Status
    out_file: Path | None = None
    warnings: tuple[Notice, ...] = ()
    error: MapError | None = None


@dataclass(frozen=True, slots=True)
class Receipt:
    """With `--out-dir`, standard output gets this in place of the parts' keys."""

    status: Status
    out_file: str


class Product(NamedTuple):
    text: str
    warnings: tuple[Notice, ...]
    picture: Image | None


@dataclass(frozen=True, slots=True)
class Job:
    parts: tuple[Part, ...]
    indent: int = 0
    table: bool = False
    draw: bool = False

    def do(self, game_map: Map) -> Product:
        reports = {part: report(game_map, part) for part in self.parts}
        if self.table:
            text = "\n\n".join([title(game_map), *(part.table() for part in reports.values())]) + "\n"
        else:
            whole = document(game_map, game_map.warnings, Contents(self.parts), *reports.values())
            text = dumps(whole, self.indent)
        picture = None
        if self.draw:
            from mapkit.report.pictures import draw_analysis

            picture = draw_analysis(game_map, reports["walls"].walls if "walls" in reports else ())
        return Product(text, game_map.warnings, picture)
