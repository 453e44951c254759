"""Fetching public copies of Remastered's tile tables and art, pinned by commit and checksum."""

import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from urllib.error import HTTPError, URLError
from urllib.request import urlopen

from mapkit.errors import MapError, Notice
from mapkit.formats import limits
from mapkit.tilesets.search import data_folder, table_status
from mapkit.tilesets.sources import GameFile, listed_files
from mapkit.tilesets.store import install

#: The GitHub repository, commit and folder of each public copy.
COPIES = {
    "tables": "Buizz/UseMapEditor/2cb6790f42406a8651115e92cfa13e3b007a8a90/UseMapEditor/Data/TileSet",
    "art": "msikma/bwmapgfx/997130ec718841ef74e0aafe29a193aa66bec975/resources",
}
HOST = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS, _CONNECTIONS, _PROGRESS_LINES = 30, 6, 16
_OTHER_WAY = "try again, or use `mapkit tilesets import STARCRAFT_FOLDER`"


def download(art: bool, base_url: str | None, say: Callable[[str], None]) -> list[Notice]:
    """Install the tables, or the `art` and the tables if any are missing. `say` gets lines of progress."""
    if base_url is not None and not base_url.lower().startswith(("https://", "http://")):
        raise MapError("download_failed", f"--base-url must start with https:// or http://, not {base_url!r}")
    warnings = []
    has_tables = art and all(entry.origin for entry in table_status()[0])
    for kind in ["tables"] * (not has_tables) + ["art"] * art:
        url = (base_url or f"{HOST}/{COPIES[kind]}").rstrip("/")
        say(f"Fetching the game's {kind}, Blizzard Entertainment's property, from {url}")
        warnings += _download(kind, url, say)
    return warnings


def _download(kind: str, url: str, say: Callable[[str], None]) -> list[Notice]:
    """Install all the files or none, except that art which the server lacks gives only a warning."""
    wanted, files = listed_files(kind), {}
    with ThreadPoolExecutor(_CONNECTIONS) as pool:
        arriving = pool.map(lambda file: _fetch(url, file, optional=kind == "art"), wanted)
        for number, (file, data) in enumerate(zip(wanted, arriving, strict=True), 1):
            if data is not None:
                files[file.name] = data
            if number % max(len(wanted) // _PROGRESS_LINES, 1) == 0:
                say(f"[{number:2}/{len(wanted)}] {file.path}")
    if not files:
        raise MapError("download_failed", f"{url} has none of the {kind}; {_OTHER_WAY}")
    install(files)
    absent = [file.path for file in wanted if file.name not in files]
    message = f"{url} lacks {len(absent)} file(s), such as {', '.join(absent[:3])}"
    return [Notice("art_incomplete", message)] if absent else []


def _fetch(base_url: str, file: GameFile, *, optional: bool) -> bytes | None:
    stored, url = data_folder() / file.name, f"{base_url}/{file.path}"
    if stored.is_file() and _matches(data := stored.read_bytes(), file.checksum):
        return data
    try:
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            data = bytes(response.read(limits.GAME_FILE_BYTES))
    except (OSError, HTTPException, ValueError) as error:
        cause = _cause(error)
        if optional and isinstance(error, HTTPError) and error.code == 404:
            return None
        raise MapError("download_failed", f"cannot fetch {url}: {cause}; {_OTHER_WAY}") from None
    if not _matches(data, file.checksum):
        raise MapError("bad_checksum", f"{url} is incomplete or does not match its checksum; {_OTHER_WAY}")
    return data


def _matches(data: bytes, checksum: str) -> bool:
    """The tables are pinned by SHA-256, and the art by git blob id."""
    blob = b"blob %d\0%b" % (len(data), data)
    return checksum in (hashlib.sha256(data).hexdigest(), hashlib.sha1(blob).hexdigest())


def _cause(error: Exception) -> str:
    """Why a request failed. The server's own text is left out, since it could contain anything."""
    if isinstance(error, HTTPError):
        error.close()
        return f"the server answered {error.code}"
    if isinstance(error, URLError):
        return str(error.reason)
    return "not a valid address or answer" if isinstance(error, HTTPException) else str(error)
