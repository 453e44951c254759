"""The output folder: a file per scenario, and an index.

Each file's own header says what it was made from. So a run that was killed before it wrote the index resumes
where it stopped, and a lost or damaged index is rebuilt from the files. The index in turn knows each file's
parts and names, and each name's request, so that a damaged or stale file is made again with all that it had.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout

from mapkit.batch.checksum import is_intact
from mapkit.batch.job import Job
from mapkit.batch.named import Named, make_named, merged, names_of, only
from mapkit.errors import MapError, Notice
from mapkit.files import write_file
from mapkit.report import analyze, dumps, encode, header
from mapkit.version import __version__

_CHK_HASH = re.compile("[0-9a-f]{40}")
# What reading a damaged JSON file, or picking values from it, can raise.
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
_LOCK_SECONDS = 120


class OutFolder:
    """Leaving its `with` block writes the index, however the block ends. Earlier runs' maps stay in it.

    A map's file keeps the parts and names that it has, unless `afresh` is set.
    """

    def __init__(self, path: Path, afresh: bool = False) -> None:
        self._path, self._afresh = path, afresh
        self._index_path = path / "index.json"
        self._maps: list[analyze.IndexedMap] = []
        self._named: Named = {}

    def __enter__(self) -> Self:
        try:
            self._path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise MapError("unwritable", f"cannot make the folder {self._path}: {error.strerror}") from None
        maps, self._earlier_named = self._read_index()
        self._earlier = {entry.chk_hash: entry for entry in maps}
        return self

    def __exit__(self, *exception: object) -> None:
        with self._lock():
            # The index is read again, since another run may have ended meanwhile.
            maps, named = self._read_index()
            maps += self._maps
            stored = self._stored_hashes()
            for chk_hash in stored.difference(entry.chk_hash for entry in maps):
                maps += self._entry_from_file(chk_hash)
            maps = [entry for entry in maps if entry.chk_hash in stored]
            index = _make_index(maps, merged(named, self._named))
            write_file(self._index_path, f"{dumps(encode.to_json(index), indent=2)}\n".encode())

    def file_of(self, chk_hash: str) -> Path:
        return self._path / f"{chk_hash}.json"

    def job_for(self, path: str, about: header.MapHeader, job: Job) -> tuple[Job, tuple[Notice, ...] | None]:
        """The job with what earlier runs asked for, and the file's warnings if the file is up to date."""
        file = self.file_of(about.chk_hash)
        with suppress(OSError):
            if file.samefile(path):
                raise MapError("unwritable", f"its analysis would overwrite it at {file}; rename it")
        stored, indent = self._read(about.chk_hash)
        if not self._afresh:
            job = self._keeping(job, stored, self._earlier.get(about.chk_hash) if file.exists() else None)
        if (stored.get("build"), stored.get("map"), indent) == (job.build(), _as_stored(about), job.indent):
            return job, tuple(Notice(**warning) for warning in stored["warnings"])
        return job, None

    def _keeping(self, job: Job, stored: dict[str, Any], entry: analyze.IndexedMap | None) -> Job:
        """`job` plus the parts and named plans of the map's file. A new map gets all the folder's names."""
        if not (stored or entry):
            return job.adding(self._earlier_named, self._earlier_named)
        parts, names = (entry.parts, entry.names) if entry else ((), ())
        in_file = _names_in(stored)
        job = job.adding(stored.get("parts", parts), only(self._earlier_named, {*names, *in_file}))
        # A file may have names whose requests are unknown: 0.2 stored none, and an index can be lost.
        unknown = sorted(set(in_file) - job.names())
        if lost := [name for name in unknown if name.partition(".")[0] in job.parts]:
            remedy = "give the --config again, or --afresh to drop what it lacks"
            raise MapError("would_drop", f"its file has {', '.join(lost)}; {remedy}")
        return job

    def store(self, about: header.MapHeader, text: str) -> None:
        write_file(self.file_of(about.chk_hash), f"{text}\n".encode())

    def list_in_index(self, about: header.MapHeader, job: Job) -> None:
        self._maps.append(_entry(_as_stored(about) | {"parts": job.parts, "names": names_of(job.named)}))
        self._named = merged(self._named, job.named)

    def _stored_hashes(self) -> set[str]:
        return {path.stem for path in self._path.glob("*.json") if _CHK_HASH.fullmatch(path.stem)}

    def _read(self, chk_hash: str) -> tuple[dict[str, Any], int]:
        """A map's document and its indent. It is empty if the file is missing, damaged or not mapkit's."""
        with suppress(OSError, MapError, *_DAMAGE):
            stored = json.loads(data := self.file_of(chk_hash).read_bytes())
            if _is_ours(stored) and is_intact(data, stored) and stored["map"]["chk_hash"] == chk_hash:
                analyze.ordered_parts(stored["parts"])  # Older files have no checksum to vouch for these.
                return stored, data[: data.index(b'"')].count(b" ")
        return {}, 0

    def _entry_from_file(self, chk_hash: str) -> list[analyze.IndexedMap]:
        stored, _ = self._read(chk_hash)
        with suppress(*_DAMAGE):
            return [_entry(stored["map"] | {"parts": stored["parts"], "names": _names_in(stored)})]
        return []

    def _read_index(self) -> tuple[list[analyze.IndexedMap], Named]:
        """The sound entries and requests of the index. Raises if it is not a file that mapkit may replace."""
        try:
            data = self._index_path.read_bytes()
        except FileNotFoundError:
            return [], {}
        except OSError as error:
            raise MapError("unreadable", f"cannot read {self._index_path}: {error.strerror}") from None
        try:
            index = json.loads(data)
        except _DAMAGE:
            # Text that is not JSON counts as a damaged index only if something shows that it was mapkit's.
            index = None
            is_blank = not data.strip(b"\0 \t\r\n")
            replaceable = is_blank or any(map(self._entry_from_file, self._stored_hashes()))
        else:
            replaceable = not index or _is_ours(index)
        if not replaceable:
            raise MapError(
                "foreign_index",
                f"{self._index_path} is not an index that this mapkit can update;"
                " choose another folder, or move that file away",
            )
        entries, named = [], {}
        with suppress(*_DAMAGE):
            for stored in index["maps"]:
                with suppress(*_DAMAGE):
                    entries.append(_entry(stored))
        with suppress(MapError, *_DAMAGE):
            named = make_named(**index["named"])
        return entries, named

    @contextmanager
    def _lock(self) -> Iterator[None]:
        """Keep other runs from changing the index. The system releases the lock of a run that is killed."""
        path = self._path / ".index.lock"
        try:
            with FileLock(path, timeout=_LOCK_SECONDS):
                try:
                    yield
                finally:
                    # Bots ship this folder, so the lock file goes. filelock notices if the file that it has
                    # locked was deleted, and tries again. On Windows it deletes the file itself.
                    with suppress(OSError):
                        path.unlink()
        except Timeout:
            raise MapError("unwritable", f"another run keeps {self._index_path} locked; try again") from None
        except OSError as error:
            raise MapError("unwritable", f"cannot write in {self._path}: {error.strerror}") from None


