"""Fetching public copies of Remastered's tile tables and art, pinned by commit and checksum."""

import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from typing import NamedTuple
from urllib.error import HTTPError, URLError
from urllib.request import urlopen

from mapkit.errors import MapError, Notice
from mapkit.formats import limits
from mapkit.tilesets.art import ArtFile, art_files
from mapkit.tilesets.search import data_folder
from mapkit.tilesets.store import install

BASE_URL = (
    "https://raw.githubusercontent.com/Buizz/UseMapEditor/"
    "2cb6790f42406a8651115e92cfa13e3b007a8a90/UseMapEditor/Data/TileSet"
)
OWNERSHIP = (
    "The tile tables are Blizzard Entertainment's data, from StarCraft: Remastered, not mapkit's. "
    "This copy was published by the UseMapEditor project (github.com/Buizz/UseMapEditor)."
)
ART_URL = (
    "https://raw.githubusercontent.com/msikma/bwmapgfx/997130ec718841ef74e0aafe29a193aa66bec975/resources"
)
ART_OWNERSHIP = (
    "The art is Blizzard Entertainment's, from StarCraft, not mapkit's. "
    "This copy was published by the bwmapgfx project (github.com/msikma/bwmapgfx)."
)
_TIMEOUT_SECONDS = 30
_CONNECTIONS = 6
_FILES_PER_LINE = 25
_OTHER_WAY = "nothing was installed; try again, or use `mapkit tilesets import STARCRAFT_FOLDER`"


class Published(NamedTuple):
    name: str
    size: int
    sha256: str


FILES = (
    Published("AshWorld.cv5", 73800, "08ec3be60386c5a9406bc94ae8dcc0204fd4c963a659f4b5a1b7949a88ee17aa"),
    Published("AshWorld.vf4", 133250, "661bbd843ac82689065b348b671c1ae72d3319a4203e6cfc1662f423e9a453b6"),
    Published("badlands.cv5", 103525, "72b4b1ee4b75c63bf0cfdf07a6744123cba2687921f001e82b5fdd226b7d7e83"),
    Published("badlands.vf4", 197825, "049e4c542a64fcff7eee0bf30085c4a4fa65b396c3ba3d1a8739a43ca6dbda39"),
    Published("Desert.cv5", 106600, "6a8f53915ed83084ac71f213e28120c508fcb4eb47cc84525e7112c1bf89a599"),
    Published("Desert.vf4", 293150, "4786d76c732072ae8eb769097147765c64aaa02fd051499e265114c1c62df424"),
    Published("Ice.cv5", 106600, "5898172622ba49f47fc8e5629367edaaec828f9057f96ceb59e6351cd605af4f"),
    Published("Ice.vf4", 229600, "2fb535644316f20a1a28c3c9e86cc44afcda2fd8fcbaa9e33439f0c157637027"),
    Published("install.cv5", 66625, "a74c8c589d88d7e7662ccd368d4c479a39e690fb8ebb9c6dd73c4e9a72228c2b"),
    Published("install.vf4", 46125, "eab1569483e573f72d658870010e5c5724073894f93572b851ff5bd40d298173"),
    Published("Jungle.cv5", 106600, "74dac68b8d58aa3a7e89f90f3e7125bf8e92a64c0545e67558a80902f55970f6"),
    Published("Jungle.vf4", 225500, "848ac487310f37fe2cc259dce504bbfd194af4d813fe65bdb76ceeabd7c404fa"),
    Published("platform.cv5", 106600, "58dc1bc2fd03a3ea593f1648c10febc69f8059bd7ffa4690f3b03f5833cdec70"),
    Published("platform.vf4", 183475, "41ed9f8c8210cffac74395d31e8fe0dd979fe28a19c77ef1471eb21e02e7f3f1"),
    Published("Twilight.cv5", 106600, "7b4d685e15bf044a98d71c6de3b1c71c7eb88dd658af7b35a24e9d02c8a6cd32"),
    Published("Twilight.vf4", 273675, "27cd24add69ca617eda66d73166e4958380a8bd85d795e28754eacdd560d6916"),
)


def download_tables(base_url: str, progress: Callable[[str], None]) -> None:
    """Install all the tables or none. `progress` gets a line before each file."""
    files = {}
    for number, file in enumerate(FILES, 1):
        progress(f"[{number:2}/{len(FILES)}] {file.name} ({file.size // 1000} kB)")
        data = files[file.name.lower()] = _fetch(base_url, file.name, file.size)
        if hashlib.sha256(data).hexdigest() != file.sha256:
            cause = "arrived incomplete" if len(data) < file.size else "does not match its checksum"
            raise MapError("bad_checksum", f"{file.name} from {base_url} {cause}; {_OTHER_WAY}")
    install(files)


def download_art(base_url: str, progress: Callable[[str], None]) -> list[Notice]:
    """Install the files of art that are not stored already. Those that the server lacks give a warning."""

    def fetch(file: ArtFile) -> bytes | None:
        stored = data_folder() / file.name
        if stored.is_file() and _git_blob_id(data := stored.read_bytes()) == file.git_blob:
            return data
        try:
            data = _fetch(base_url, file.path, limits.GAME_FILE_BYTES)
        except _Absent:
            return None
        if _git_blob_id(data) != file.git_blob:
            raise MapError(
                "bad_checksum", f"{file.path} from {base_url} does not match its checksum; {_OTHER_WAY}"
            )
        return data

    wanted, files = art_files(), {}
    with ThreadPoolExecutor(_CONNECTIONS) as pool:
        for number, (file, data) in enumerate(zip(wanted, pool.map(fetch, wanted), strict=True), 1):
            if data is not None:
                files[file.name] = data
            if number % _FILES_PER_LINE == 1 or number == len(wanted):
                progress(f"[{number:3}/{len(wanted)}] {file.path}")
    if not files:
        raise MapError("download_failed", f"{base_url} has none of the art; {_OTHER_WAY}")
    install(files)
    absent = [file.path for file in wanted if file.name not in files]
    message = f"{base_url} lacks {len(absent)} file(s) of art, such as {', '.join(absent[:3])}"
    return [Notice("art_incomplete", message)] if absent else []


def _git_blob_id(data: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data)).hexdigest()


class _Absent(MapError):
    """The server has no such file."""


def _fetch(base_url: str, path: str, size: int) -> bytes:
    """At most `size` + 1 bytes, so that a longer file fails its checksum."""
    if not base_url.lower().startswith(("https://", "http://")):
        raise MapError("download_failed", f"--base-url must start with https:// or http://, not {base_url!r}")
    url = f"{base_url.rstrip('/')}/{path}"
    try:
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            return bytes(response.read(size + 1))
    except (OSError, HTTPException, ValueError) as error:
        kind = _Absent if isinstance(error, HTTPError) and error.code == 404 else MapError
        raise kind("download_failed", f"cannot fetch {url}: {_cause(error)}; {_OTHER_WAY}") from None


def _cause(error: Exception) -> str:
    """Why a request failed. The server's own text is left out, since it could contain anything."""
    if isinstance(error, HTTPError):
        error.close()
        return f"the server answered {error.code}"
    if isinstance(error, URLError):
        return str(error.reason)
    return "not a valid address or answer" if isinstance(error, HTTPException) else str(error)
