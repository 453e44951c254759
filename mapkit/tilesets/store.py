"""The user's own copy of the tables: a plain folder of `<tileset>.cv5` and `.vf4`, named in lower case."""

import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from mapkit.errors import MapError, Notice
from mapkit.formats import TILESETS, file_names
from mapkit.tilesets.search import data_folder, named_source
from mapkit.tilesets.sources import Source


def import_tables(path: Path) -> tuple[list[str], list[Notice]]:
    """Copy every tileset from a game folder, an archive or loose files. Returns their names and warnings."""
    source = named_source(path, "the import")
    found = {tileset: files for tileset in TILESETS if (files := source.read(tileset))}
    stored = Source.at(data_folder())
    shrunk = [name for name, files in found.items() if len(files.tables.flags) < _group_count(stored, name)]
    install(
        {
            name: data
            for tileset, files in found.items()
            for name, data in zip(file_names(tileset), (files.cv5, files.vf4), strict=True)
        }
    )
    message = (
        f"the new tables for {', '.join(shrunk)} have fewer tiles than those they replace; "
        "`mapkit tilesets download` gets Remastered's, which recent maps need"
    )
    return list(found), [Notice("fewer_tiles", message)] if shrunk else []


def _group_count(source: Source, tileset: str) -> int:
    try:
        files = source.read(tileset)
    except MapError:  # Importing is how damaged tables are repaired.
        return 0
    return len(files.tables.flags) if files else 0


def install(files: Mapping[str, bytes]) -> None:
    """Add or replace files in the data folder.

    A complete new folder is swapped in, so an interruption cannot leave half a file or a mismatched pair.
    """
    folder = Path(os.path.realpath(data_folder()))
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(
            prefix=".new-", dir=folder.parent, ignore_cleanup_errors=True
        ) as work:
            new, old = Path(work, "new"), Path(work, "old")
            new.mkdir()
            if folder.exists():
                shutil.copytree(
                    folder,
                    new,
                    ignore=lambda _, names: [name for name in names if name.lower() in files],
                    dirs_exist_ok=True,
                )
            for name, data in files.items():
                _write_durably(new / name, data)
            _swap(folder, new, old)
    except OSError as error:
        message = f"cannot write to {folder}: {error.strerror or error}; MAPKIT_DATA_DIR names another place"
        raise MapError("unwritable", message) from None


def _write_durably(path: Path, data: bytes) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _swap(folder: Path, new: Path, old: Path) -> None:
    """Two renames, because no system lets one replace a folder that has files in it."""
    try:
        if folder.exists():
            folder.rename(old)
        new.rename(folder)
    finally:
        if old.exists() and not folder.exists():
            old.rename(folder)
