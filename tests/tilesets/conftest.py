import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from mapkit.tilesets import download, search
from mapkit.tilesets.sources import GameFile
from tilesets.places import MADE_UP


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """Hide whatever tables this computer has, and give the test a data folder of its own."""
    monkeypatch.delenv("MAPKIT_TILESETS", raising=False)
    monkeypatch.setenv("MAPKIT_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setattr(search, "install_folders", lambda: [tmp_path / "installed"])
    return tmp_path / "data" / "tilesets"


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        data = self.server.files.get(self.path.removeprefix("/tables/"))
        if data is None:
            self.send_error(404)
        elif isinstance(data, str):
            self.wfile.write(data.encode())  # In place of a proper answer.
        else:
            self.send_response(200)
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.files = dict(MADE_UP)
        server.url = f"http://127.0.0.1:{server.server_port}/tables/"
        monkeypatch.setattr(download, "HOST", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(download, "COPIES", {"tables": "tables", "art": "tables"})
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def pin_made_up(monkeypatch):
    lists = {"tables": [GameFile(name, hashlib.sha256(data).hexdigest()) for name, data in MADE_UP.items()]}
    monkeypatch.setattr(download, "listed_files", lists.get)
    return lists
