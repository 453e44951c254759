"""Fetching the published tile tables. Nothing calls this unless the user asks."""

import hashlib
from collections.abc import Callable
from http.client import HTTPException
from urllib.error import HTTPError, URLError
from urllib.request import urlopen

from mapkit.errors import MapError
from mapkit.tilesets import published
from mapkit.tilesets.store import install

_TIMEOUT_SECONDS = 30
_OTHER_WAY = "nothing was installed; try again, or use `mapkit tilesets import STARCRAFT_FOLDER`"


def download_tables(
    base_url: str = published.BASE_URL, progress: Callable[[str], None] | None = None
) -> None:
    """Install all the tables or none. `progress` gets a line before each file."""
    if not base_url.lower().startswith(("https://", "http://")):
        raise MapError("download_failed", f"--base-url must start with https:// or http://, not {base_url!r}")
    files = {}
    for number, file in enumerate(published.FILES, 1):
        if progress:
            progress(f"[{number:2}/{len(published.FILES)}] {file.name} ({file.size // 1000} kB)")
        files[file.name.lower()] = _fetch(f"{base_url.rstrip('/')}/{file.name}", file)
    install(files)


def _fetch(url: str, file: published.Published) -> bytes:
    try:
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            data: bytes = response.read(file.size + 1)
    except (OSError, HTTPException, ValueError) as error:
        raise MapError("download_failed", f"cannot fetch {url}: {_cause(error)}; {_OTHER_WAY}") from None
    if hashlib.sha256(data).hexdigest() != file.sha256:
        cause = "arrived incomplete" if len(data) < file.size else "does not match its checksum"
        raise MapError("bad_checksum", f"{url} {cause}; {_OTHER_WAY}")
    return data


def _cause(error: Exception) -> str:
    """Without the server's own words, which could be anything."""
    if isinstance(error, HTTPError):
        error.close()
        return f"the server answered {error.code}"
    if isinstance(error, URLError):
        return str(error.reason)
    return "not a valid address or answer" if isinstance(error, HTTPException) else str(error)
