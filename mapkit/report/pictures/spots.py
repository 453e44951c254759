"""Pictures of the spots: the whole map, or one race's slots and the choke blocks of each start."""

from __future__ import annotations

from collections.abc import Sequence

from PIL import Image

from mapkit.game import COMMAND_CENTER, PYLON, TILE_PX, Box, Race, Tile
from mapkit.ground import ADDON_OFFSET
from mapkit.planning.spots import BaseSpots, ChokeSpots, SlotPool, Spots, StartSpots
from mapkit.planning.walls import Wall
from mapkit.report.header import MapFacts
from mapkit.report.pictures import style
from mapkit.report.pictures.canvas import Canvas, close_up
from mapkit.report.pictures.page import Panel, page

_MAP_SIZE, _PANEL_SIZE = 1400, 640
_SLOTS = (("large", (4, 3), style.ORANGE), ("medium", (3, 2), style.PURPLE), ("small", (2, 2), style.YELLOW))


def draw_spots(facts: MapFacts, spots: Spots, walls: Sequence[Wall], race: Race | None = None) -> Image.Image:
    """The whole map with protoss's sites, or with `race` a close-up of that race's slots in each main."""
    if race and facts.analysis.starts:
        panels = [_main_panel(facts, spots, walls, start, race) for start in spots.starts]
        return page(facts, f"{race} building slots, numbered best first", panels)
    canvas = Canvas(facts, size=_MAP_SIZE)
    _mark_bases(canvas, facts, spots.bases, race or "protoss")
    for choke in spots.chokes:
        _mark_choke(canvas, choke, race or "protoss")
    numbers = {tile: str(index) for index, tile in enumerate(facts.analysis.start_tiles)}
    for start in spots.starts:
        _mark_scouting(canvas, start, numbers)
    return page(facts, "spots for bots, with protoss's defences and blocks", [canvas])


def _main_panel(facts: MapFacts, spots: Spots, walls: Sequence[Wall], start: StartSpots, race: Race) -> Panel:
    pool = next(pool for pool in start.slots if pool.race == race)
    walls = [w for w in walls if (w.race, w.start_tile) == (race, start.start_tile)]
    tiles = [start.start_tile, *(slot.tile for slot in pool.large + pool.medium + pool.small)]
    boxes = [COMMAND_CENTER.footprint_at(tile) for tile in tiles]
    exits = next(each.main_chokes for each in facts.analysis.starts if each.tile == start.start_tile)
    boxes += [Box.at(facts.analysis.chokes[choke].px) for choke in exits]
    canvas = Canvas(facts, close_up(facts, boxes, least_tiles=36), size=_PANEL_SIZE)
    _mark_bases(canvas, facts, spots.bases, race)
    for building in (building for wall in walls for building in wall.buildings):
        canvas.box(building.footprint.grown(-2), outline=style.BLUE, width=2, key="default walls")
    for choke in spots.chokes:
        _mark_choke(canvas, choke, race)
    _mark_slots(canvas, pool)
    counts = ", ".join(f"{len(getattr(pool, name))} {name}" for name, _, _ in _SLOTS)
    return Panel(canvas, f"Start {start.start_tile.x},{start.start_tile.y}: {counts}")


def _site(tile: Tile, size: tuple[int, int] = PYLON.size_tiles) -> Box:
    left, top = tile.x * TILE_PX, tile.y * TILE_PX
    return Box(left, top, left + size[0] * TILE_PX - 1, top + size[1] * TILE_PX - 1).grown(-2)


def _mark_bases(canvas: Canvas, facts: MapFacts, bases: Sequence[BaseSpots], race: Race) -> None:
    tiles = (tile for base in bases for tile in base.mineral_line_tiles)
    canvas.wash(
        (_site(t, (1, 1)).grown(2) for t in tiles), style.faded(style.MINERAL, 0.3), key="mineral line"
    )
    canvas.neutrals(facts.neutrals)
    for base, spots in zip(facts.analysis.bases, bases, strict=True):
        canvas.box(
            COMMAND_CENTER.footprint_at(base.tile), fill=style.faded(style.INK, 0.25), outline=style.INK
        )
        if spots.chokes:
            ends = [base.px, facts.analysis.chokes[spots.chokes[0]].px]
            canvas.line(ends, style.FAINT_INK, width=1, dashed=True, key="to the base's first choke")
        if spots.mineral_line_px:
            canvas.dot(spots.mineral_line_px, style.INK, radius=2.5, key="middle of the mineral line")
        if spots.flee_px:
            canvas.dot(spots.flee_px, style.RED, radius=2.5, key="field to flee to")
        for pool in (pool for pool in spots.slots if pool.race == race):
            _mark_slots(canvas, pool)
        sites = next(sites for sites in spots.defenses if sites.race == race)
        if sites.pylon_tile:
            canvas.box(_site(sites.pylon_tile), fill=style.TEAL, key="pylon or creep colony")
        for rank, tile in enumerate(sites.tiles):
            canvas.box(_site(tile), fill=style.PINK, key="static defence")
            canvas.text(_site(tile).center, str(rank), style.PAPER, size=10)


def _mark_choke(canvas: Canvas, choke: ChokeSpots, race: Race) -> None:
    canvas.line(choke.mouths_px, style.GREEN, width=1, key="between a choke's mouths")
    for mouth in choke.mouths_px:
        canvas.dot(mouth, style.GREEN, radius=2)
    if block := next((block for block in choke.blocks if block.type.race == race), None):
        for px in block.px:
            canvas.box(
                block.type.box_at(px), fill=style.RED, outline=style.PAPER, key="units that stop zerglings"
            )


def _mark_scouting(canvas: Canvas, start: StartSpots, numbers: dict[Tile, str]) -> None:
    number, order = numbers[start.start_tile], " ".join(numbers[tile] for tile in start.scout_order)
    site = COMMAND_CENTER.footprint_at(start.start_tile)
    canvas.label(site, f"start {number} scouts {order}" if order else f"start {number}")
    for proxy in start.proxy_sites:
        canvas.box(_site(proxy.pylon_tile), fill=style.TEAL, key="pylon or creep colony")
        canvas.box(_site(proxy.tile, (4, 3)), fill=style.ORANGE, key="proxy against that start")
        canvas.text(_site(proxy.tile, (4, 3)).center, number, style.PAPER)
    for spot in start.overlord_spots:
        key = "overlord watching the Natural, Choke or Main"
        canvas.badge(
            spot.px,
            "".join(o.watches[0].upper() for o in start.overlord_spots if o.px == spot.px),
            style.PURPLE,
            size=10,
            key=key,
        )


def _mark_slots(canvas: Canvas, pool: SlotPool) -> None:
    for rank, tile in enumerate(pool.source_tiles):
        canvas.box(_site(tile), fill=style.TEAL, key="pylon or creep colony")
        canvas.text(_site(tile).center, str(rank), style.PAPER, size=10)
    for name, size, color in _SLOTS:
        for rank, slot in enumerate(getattr(pool, name)):
            canvas.box(_site(slot.tile, size), fill=color, key=f"{name} slot")
            canvas.text(_site(slot.tile, size).center, str(rank), style.PAPER, size=11)
            if slot.addon:
                room = Tile(slot.tile.x + ADDON_OFFSET.x, slot.tile.y + ADDON_OFFSET.y)
                canvas.box(_site(room), outline=style.INK, dashed=True, key="room for an addon")
