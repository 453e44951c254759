"""Looking for the art of one map."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from mapkit.errors import MapError
from mapkit.formats import MapFile, TileTables
from mapkit.tilesets.search import HOW_TO_GET_ART, places
from mapkit.tilesets.sources import Source

if TYPE_CHECKING:
    from mapkit.tilesets.art import Art


@dataclass
class ArtSearch:
    """Looks in the same places as for tile tables, and only once a picture asks for `found`."""

    map_file: MapFile
    tables: TileTables | None
    explicit: Path | None
    map_path: Path | None

    @property
    def found(self) -> Art | None:
        return None if isinstance(self._outcome, str) else self._outcome

    @property
    def problem(self) -> str | None:
        """One line on why the pictures lack some or all of the art, and on how to get it."""
        if isinstance(self._outcome, str):
            return self._outcome
        if lacking := sorted(self._outcome.lacking):
            return f"{len(lacking)} sprite(s) are missing or damaged, such as {lacking[0]}; {HOW_TO_GET_ART}"
        return None

    def needs_download(self, art: bool) -> bool:
        """Whether the public copy would bring tables that the map lacks or, with `art`, its art."""
        is_self_contained = self.map_file.grids is not None or self.map_file.tables is not None
        return not is_self_contained and (self.tables is None or (art and self.found is None))

    @cached_property
    def _outcome(self) -> Art | str:
        """The art of the first place that has every tile of the map, or why there is none."""
        from mapkit.tilesets.art import Art

        scenario, archive = self.map_file.scenario, self.map_file.archive
        if self.map_file.grids is not None:
            return (
                "a snapshot does not say what its tiles look like; use the map's own file for the game's art"
            )
        if self.tables is None:
            return f"no {scenario.tileset} art was found; {HOW_TO_GET_ART}"
        _, megatiles, unknown = self.tables.look_up(scenario.tile_ids)
        faults = []
        inside = [Source(self.map_path or Path("-"), {}, (archive,))] if archive else []
        # Tables inside a map may number their tiles in any way, so no other art is known to fit them.
        for source in inside or (each for _, each in places(explicit=self.explicit, map_path=self.map_path)):
            try:
                found = source.art(scenario.tileset)
            except MapError as error:
                faults.append(error.message)
                continue
            if found and megatiles.max() < len(found[0].parts) and not unknown.any():
                return Art(scenario, found[0], megatiles, source)
            if found:
                faults.append(f"the {scenario.tileset} art or tables in use lack tiles of this map")
        if inside and not faults:
            return "the map has tile tables of its own, and no art that goes with them"
        return f"{faults[0] if faults else f'no {scenario.tileset} art was found'}; {HOW_TO_GET_ART}"
