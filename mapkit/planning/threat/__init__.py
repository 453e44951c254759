"""Where enemy units can do damage, and how to stay out of it."""

from mapkit.planning.threat.contours import Contour
from mapkit.planning.threat.routes import ThreatRoute
from mapkit.planning.threat.threat import Threat, map_threat

__all__ = ["Contour", "Threat", "ThreatRoute", "map_threat"]
