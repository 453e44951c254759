"""Analyse StarCraft: Brood War maps without the game: `mapkit.load(path)` gives a `Map`.

Start reading at `map`, whose methods lead to everything else. docs/development.md lists the packages below
it. The names in `__init__.pyi` are imported on first use, so that the command line starts without numpy.
"""

import lazy_loader

__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
# The packages in that list are there for mapkit's own late imports.
__all__ = [name for name in _names if name[0].isupper()] + ["__version__", "analyze", "load", "unit_type"]
