"""What the page is told about the game and about a map, none of which changes while a wall is edited."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mapkit.arguments import clock_position
from mapkit.errors import MapError
from mapkit.game import (
    COMMAND_CENTER,
    GROUND_UNITS,
    MORPHS_FROM,
    PYLON,
    RACES,
    TILE_PX,
    UNIT_TYPES,
    Box,
    Pixel,
    Tile,
    UnitType,
    is_source,
    rules_for,
    spoken,
    unit_type,
)
from mapkit.ground import is_powered
from mapkit.map import Map
from mapkit.replays import SECONDS_PER_FRAME, Replay
from mapkit.report import encode, header, pictures

#: The terrain is sent as one picture of the whole map, and as sharp patches of this many tiles a side.
PATCH_TILES = 16
SPRITE_PX = 256
_PATCH_SCALE, _WHOLE_MAP_SIZE = 2, 1024
_POWER_REACH_TILES = 8
_COLORS = (
    "PAPER", "INK", "FAINT_INK", "MINERAL", "GAS", "NEUTRAL",
    "RED", "ORANGE", "YELLOW", "GREEN", "TEAL", "BLUE", "PURPLE", "PINK",
)  # fmt: skip


def stylesheet() -> str:
    """The pictures' colours as CSS variables, so that the page looks like them."""
    rules = (f"--{name.lower().replace('_', '-')}: rgb{getattr(pictures.style, name)};" for name in _COLORS)
    return f":root {{ {' '.join(rules)} }}"


def catalog() -> dict[str, Any]:
    """The types that can be drawn, what each race may place, and the shape of a pylon's field."""
    return {
        "types": {kind.name: _type(kind) for kind in UNIT_TYPES},
        "walkers": encode.to_json(GROUND_UNITS),
        "buildings": {race: encode.to_json(_buildings_of(race)) for race in RACES},
        "power": {PYLON.name: _power_field()},
        "patch_tiles": PATCH_TILES,
        "sprite_px": SPRITE_PX,
    }


def _type(kind: UnitType) -> dict[str, Any]:
    return {
        "label": "minerals" if kind.is_mineral else spoken(kind),
        "race": kind.race,
        "size_tiles": kind.size_tiles,
        "box": kind.box_at(kind.center_at(Tile(0, 0)) if kind.is_building else Pixel(0, 0)),
        "role": "defense" if kind.race and kind == rules_for(kind.race).defense else "wall",
        "lifts": kind.lifts,
        "cost": encode.to_json(kind.cost),
        "is_source": is_source(kind),
    }


def _buildings_of(race: str) -> list[UnitType]:
    """Those of the opening first. A lair or a hive has its hatchery's box, and so adds nothing to a wall."""
    rules = rules_for(race)
    others = (
        kind for kind in UNIT_TYPES if kind.is_building and kind.race == race and kind not in MORPHS_FROM
    )
    return list(dict.fromkeys([*rules.opening_order, rules.defense, *others]))


def _power_field() -> list[Box]:
    """Relative to the pylon's top-left corner. A building has power if its centre lies in the field."""
    offsets = np.arange(-_POWER_REACH_TILES, _POWER_REACH_TILES) * TILE_PX + TILE_PX // 2
    corner = 1 - _POWER_REACH_TILES
    return tile_boxes(is_powered(offsets[None, :], offsets[:, None]), Tile(corner, corner))


def tile_boxes(tiles: NDArray[np.bool_], origin: Tile = Tile(0, 0)) -> list[Box]:  # noqa: B008
    """A mask of tiles as one box of pixels for each run in a row.

    >>> tile_boxes(np.array([[False, True, True]]))
    [Box(left=32, top=0, right=95, bottom=31)]
    """
    rows, columns = np.nonzero(np.diff(tiles, axis=1, prepend=False, append=False))
    tops, edges = ((rows[::2] + origin.y) * TILE_PX).tolist(), ((columns + origin.x) * TILE_PX).tolist()
    return [
        Box(left, top, right - 1, top + TILE_PX - 1)
        for top, left, right in zip(tops, edges[::2], edges[1::2], strict=True)
    ]


def describe_map(game_map: Map) -> dict[str, Any]:
    terrain = game_map.terrain
    replay, warnings = None, game_map.warnings
    if game_map.replay:
        replay, warnings = _describe_replay(game_map.replay), warnings + game_map.replay.warnings
    art = game_map.facts.art
    return header.document(game_map.facts.header, warnings) | {
        "starts": [
            {
                "tile": start.tile,
                "clock": clock_position(start.tile, game_map.size_tiles),
                "base": start.base,
                "natural": start.natural,
                "front": start.front,
                "chokes": {"main": start.main_chokes, "front": start.front_chokes},
            }
            for start in game_map.starts
        ],
        "bases": [
            {
                "tile": base.tile,
                "box": COMMAND_CENTER.footprint_at(base.tile),
                "clock": clock_position(base.tile, game_map.size_tiles),
            }
            for base in game_map.bases
        ],
        "no_art": None if art and art.found else art and art.problem,
        "chokes": [{"id": c.id, "ends_px": c.ends_px, "width_px": c.width_px} for c in game_map.chokes],
        "neutrals": [
            {
                "id": n.id,
                "box": n.box,
                "kind": "mineral" if n.type.is_mineral else "gas" if n.type.is_resource else "other",
                "blocks": n.blocks and n not in game_map.analysis.assumed_gone,
            }
            for n in game_map.neutrals
        ],
        "buildable": tile_boxes(terrain.buildable),
        "replay": replay,
    }


def _describe_replay(replay: Replay) -> dict[str, Any]:
    return {
        "frames": replay.frames,
        "digest": replay.digest,
        "seconds": int(replay.frames * SECONDS_PER_FRAME),
        "players": encode.to_json(replay.players(0, walls=False)),
    }


def sprite(facts: header.MapFacts, name: str) -> Image.Image:
    """A type's picture in the middle of a square, which is empty if the art lacks it."""
    square = Image.new("RGBA", (SPRITE_PX, SPRITE_PX))
    if facts.art and facts.art.found and (found := facts.art.found.sprite(unit_type(name))):
        square.paste(found, ((SPRITE_PX - found.width) // 2, (SPRITE_PX - found.height) // 2))
    return square


def terrain_picture(facts: header.MapFacts, patch: tuple[int, int] | None) -> Image.Image:
    """The whole map, or the patch in this column and row."""
    terrain = facts.analysis.terrain
    window, scale = terrain.bounds, _WHOLE_MAP_SIZE / (max(terrain.size_tiles) * TILE_PX)
    if patch:
        side = PATCH_TILES * TILE_PX
        left, top = patch[0] * side, patch[1] * side
        if not terrain.bounds.contains(Pixel(left, top)):
            raise MapError("off_map", "that part of the terrain is outside the map")
        window, scale = Box(left, top, left + side - 1, top + side - 1).clipped(window), _PATCH_SCALE
    size = round((window.right + 1 - window.left) * scale), round((window.bottom + 1 - window.top) * scale)
    if facts.art and facts.art.found:
        picture = facts.art.found.picture(window, facts.neutrals)
        return picture if patch else picture.resize(size, Image.Resampling.BOX)
    return pictures.paint_terrain(terrain, window, size)


def as_png(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    # Over loopback the time to compress matters, and the size does not.
    picture.save(file, "PNG", compress_level=1)
    return file.getvalue()
