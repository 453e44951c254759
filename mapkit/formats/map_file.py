"""A map in any of its four forms, recognised by content: archive, replay, bare scenario or snapshot."""

import hashlib
import re
from dataclasses import dataclass, replace
from pathlib import Path

from mapkit.errors import MapError
from mapkit.files import read_limited
from mapkit.formats import limits
from mapkit.formats.mpq import MAGIC, Archive, find_archive
from mapkit.formats.replay import ReplayBlocks, is_replay
from mapkit.formats.scenario import Scenario, read_scenario
from mapkit.formats.sections import KNOWN_TAGS
from mapkit.formats.snapshot import SnapshotGrids, is_snapshot, read_snapshot
from mapkit.formats.tile_tables import TileTables, file_names, member_name, read_tile_tables

# The header of the section with the map's size, by which a scenario that starts with junk is recognised.
_SIZE_SECTION = re.compile(rb"DIM ..\0\0", re.DOTALL)


@dataclass(frozen=True, slots=True)
class MapFile:
    """`hash` is an archive's SHA-1, `chk_hash` the scenario's. `tables` are those inside the archive.

    `replay` is the whole file if that is a replay. A snapshot has `grids` in place of tile ids and tables.
    """

    scenario: Scenario
    hash: str | None
    chk_hash: str
    tables: TileTables | None
    replay: bytes | None = None
    grids: SnapshotGrids | None = None
    #: Kept only if it holds `tables`, since the art that goes with them can be nowhere else.
    archive: Archive | None = None


def read_map_file(path: Path) -> MapFile:
    return read_map(read_limited(path, limits.FILE_BYTES))


def read_map(data: bytes) -> MapFile:
    limits.check(len(data), limits.FILE_BYTES, "bytes or more in the file")
    if not data:
        raise MapError("empty", "the file is empty")
    if is_replay(data):
        return _read_replay(data)
    if archive := find_archive(data):
        return _read_archive(archive, _sha1(data))
    if data[:4] in KNOWN_TAGS or (b"MTXM" in data and _SIZE_SECTION.search(data)):
        return MapFile(read_scenario(data, bare=True), None, _sha1(data), None)
    if is_snapshot(data):
        snapshot = read_snapshot(data)
        return MapFile(snapshot.scenario, snapshot.hash, _sha1(snapshot.content), None, grids=snapshot.grids)
    if data.startswith(MAGIC):
        raise limits.cut_short("the archive's header is incomplete")
    raise MapError(
        "not_a_map", "not a map: expected a .scx or .scm archive, a .chk scenario, a replay or a snapshot"
    )


def _read_replay(data: bytes) -> MapFile:
    chk, warnings = ReplayBlocks(data).scenario.verified("map")
    scenario = read_scenario(chk)
    scenario = replace(scenario, warnings=scenario.warnings + warnings)
    return MapFile(scenario, None, _sha1(chk), None, replay=data)


def _read_archive(archive: Archive, file_hash: str) -> MapFile:
    if archive.missing_bytes:
        raise limits.cut_short(f"the last {archive.missing_bytes:,} byte(s) of the archive are missing")
    chk = archive.read("staredit\\scenario.chk", limits.SCENARIO_BYTES)
    if chk is None:
        if archive.lacks_slots:
            raise limits.cut_short("the archive's hash table is incomplete")
        raise MapError("not_a_map", "not a map: the archive holds no scenario")
    scenario = read_scenario(chk)
    cv5, vf4 = (
        archive.read(member_name(name), limits.TILE_TABLE_BYTES) for name in file_names(scenario.tileset)
    )
    tables = None if cv5 is None or vf4 is None else read_tile_tables(cv5, vf4)
    return MapFile(scenario, file_hash, _sha1(chk), tables, archive=archive if tables else None)


def _sha1(data: bytes) -> str:
    return hashlib.sha1(data, usedforsecurity=False).hexdigest()
