"""Where enemy units can do damage, and how to stay out of it.

Start with `threat`, whose `Threat` checks each question and passes it on. `field` computes the damage per
second at any pixel. On that, `contours` traces the edges of the enemy's reach, `refuge` finds the nearest
safe spot, and `routes` finds a route that trades length against damage.
"""

from mapkit.planning.threat.contours import Contour
from mapkit.planning.threat.routes import ThreatRoute
from mapkit.planning.threat.threat import Threat
