"""The output folder: a file per scenario, and an index.

Each file's own header says what it was made from. So a run that was killed before it wrote the index resumes
where it stopped, and a lost or damaged index is rebuilt from the files.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from mapkit.errors import MapError, Notice
from mapkit.files import atomic_write
from mapkit.report import analyze, dumps, encode
from mapkit.version import __version__

if TYPE_CHECKING:
    from mapkit.batch.schedule import Job
    from mapkit.report import header

_CHK_HASH = re.compile("[0-9a-f]{40}")
# What reading a damaged JSON file, or picking values from it, can raise.
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
_LOCK_SECONDS = 120


class OutFolder:
    """Leaving its `with` block writes the index, however the block ends. Earlier runs' maps stay in it."""

    def __init__(self, path: Path, job: Job) -> None:
        self._path, self._job = path, job
        self._index_path = path / "index.json"
        self._maps: list[analyze.IndexedMap] = []

    def __enter__(self) -> Self:
        try:
            self._path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise MapError("unwritable", f"cannot make the folder {self._path}: {error.strerror}") from None
        self._read_index()  # Refuses another program's index before any work is done.
        return self

    def __exit__(self, *exception: object) -> None:
        with self._lock():
            # The index is read again, since another run may have ended meanwhile.
            maps = [*self._read_index(), *self._maps]
            stored = self._stored_hashes()
            for chk_hash in stored.difference(entry.chk_hash for entry in maps):
                maps += self._entry_from_file(chk_hash)
            index = _make_index([entry for entry in maps if entry.chk_hash in stored])
            _write(self._index_path, dumps(encode.to_json(index), indent=2))

    def file_of(self, chk_hash: str) -> Path:
        return self._path / f"{chk_hash}.json"

    def stored_warnings(self, about: header.MapHeader) -> tuple[Notice, ...] | None:
        """The warnings in the map's file if that is what this job would write, else None."""
        wanted = {"build": self._job.build(), "map": _as_stored(about), "parts": list(self._job.parts)}
        with suppress(OSError, *_DAMAGE):
            text = self.file_of(about.chk_hash).read_text(encoding="utf-8")
            stored = json.loads(text)
            same_indent = text.startswith("{\n" + " " * self._job.indent + '"' if self._job.indent else '{"')
            if same_indent and all(stored[key] == value for key, value in wanted.items()):
                return tuple(Notice(**warning) for warning in stored["warnings"])
        return None

    def store(self, about: header.MapHeader, text: str) -> None:
        _write(self.file_of(about.chk_hash), text)

    def list_in_index(self, about: header.MapHeader) -> None:
        self._maps.append(_entry(_as_stored(about)))

    def _stored_hashes(self) -> set[str]:
        return {path.stem for path in self._path.glob("*.json") if _CHK_HASH.fullmatch(path.stem)}

    def _entry_from_file(self, chk_hash: str) -> list[analyze.IndexedMap]:
        """The entry for a stored file, or none if the file is damaged or is not mapkit's."""
        with suppress(OSError, *_DAMAGE):
            stored = json.loads(self.file_of(chk_hash).read_bytes())
            if _is_ours(stored) and stored["map"]["chk_hash"] == chk_hash:
                return [_entry(stored["map"])]
        return []

    def _read_index(self) -> list[analyze.IndexedMap]:
        """The sound entries of the index. Raises if the file is not one that mapkit may replace."""
        try:
            data = self._index_path.read_bytes()
        except FileNotFoundError:
            return []
        except OSError as error:
            raise MapError("unreadable", f"cannot read {self._index_path}: {error.strerror}") from None
        try:
            index = json.loads(data)
        except _DAMAGE:
            # Text that is not JSON counts as a damaged index only if something shows that it was mapkit's.
            index = None
            replaceable = not data.strip(b"\0 \t\r\n") or any(
                map(self._entry_from_file, self._stored_hashes())
            )
        else:
            replaceable = not index or _is_ours(index)
        if not replaceable:
            raise MapError(
                "foreign_index",
                f"{self._index_path} is not an index that this mapkit can update;"
                " choose another folder, or move that file away",
            )
        entries = []
        with suppress(*_DAMAGE):
            for stored in index["maps"]:
                with suppress(*_DAMAGE):
                    entries.append(_entry(stored))
        return entries

    @contextmanager
    def _lock(self) -> Iterator[None]:
        """Keep other runs from changing the index. The system releases the lock of a run that is killed."""
        from filelock import FileLock, Timeout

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


def _is_ours(document: Any) -> bool:
    return isinstance(document, dict) and document.get("format") == 1 and "mapkit" in document


def _entry(stored: dict[str, Any]) -> analyze.IndexedMap:
    """From a map's header or from an entry of an index. Version 0.1 wrote no fingerprint in either."""
    texts = [stored["name"], stored["file"], stored["chk_hash"]]
    texts += [stored["hash"] or "", stored.get("fingerprint") or ""]
    if not all(isinstance(text, str) for text in texts):
        raise TypeError("a damaged entry")
    return analyze.IndexedMap(
        name=stored["name"],
        file=stored["file"],
        hash=stored["hash"],
        chk_hash=stored["chk_hash"],
        fingerprint=stored.get("fingerprint"),
        snapshot=stored.get("snapshot") is True or stored.get("tileset") == "unknown",
    )


def _make_index(entries: list[analyze.IndexedMap]) -> analyze.Index:
    """`entries` are oldest first. The newest fingerprint of a scenario holds for all its copies."""
    fingerprints = {entry.chk_hash: entry.fingerprint for entry in entries}
    by_input = {(entry.chk_hash, str(entry.hash), entry.file): entry for entry in entries}
    maps = [replace(by_input[key], fingerprint=fingerprints[key[0]]) for key in sorted(by_input)]
    files = {
        key: f"{entry.chk_hash}.json"
        # A map file tells more than its snapshot. So it comes later here, and takes the keys that they share.
        for entry in sorted(maps, key=lambda entry: not entry.snapshot)
        for key in (entry.chk_hash, entry.hash, entry.fingerprint)
        if key
    }
    return analyze.Index(1, __version__, files, tuple(maps))


def _write(path: Path, text: str) -> None:
    with atomic_write(path) as file:
        file.write(f"{text}\n".encode())


def _as_stored(about: header.MapHeader) -> dict[str, Any]:
    """The header as it reads back from JSON, where a file name that is not valid Unicode is changed."""
    return dict(json.loads(dumps(encode.to_json(about))))
