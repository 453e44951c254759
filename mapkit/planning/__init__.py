"""Plans made on an analysed map, each in a package of its own.

`walls` closes a choke, `layout` fills a main round its wall, and `threat` maps the damage that enemy units
can do. `placement` holds what walls and layouts share. Start with `walls`, on which layouts build.
"""
