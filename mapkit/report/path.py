"""What `mapkit path` prints."""

from dataclasses import dataclass

from mapkit.analysis import Route
from mapkit.report.text import cell, columns


@dataclass(frozen=True, slots=True)
class Report:
    path: Route  #: The shortest route for one unit's box.

    def table(self) -> str:
        path = self.path
        trip = f"{path.unit.short_name} from {cell(path.start_px)} to {cell(path.end_px)}"
        if path.reason is None:
            return f"{trip}: {path.length_px} px\nchokes: {cell(path.chokes)}\nby: {cell(path.waypoints_px)}"
        lines = [f"{trip}: {path.reason.message}"]
        if path.blocked_by:
            rows = ((neutral.type, neutral.tile, neutral.amount) for neutral in path.blocked_by)
            lines.append(columns(["remove", "tile", "amount"], rows))
        return "\n\n".join(lines)