def _names_in(stored: dict[str, Any]) -> list[str]:
    plans = ((part, plan) for part in ("walls", "layouts") for plan in stored.get(part, ()))
    return sorted({f"{part}.{plan['name']}" for part, plan in plans if "name" in plan})


def _is_ours(document: Any) -> bool:
    return isinstance(document, dict) and document.get("format") == 1 and "mapkit" in document


def _entry(stored: dict[str, Any]) -> analyze.IndexedMap:
    """From a map's header or from an entry of an index. Older versions wrote no fingerprint or parts."""
    name, file, hash_, chk_hash = (stored[key] for key in ("name", "file", "hash", "chk_hash"))
    fingerprint = stored.get("fingerprint")
    if not all(isinstance(text, str) for text in (name, file, hash_ or "", chk_hash, fingerprint or "")):
        raise TypeError("a damaged entry")
    snapshot = stored.get("snapshot") is True or stored.get("tileset") == "unknown"
    parts = tuple(part for part in analyze.PARTS if part in stored.get("parts", ()))
    names = tuple(map(str, stored.get("names", ())))
    return analyze.IndexedMap(name, file, hash_, chk_hash, fingerprint, snapshot, parts, names)


def _make_index(entries: list[analyze.IndexedMap], named: Named) -> analyze.Index:
    """`entries` are oldest first. What the newest says of a scenario's file holds for all its copies."""
    newest = {entry.chk_hash: entry for entry in entries}
    by_input = {(entry.chk_hash, str(entry.hash), entry.file): entry for entry in entries}
    maps = []
    for key in sorted(by_input):
        last = newest[key[0]]
        maps.append(replace(by_input[key], fingerprint=last.fingerprint, parts=last.parts, names=last.names))
    files = {
        key: f"{entry.chk_hash}.json"
        # A map file tells more than its snapshot. So it comes later here, and takes the keys that they share.
        for entry in sorted(maps, key=lambda entry: not entry.snapshot)
        for key in (entry.chk_hash, entry.hash, entry.fingerprint)
        if key
    }
    in_use = {name for entry in maps for name in entry.names}
    return analyze.Index(1, __version__, files, tuple(maps), only(named, in_use))


def _as_stored(about: header.MapHeader) -> dict[str, Any]:
    """The header as it reads back from JSON, where a file name that is not valid Unicode is changed."""
    return dict(json.loads(dumps(encode.to_json(about))))
