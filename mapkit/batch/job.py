"""The work that `analyze` does on one map."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from mapkit import report
from mapkit.batch.checksum import with_checksum
from mapkit.batch.named import Named, merged, names_of, plan
from mapkit.errors import MapError, Notice, as_map_error
from mapkit.game import RACES
from mapkit.map import Map
from mapkit.report import analyze, header
from mapkit.version import code_digest

if TYPE_CHECKING:
    from PIL.Image import Image


class Product(NamedTuple):
    """What a worker sends back for one map."""

    text: str
    warnings: tuple[Notice, ...]
    picture: Image | None


@dataclass(frozen=True, slots=True)
class Job:
    """What to work out, and how to show it. It is sent to the workers."""

    parts: tuple[analyze.Part, ...] = ()
    named: Named = field(default_factory=dict)
    excluded: tuple[analyze.Part, ...] = ()
    indent: int = 0
    table: bool = False
    draw: bool = False

    def adding(self, parts: Iterable[str], named: Named) -> Job:
        """This job with further parts, those that they need, and further names for the parts it then has."""
        wanted = (part for part in (*self.parts, *parts) if part not in self.excluded)
        kept = tuple(part for part in analyze.with_needed_parts(wanted) if part not in self.excluded)
        named = {part: tables for part, tables in merged(named, self.named).items() if part in kept}
        return replace(self, parts=kept, named=named)

    def names(self) -> set[str]:
        """Its parts, and its walls and layouts in the form "walls.NAME"."""
        return {*self.parts, *names_of(self.named)}

    def build(self) -> str:
        """What a document depends on besides its map and its indent."""
        request = json.dumps([self.parts, self.named]).encode()
        return f"{code_digest()}-{hashlib.sha256(request).hexdigest()[:12]}"

    def do(self, game_map: Map) -> Product:
        """Raises only `MapError`, so that any other exception from an executor is the executor's own."""
        try:
            return self._product(game_map)
        except Exception as error:
            raise as_map_error(error) from None

    def _product(self, game_map: Map) -> Product:
        about = game_map.facts.header
        warnings = [*(game_map.warnings if set(self.parts) - {"info", "terrain"} else game_map.file_warnings)]
        reports: dict[analyze.Part, Any] = {}
        walls = None
        for part in self.parts:
            if part in self.named:
                reports[part], skipped = plan(game_map, part, self.named[part])
                warnings += skipped
                if part == "walls":
                    walls = [each.plan for each in reports[part]["walls"]]
            elif part == "spots" and walls is not None:
                reports[part] = report.spots.Report(game_map.spots_around(walls))
            elif found := _report(game_map, part, warnings):
                reports[part] = found
        if self.table:
            text = "\n\n".join([header.title(about), *(each.table() for each in reports.values())]) + "\n"
        else:
            contents = analyze.Contents(tuple(reports), self.build())
            text = with_checksum(header.document(about, warnings, contents, *reports.values()), self.indent)
        if walls is None:
            walls = reports["walls"].walls if "walls" in reports else []
        picture = report.pictures.draw_analysis(game_map.facts, walls) if self.draw else None
        return Product(text, tuple(warnings), picture)


def _report(game_map: Map, part: analyze.Part, warnings: list[Notice]) -> Any:
    """A map whose ground is too intricate for the runtime tables gets its other parts, and a warning."""
    if part == "walls":
        return report.wall.Report(game_map.default_walls)
    if part == "layouts":
        return report.layout.Report(tuple(layout for race in RACES for layout in game_map.layouts(race)))
    if part != "runtime":
        return game_map.answer(part).report
    try:
        return report.runtime.report(game_map.analysis, game_map.passages)
    except MapError as error:
        if error.code != "too_complex":
            raise
        warnings.append(Notice(error.code, error.message))
        return None
