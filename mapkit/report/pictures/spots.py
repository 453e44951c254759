"""Pictures of the spots: the whole map, or one race's slots and the choke blocks of each start."""

from collections.abc import Sequence

from PIL import Image

from mapkit.game import COMMAND_CENTER, Box, Race, Tile
from mapkit.ground import ADDON_OFFSET
from mapkit.planning.spots import BaseSpots, ChokeSpots, SlotPool, Spots, StartSpots
from mapkit.planning.walls import Wall
from mapkit.report.header import MapFacts
from mapkit.report.pictures import style
from mapkit.report.pictures.canvas import Canvas, close_up, tile_box
from mapkit.report.pictures.page import Panel, page

_MAP_SIZE, _PANEL_SIZE = 1400, 640
_SOURCE = ("pylon or creep colony", style.TEAL)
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


def _mark_site(
    canvas: Canvas,
    tile: Tile,
    look: tuple[str, style.Color],
    text: object = "",
    size: tuple[int, int] = (2, 2),
) -> None:
    """`look` is its key and colour."""
    site = tile_box(tile, size).grown(-2)
    canvas.box(site, fill=look[1], key=look[0])
    canvas.text(site.center, str(text), style.PAPER, size=11)


def _mark_bases(canvas: Canvas, facts: MapFacts, bases: Sequence[BaseSpots], race: Race) -> None:
    tiles = (tile for base in bases for tile in base.mineral_line_tiles)
    canvas.wash(map(tile_box, tiles), style.faded(style.MINERAL, 0.3), key="mineral line")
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
            _mark_site(canvas, sites.pylon_tile, _SOURCE)
        for rank, tile in enumerate(sites.tiles):
            _mark_site(canvas, tile, ("static defence", style.PINK), rank)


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
        _mark_site(canvas, proxy.pylon_tile, _SOURCE)
        _mark_site(canvas, proxy.tile, ("proxy against that start", style.ORANGE), number, (4, 3))
    for spot in start.overlord_spots:
        letters = "".join(other.watches[0].upper() for other in start.overlord_spots if other.px == spot.px)
        canvas.badge(
            spot.px, letters, style.PURPLE, size=10, key="overlord watching the Natural, Choke or Main"
        )


def _mark_slots(canvas: Canvas, pool: SlotPool) -> None:
    for rank, tile in enumerate(pool.source_tiles):
        _mark_site(canvas, tile, _SOURCE, rank)
    for name, size, color in _SLOTS:
        for rank, slot in enumerate(getattr(pool, name)):
            _mark_site(canvas, slot.tile, (f"{name} slot", color), rank, size)
            if slot.addon:
                room = Tile(slot.tile.x + ADDON_OFFSET.x, slot.tile.y + ADDON_OFFSET.y)
                canvas.box(tile_box(room, (2, 2)), outline=style.INK, dashed=True, key="room for an addon")
