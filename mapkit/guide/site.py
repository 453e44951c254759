"""The guide's folder: `index.html`, and a folder per map with a record of the files that mapkit put there."""

import json
import re
from pathlib import Path
from typing import Any

from mapkit.files import not_ours, unique_name, write_file
from mapkit.guide.page import TEMPLATES, Page

_RECORD = "mapkit-guide.json"
_SIGNATURE = b'<meta name="generator" content="mapkit guide">'


class Site:
    """Replaces and deletes only files that it wrote. The pages of earlier runs stay, and stay listed."""

    def __init__(self, path: Path) -> None:
        self.index = path / "index.html"
        self._path = path
        self._earlier = {file.parent: _record(file.parent) for file in sorted(path.glob(f"*/{_RECORD}"))}
        self._names = {folder.name.casefold() for folder in self._earlier}
        if self.index.exists() and _SIGNATURE not in self.index.read_bytes():
            raise not_ours(self.index, "guide")

    def folder_for(self, title: str, about: dict[str, str]) -> Path:
        """The folder of this map's earlier page, even if the map was edited. Else a new one for `title`."""
        for keys in (["chk_hash"], ["file", "title"]):
            for folder, record in self._earlier.items():
                if all(record.get(key) == about[key] for key in keys):
                    del self._earlier[folder]
                    return folder
        stem = "-".join(re.findall(r"\w+", title.casefold()))[:60] or "map"
        return self._path / unique_name(stem, self._names)

    def is_current(self, folder: Path, key: str) -> bool:
        record = _record(folder)
        return record["key"] == key and all((folder / name).is_file() for name in record["files"])

    def write(self, folder: Path, key: str, page: Page) -> None:
        ours = set(_record(folder)["files"])
        for name in page.files.keys() - ours:
            if (folder / name).exists():
                raise not_ours(folder / name, "guide")

        def write_record(key: str, files: set[str]) -> None:
            _write(folder / _RECORD, json.dumps({"key": key, "files": sorted(files), **page.about}).encode())

        # The files are recorded first, so that the run after an interrupted one knows them for its own.
        write_record("", ours | page.files.keys())
        for name, data in page.files.items():
            _write(folder / name, data)
        for path in list(folder.iterdir()):
            if path.name in ours - page.files.keys():
                path.unlink()
        # The key does not cover sprites, so a page that lacks some is made again by every run.
        write_record("" if page.lacks_sprites else key, set(page.files))

    def write_index(self) -> None:
        records = (
            _record(path.parent) | {"folder": path.parent.name} for path in self._path.glob("*/index.html")
        )
        if maps := [record for record in records if record["files"]]:
            html = TEMPLATES.get_template("index.html").render(maps=maps)
            _write(self.index, html.encode("utf-8", "replace"))


def _record(folder: Path) -> dict[str, Any]:
    """A missing or damaged record claims no files."""
    try:
        record = json.loads((folder / _RECORD).read_bytes())
        about = {name: str(record[name]) for name in ("key", "chk_hash", "title", "file", "players")}
        return {**about, "files": [str(name) for name in record["files"]]}
    except (OSError, ValueError, LookupError, TypeError):
        return {"key": "", "files": []}


def _write(path: Path, data: bytes) -> None:
    if not (path.is_file() and path.read_bytes() == data):
        write_file(path, data)
