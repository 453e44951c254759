"""What `mapkit info` prints."""

from dataclasses import dataclass

from mapkit.game import Neutral, Tile
from mapkit.report.text import cell, tally


@dataclass(frozen=True, slots=True)
class Report:
    description: str  #: The scenario's description.
    start_tiles: tuple[Tile, ...]  #: The top-left tile of each playable start's resource depot.
    neutrals: tuple[Neutral, ...]  #: One per object, so that a stack is repeated.

    def table(self) -> str:
        lines = [self.description, f"starts: {cell(self.start_tiles)}", f"neutrals: {tally(self.neutrals)}"]
        return "\n".join(filter(None, lines))
