"""The user's own copy: a plain folder of files such as `jungle.cv5` and `unit/zerg/drone.grp`."""

import os
import shutil
import tempfile
from pathlib import Path

from mapkit.errors import MapError, Notice
from mapkit.files import write_file
from mapkit.formats import TILESETS
from mapkit.tilesets.search import data_folder, named_source
from mapkit.tilesets.sources import Files, Source, listed_files


def import_files(path: Path) -> tuple[list[str], list[Notice]]:
    """Copy the tables and art of a game folder, an archive or loose files. Returns the tilesets' names.

    Damaged tables stop the import. Damaged art is left out with a warning, since only pictures need it.
    """
    source, stored = named_source(path, "the import"), Source.at(data_folder())
    files: Files = {}
    warnings, shrunk = [], []
    for tileset in TILESETS:
        if found := source.tables(tileset):
            files |= found[1]
            shrunk += [tileset] * (len(found[0].flags) < _group_count(stored, tileset))
        try:
            files |= _terrain_art(source, tileset)
        except MapError as error:
            warnings.append(Notice(error.code, error.message))
    tilesets = [name for name in TILESETS if {f"{name}.cv5", f"{name}.vr4"} & files.keys()]
    try:
        files |= source.sprites([file.name for file in listed_files("art") if file.name.endswith(".grp")])
    except MapError as error:
        warnings.append(Notice(error.code, error.message))
    if not tilesets:
        cause = warnings[0].message if warnings else f"the art in {path} has no .vx4 or .vx4ex files"
        raise MapError("bad_tilesets", cause)
    if shrunk and path.suffix.lower() in (".scm", ".scx"):
        raise MapError("bad_tilesets", f"{path} is a map, whose own tables and art would replace the game's")
    install(files)
    if shrunk:
        message = (
            f"the new tables for {', '.join(shrunk)} have fewer tiles than those they replace; "
            "`mapkit tilesets download` gets Remastered's, which recent maps need"
        )
        warnings.append(Notice("fewer_tiles", message))
    return tilesets, warnings


def _terrain_art(source: Source, tileset: str) -> Files:
    """A .vx4 is stored as a .vx4ex. A stored .vx4ex would otherwise be read with the new .vr4."""
    if not (found := source.art(tileset)):
        return {}
    art, files = found
    files.pop(f"{tileset}.vx4", None)
    return files | {f"{tileset}.vx4ex": art.parts.astype("<u4").tobytes()}


def _group_count(source: Source, tileset: str) -> int:
    try:
        found = source.tables(tileset)
    except MapError:  # Importing is how damaged tables are repaired.
        return 0
    return len(found[0].flags) if found else 0


def install(files: Files) -> None:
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
            if folder.exists():
                shutil.copytree(folder, new, ignore=lambda _, names: [n for n in names if n.lower() in files])
            for name, data in files.items():
                write_file(new / name, data)
            _swap(folder, new, old)
    except OSError as error:
        message = f"cannot write to {folder}: {error.strerror or error}; MAPKIT_DATA_DIR names another place"
        raise MapError("unwritable", message) from None


def _swap(folder: Path, new: Path, old: Path) -> None:
    """Two renames, because no system lets one replace a folder that has files in it."""
    try:
        if folder.exists():
            folder.rename(old)
        new.rename(folder)
    finally:
        if old.exists() and not folder.exists():
            old.rename(folder)
