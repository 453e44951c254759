"""The output folder: a file per scenario, and an index.

Each file's own header says what it was made from, so a run that is killed before it writes the index still
resumes where it stopped.
"""

from __future__ import annotations

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from mapkit.errors import MapError, Notice
from mapkit.files import atomic_write
from mapkit.report import analyze, dumps, encode
from mapkit.version import __version__, code_digest

if TYPE_CHECKING:
    from mapkit.batch.schedule import Job
    from mapkit.report import header as headers


class OutFolder:
    """Leaving its `with` block writes the index, however the block ends. Earlier runs' maps stay in it."""

    def __init__(self, path: Path, job: Job) -> None:
        self._path, self._job = path, job
        self._index_path = path / "index.json"
        self._maps: set[analyze.IndexedMap] = set()

    def __enter__(self) -> Self:
        try:
            self._path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise MapError("unwritable", f"cannot make the folder {self._path}: {error.strerror}") from None
        return self

    def _keep_indexed_maps(self) -> None:
        """Add the index's maps to this run's. It is read last, since another run may have ended meanwhile."""
        with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
            for entry in json.loads(self._index_path.read_bytes())["maps"]:
                known = analyze.IndexedMap(entry["name"], entry["file"], entry["hash"], entry["chk_hash"])
                if re.fullmatch("[0-9a-f]{40}", known.chk_hash) and self.file_of(known.chk_hash).is_file():
                    self._maps.add(known)

    def __exit__(self, *exception: object) -> None:
        self._keep_indexed_maps()
        maps = sorted(self._maps, key=lambda entry: (entry.chk_hash, str(entry.hash), str(entry.file)))
        files = {
            str(key): self.file_of(entry.chk_hash).name
            for entry in maps
            for key in (entry.chk_hash, entry.hash)
            if key
        }
        self._write(
            self._index_path,
            dumps(encode.to_json(analyze.Index(1, __version__, files, tuple(maps))), indent=2),
        )

    def file_of(self, chk_hash: str) -> Path:
        return self._path / f"{chk_hash}.json"

    def stored_warnings(self, header: headers.MapHeader) -> tuple[Notice, ...] | None:
        """The warnings in the map's file if that is what this job would write, else None."""
        wanted = {"build": code_digest(), "map": _as_stored(header), "parts": list(self._job.parts)}
        with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
            text = self.file_of(header.chk_hash).read_text(encoding="utf-8")
            stored = json.loads(text)
            same_indent = text.startswith("{\n" + " " * self._job.indent + '"' if self._job.indent else '{"')
            if same_indent and all(stored[key] == value for key, value in wanted.items()):
                return tuple(Notice(**warning) for warning in stored["warnings"])
        return None

    def store(self, header: headers.MapHeader, text: str) -> None:
        self._write(self.file_of(header.chk_hash), text)

    def list_in_index(self, header: headers.MapHeader) -> None:
        stored = _as_stored(header)
        self._maps.add(analyze.IndexedMap(stored["name"], stored["file"], header.hash, header.chk_hash))

    @staticmethod
    def _write(path: Path, text: str) -> None:
        with atomic_write(path) as file:
            file.write(f"{text}\n".encode())


def _as_stored(header: headers.MapHeader) -> dict[str, str]:
    """The header as it reads back from JSON, where a file name that is not valid Unicode is changed."""
    return dict(json.loads(dumps(encode.to_json(header))))
