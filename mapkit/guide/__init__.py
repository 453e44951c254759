"""The wall guide for players: a static site with a page per map.

Read `page` first, which turns a map into the files of its page. `plans` chooses the walls, `figures` works
out where things go in each picture, and `fairness` compares the starts. All wording and drawing is in
`templates`. `site` keeps the pages in a folder and lists them.
"""

from mapkit.guide.page import Page, about_map, make_page, page_key
from mapkit.guide.site import Site
