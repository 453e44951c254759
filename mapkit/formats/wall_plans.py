"""Walls to be checked, from mapkit's own output or from a file written by hand."""

from collections.abc import Sequence
from typing import get_args

from mapkit.errors import MapError, Notice
from mapkit.formats.user_json import Entry, read_documents
from mapkit.game import RACES, Building, Role, Tile, Unit, UnitType, WallPlan

WALLS = 200
BUILDINGS = 200
PLUGS = 50


def read_wall_plans(
    data: bytes, chk_hash: str, size_tiles: tuple[int, int], start_tiles: Sequence[Tile]
) -> tuple[tuple[WallPlan, ...], tuple[Notice, ...]]:
    """The plans for this map, and warnings. `data` may hold several documents, as for a whole map pack."""
    documents = read_documents(data)
    if len(documents) == 1 and isinstance(documents[0].value, list):  # As `jq --slurp` joins them.
        documents = documents[0].items()
    answers = [document for document in documents if not document.get("error")]
    if not documents:
        raise MapError("bad_entry", 'it is an empty list; expected {"walls": [...]}')
    if not answers:
        raise MapError("bad_entry", "it holds an error from mapkit, and no walls")
    mine = [document for document in answers if _made_for(document) in (None, chk_hash)]
    warnings: tuple[Notice, ...] = ()
    if not mine and len(answers) > 1:
        raise MapError("other_map", f"none of its {len(answers)} documents is for this map")
    if not mine and answers:
        # Trying a wall on the next edition of a map is a fair thing to do.
        mine, warnings = answers, (Notice("other_map", "these walls were planned for a different map"),)
    entries = [entry for document in mine for entry in _walls(document)]
    if len(entries) > WALLS:
        raise MapError("too_large", f"too large: {len(entries):,} walls, where the limit is {WALLS}")
    try:
        return tuple(_plan(entry, size_tiles, start_tiles) for entry in entries), warnings
    except MapError as error:
        if warnings:
            raise MapError("other_map", f"{warnings[0].message}: {error.message}") from None
        raise


def _made_for(document: Entry) -> str | None:
    header = document.get("map")
    found = header.get("chk_hash") if header and isinstance(header.value, dict) else None
    return found.text().lower() if found else None


def _walls(document: Entry) -> list[Entry]:
    """A wall by itself, as `jq '.walls[0]'` prints it, needs no wrapper."""
    if not document.get("walls") and document.get("buildings"):
        return [document]
    return document["walls"].items(WALLS)


def _plan(entry: Entry, size_tiles: tuple[int, int], start_tiles: Sequence[Tile]) -> WallPlan:
    start = Tile(*entry["start_tile"].point())
    if start not in start_tiles:
        known = " ".join(f"{x},{y}" for x, y in start_tiles) or "none"
        entry["start_tile"].fail(
            f"no start at {start.x},{start.y}; this map's starts: {known}", "unknown_start"
        )
    entry.refuse_misspelt(["buildings", "against", "against_id", "plugs"])
    against = entry.get("against") or entry.get("against_id")
    plugs, race, at, chokes = map(entry.get, ("plugs", "race", "at", "chokes"))
    place = at.choice(("main", "front", "natural", "choke")) if at else None
    return WallPlan(
        start_tile=start,
        buildings=tuple(_building(item, size_tiles) for item in entry["buildings"].items(BUILDINGS)),
        against=_walker(against, against.unit_type()) if against else None,
        plugs=tuple(_plug(item, size_tiles) for item in plugs.items(PLUGS)) if plugs else (),
        race=race.choice(RACES) if race else None,
        at=None if place is None else "main" if place == "main" else "choke" if place == "choke" else "front",
        chokes=tuple(item.integer() for item in chokes.items()) if chokes else None,
    )


def _building(entry: Entry, size_tiles: tuple[int, int]) -> Building:
    kind, role = entry.own_type(), entry.get("role")
    if not (kind.is_building and kind.race):
        entry.fail(f'{kind.name} is not a building that a player can make; units go under "plugs"')
    return Building(kind, entry["tile"].tile(size_tiles), role.choice(get_args(Role)) if role else "wall")


def _plug(entry: Entry, size_tiles: tuple[int, int]) -> Unit:
    return Unit(_walker(entry, entry.own_type()), entry["px"].pixel(size_tiles))


def _walker(entry: Entry, kind: UnitType) -> UnitType:
    if kind.is_building or not kind.collides:
        entry.fail(f"{kind.name} is not a unit that walks")
    return kind
