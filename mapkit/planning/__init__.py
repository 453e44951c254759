"""Plans made on an analysed map, each in a package of its own.

`walls` closes a choke, `layout` fills a main round its wall, `spots` lists the places that bots need in a
game, and `threat` maps the damage that enemy units can do. `sites` finds the building sites for layouts and
spots, and `placement` and `rows` hold what they share with walls. Start with `walls`.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
