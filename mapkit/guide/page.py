"""The files of one map's page."""

import hashlib
import io
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import jinja2
from PIL import Image

from mapkit.game import Box, UnitType, rules_for, spoken
from mapkit.guide import figures
from mapkit.guide.fairness import compare
from mapkit.guide.plans import Matchup, holds, plan_start, starts_by_clock
from mapkit.map import Map
from mapkit.planning.walls import Wall
from mapkit.report import header, pictures, printable
from mapkit.version import code_digest

_MINIMAP_PX = 384
_WEBP_QUALITY = 92

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("mapkit.guide"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters |= {"spoken": spoken, "sentence": pictures.sentence}
TEMPLATES.tests |= {"within": lambda px, box: box.contains(px), "holding": holds}
TEMPLATES.globals |= {"posts": figures.posts, "number_px": figures.number_px, "rules_for": rules_for}


class Page(NamedTuple):
    """`files` are contents by name. `about` is what the list of maps says of this one."""

    files: dict[str, bytes]
    about: dict[str, str]
    art_problem: str | None
    lacks_sprites: bool


def page_key(game_map: Map, matchups: Sequence[Matchup]) -> str:
    """A digest of all that the page depends on."""
    # Looking through a copy keeps megabytes of art out of the map, which is yet to be sent to a worker.
    art = game_map.facts.art and replace(game_map.facts.art).found
    inputs = game_map.facts.header, list(matchups), art and art.digest(), code_digest()
    return hashlib.sha256(ascii(inputs).encode()).hexdigest()


def about_map(game_map: Map) -> dict[str, str]:
    return {
        "chk_hash": game_map.chk_hash,
        "title": printable(game_map.name or Path(game_map.file).stem),
        "file": printable(game_map.file),
        "players": str(len(game_map.start_tiles)),
    }


def make_page(game_map: Map, matchups: Sequence[Matchup]) -> Page:
    starts = starts_by_clock(game_map)
    plans = {
        matchup: [plan_start(game_map, matchup, start) for start in starts.values()] for matchup in matchups
    }
    images = _Images(
        game_map.facts, [wall for each in plans.values() for plan in each for wall in plan.shown]
    )
    about = about_map(game_map)
    html = TEMPLATES.get_template("map.html").render(
        about,
        map=game_map,
        starts=starts,
        plans=plans,
        images=images,
        rows=compare(game_map, list(starts.values()), plans),
    )
    files = images.files | {"index.html": html.encode("utf-8", "replace")}
    art = game_map.facts.art
    return Page(files, about, art.problem if art else None, bool(images.art and images.art.lacking))


class _Images:
    """The ground and the sprites that the page's pictures refer to. Walls at one place share their ground."""

    def __init__(self, facts: header.MapFacts, walls: Sequence[Wall]) -> None:
        self._facts, self._walls = facts, walls
        self.art = facts.art and facts.art.found
        self.files: dict[str, bytes] = {}
        if self.art:
            minimap = self.art.picture(facts.analysis.terrain.bounds, facts.neutrals)
            minimap.thumbnail((_MINIMAP_PX, _MINIMAP_PX))
        else:
            minimap = pictures.Canvas(facts, size=_MINIMAP_PX).image()
        self._add("map.webp", minimap)

    def window(self, wall: Wall) -> Box:
        return figures.window(self._facts, wall)

    def ground(self, wall: Wall) -> tuple[str, Box]:
        """The name of an image that holds the wall's window, and the part of the map that it shows."""
        place = wall.start_tile, wall.at
        box = Box.around(self.window(other) for other in self._walls if (other.start_tile, other.at) == place)
        name = "ground-{}-{}-{}-{}.webp".format(*box)
        if name not in self.files:
            facts = self._facts.without(wall.assumed_gone)
            size = max(box.right - box.left, box.bottom - box.top) + 1
            canvas = pictures.Canvas(facts, box, size=size, art=True)
            canvas.neutrals(facts.neutrals)
            self._add(name, canvas.image())
        return name, box

    def sprite(self, kind: UnitType) -> tuple[str, int, int] | None:
        """The name, width and height of a type's image."""
        if not (sprite := self.art and self.art.sprite(kind)):
            return None
        if (name := f"{kind.short_name}.webp") not in self.files:
            self._add(name, sprite)
        return name, sprite.width, sprite.height

    def _add(self, name: str, image: Image.Image) -> None:
        buffer = io.BytesIO()
        image.save(buffer, "WEBP", quality=_WEBP_QUALITY, method=1, lossless=image.mode == "RGBA")
        self.files[name] = buffer.getvalue()
