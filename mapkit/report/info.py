"""What `mapkit info` prints."""

from dataclasses import dataclass

from mapkit.game import Neutral, Tile
from mapkit.report.text import cell, tally


@dataclass(frozen=True, slots=True)
class Report:
    """The playable starts, and one neutral per object, so that a stack is repeated."""

    description: str
    start_tiles: tuple[Tile, ...]
    neutrals: tuple[Neutral, ...]

    def table(self) -> str:
        lines = [self.description, f"starts: {cell(self.start_tiles)}", f"neutrals: {tally(self.neutrals)}"]
        return "\n".join(filter(None, lines))
