"""The local page of `mapkit view`, on which a user looks at a map and edits a wall.

`server` starts the process and `guard` decides who may talk to it. `routes` lists what the page can ask:
`scene` describes a map, `answers` judges a plan, `completion` finds the rest of one, and
 `searches` runs the slow planning in other processes.
The page is in `static/`, starting at `main.js`; it draws and edits, and holds none of the game's rules.

The routes are internal: the page and the server always come from one installation, and change together.
"""

from mapkit.view.open_maps import OpenMaps
from mapkit.view.routes import make_app
from mapkit.view.searches import Searches
from mapkit.view.server import serve
