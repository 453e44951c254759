"""Walls to be checked, from mapkit's own output or from a file written by hand."""

import json
from collections.abc import Iterator, Sequence
from typing import Literal, cast, get_args

from mapkit.errors import MapError, Notice
from mapkit.formats import limits
from mapkit.formats.user_json import Entry, read_documents
from mapkit.game import RACES, Building, Place, Role, Tile, Unit, UnitType, WallPlan

WALLS = 200
BUILDINGS = 200
PLUGS = 50

# The keys that users write, and the others that mapkit prints. Any other key gets a warning.
_READ = "start_tile race at chokes open_chokes against against_id vs style buildings lifted plugs base_tile"
_PRINTED = """name status reason protects_tiles gate stops passes hops lets_out walled_in opened_by gaps
    spawns cost requires relies_on holds_with_gas caveats faults leak alternatives closest assumed_gone
    openings stages upgrade way_out_px inside_tiles plugs_once_mined_out"""
_BUILDING_KEYS, _PLUG_KEYS = "type type_id tile px role lifted frame", "type type_id px slack_px"
_UNKNOWN_KEYS_NAMED = 5
_STYLES: tuple[Literal["opening", "tight"], ...] = ("opening", "tight")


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
        plans = tuple(_plan(entry, size_tiles, start_tiles, not warnings) for entry in entries)
    except MapError as error:
        if warnings:
            raise MapError("other_map", f"{warnings[0].message}: {error.message}") from None
        raise
    if ignored := list(_ignored_keys(mine, entries)):
        more = len(ignored) - _UNKNOWN_KEYS_NAMED
        named = ", ".join(ignored[:_UNKNOWN_KEYS_NAMED]) + (f" and {more} more" if more > 0 else "")
        warnings += (Notice("unknown_key", f"these keys mean nothing here, and were ignored: {named}"),)
    return plans, warnings


def _ignored_keys(documents: list[Entry], walls: list[Entry]) -> Iterator[str]:
    """Beside "walls" a document may hold anything, except what would seem to apply to them all."""
    for document in documents:
        if document.get("walls"):
            # The "chokes" of a file from `analyze`, which lists its "parts", are the map's.
            keys = (key for key in _READ.split() if key != "chokes" or not document.get("parts"))
            yield from (f'"{key}" outside a wall' for key in keys if document.get(key))
    for wall in walls:
        parts = [
            (wall, f"{_READ} {_PRINTED}"),
            *((item, _BUILDING_KEYS) for item in _list(wall, "buildings")),
        ]
        for entry, known in (*parts, *((item, _PLUG_KEYS) for item in _list(wall, "plugs"))):
            unknown = sorted(set(entry.value) - set(known.replace("_", "").split()))
            yield from (f"{json.dumps(key[:40])} in {entry.position or 'the wall'}" for key in unknown)


def _list(entry: Entry, key: str, limit: int = BUILDINGS) -> list[Entry]:
    found = entry.get(key)
    return found.items(limit) if found else []


def _made_for(document: Entry) -> str | None:
    header = document.get("map")
    found = header.get("chk_hash") if header and isinstance(header.value, dict) else None
    return found.text().lower() if found else None


def _walls(document: Entry) -> list[Entry]:
    """A wall by itself, as `jq '.walls[0]'` prints it, needs no wrapper."""
    if not document.get("walls") and document.get("buildings"):
        return [document]
    return document["walls"].items(WALLS)


def _plan(entry: Entry, size_tiles: tuple[int, int], start_tiles: Sequence[Tile], same_map: bool) -> WallPlan:
    start = Tile(*entry["start_tile"].point())
    if start not in start_tiles:
        known = " ".join(f"{x},{y}" for x, y in start_tiles) or "none"
        entry["start_tile"].fail(
            f"no start at {start.x},{start.y}; this map's starts: {known}", "unknown_start"
        )
    entry.refuse_misspelt(["buildings", "against", "against_id", "plugs", "open_chokes"])
    against = entry.get("against") or entry.get("against_id")
    race, vs, style, at, chokes = map(entry.get, ("race", "vs", "style", "at", "chokes"))
    buildings = entry["buildings"].items(BUILDINGS)
    place = at.choice(("main", "front", "natural", "base", "choke")) if at else None
    place = "front" if place == "natural" else place
    # Without `base_tile`, the first protected depot that is not the start's tells the base.
    bases = [base] if (base := entry.get("base_tile")) else _list(entry, "protects_tiles")
    bases = [base for base in bases if base.point() != start] or bases
    gone = _list(entry, "assumed_gone", limits.NEUTRALS) if same_map else []
    return WallPlan(
        start_tile=start,
        buildings=tuple(_building(item, size_tiles) for item in buildings),
        against=_walker(against, against.unit_type()) if against else None,
        plugs=tuple(_plug(item, size_tiles) for item in _list(entry, "plugs", PLUGS)),
        race=race.choice(RACES) if race else None,
        at=cast("Place | None", place),
        base_tile=bases[0].tile(size_tiles) if bases and (base or place == "base") else None,
        chokes=tuple(item.integer() for item in chokes.items()) if chokes else None,
        open_chokes=tuple(item.integer() for item in _list(entry, "open_chokes")),
        lifted=_lifted(entry, buildings),
        vs=vs.choice(RACES) if vs else None,
        style=style.choice(_STYLES) if style else None,
        assumed_gone=tuple(item["id"].integer() for item in gone),
    )


def _lifted(wall: Entry, buildings: list[Entry]) -> tuple[int, ...]:
    """People mark a building as lifted; mapkit prints the indices of those that are."""
    lifted = {index for index, item in enumerate(buildings) if (flag := item.get("lifted")) and flag.flag()}
    for item in _list(wall, "lifted"):
        if item.integer() not in range(len(buildings)):
            item.fail(f"there is no building {item.integer()}; they are numbered from 0")
        lifted.add(item.integer())
    for index in lifted:
        if not (kind := buildings[index].own_type()).lifts:
            buildings[index].fail(f"a {kind.name} cannot lift")
    return tuple(sorted(lifted))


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
