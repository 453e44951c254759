from . import layout as layout
from . import spots as spots
from . import threat as threat
from . import walls as walls
