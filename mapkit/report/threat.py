"""What `mapkit threat` prints."""

from collections.abc import Iterable
from dataclasses import dataclass

from mapkit.errors import Notice
from mapkit.game import Pixel, UnitType
from mapkit.planning.threat import Contour, Threat
from mapkit.report.text import cell


@dataclass(frozen=True, slots=True)
class Danger:
    unit: UnitType  #: The unit under threat.
    seconds: float  #: How long the enemy has moved first.
    dps_by_tile: tuple[tuple[float, ...], ...]  #: Rows of the damage per second at each tile's centre.
    contours: tuple[Contour, ...]  #: The outlines of the ground above each of `--levels`.
    safe_px: Pixel | None  #: The nearest safe spot to `--from`; None without one.
    route_px: tuple[Pixel, ...] | None  #: The waypoints from `--from` to `--to`; None without a route.
    route_length_px: int | None  #: That route's length.
    route_damage: float | None  #: What the unit takes along it at top speed.


@dataclass(frozen=True, slots=True)
class Report:
    threat: Danger  #: Where the enemy can do damage, and how to stay out of it.

    def table(self) -> str:
        threat = self.threat
        under_fire = [dps for row in threat.dps_by_tile for dps in row if dps]
        peak = max(under_fire, default=0)
        lines = [f"{threat.unit.name} is hit on {len(under_fire)} tiles, by up to {peak:.1f} dps"]
        if threat.safe_px:
            lines.append(f"nearest safe spot: {cell(threat.safe_px)}")
        if threat.route_px:
            lines.append(f"route: {threat.route_length_px} px, {threat.route_damage:.0f} damage")
            lines.append(f"waypoints: {cell(threat.route_px)}")
        return "\n".join(lines)


def report(
    threat: Threat, levels: Iterable[float], start: Pixel | None, end: Pixel | None, caution: float
) -> tuple[Report, tuple[Notice, ...]]:
    """The report, and a warning for each thing that was asked for and does not exist."""
    safe = threat.nearest_safe(start) if start else None
    route = threat.route(start, end, caution=caution) if start and end else None
    name, warnings = threat.unit.name, []
    if start and not safe:
        warnings.append(Notice("no_safe_spot", f"{name} can reach no safe spot from {cell(start)}"))
    if start and end and not route:
        warnings.append(Notice("no_route", f"{name} has no way from {cell(start)} to {cell(end)}"))
    danger = Danger(
        unit=threat.unit,
        seconds=threat.seconds,
        dps_by_tile=tuple(map(tuple, threat.dps_by_tile.tolist())),
        contours=threat.contours(levels),
        safe_px=safe,
        route_px=route.waypoints_px if route else None,
        route_length_px=route.length_px if route else None,
        route_damage=route.damage if route else None,
    )
    return Report(danger), tuple(warnings)
