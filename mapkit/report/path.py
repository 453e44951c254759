"""What `mapkit path` prints."""

from dataclasses import dataclass, fields

from mapkit.analysis import Route
from mapkit.errors import Notice
from mapkit.game import Neutral, Pixel, UnitType
from mapkit.report.text import cell, columns


@dataclass(frozen=True, slots=True)
class PathEntry:
    """`start_px` and `end_px` are the points after snapping. `chokes` are in walking order.

    Without a route, `length_px` is null and `reason` is `blocked`, `unreachable` or `no_room`. When it is
    `blocked`, `blocked_by` are the fewest neutrals whose removal opens a route.
    """

    found: bool
    unit: UnitType
    start_px: Pixel
    end_px: Pixel
    length_px: int | None
    waypoints_px: tuple[Pixel, ...]
    chokes: tuple[int, ...]
    blocked_by: tuple[Neutral, ...]
    minerals_to_mine: int
    reason: Notice | None


@dataclass(frozen=True, slots=True)
class Report:
    """The shortest route for one unit's box."""

    path: PathEntry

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


def report(route: Route) -> Report:
    return Report(PathEntry(**{field.name: getattr(route, field.name) for field in fields(PathEntry)}))
