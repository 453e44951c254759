import pytest

from mapkit.tilesets import search


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """Hide whatever tables this computer has, and give the test a data folder of its own."""
    monkeypatch.delenv("MAPKIT_TILESETS", raising=False)
    monkeypatch.setenv("MAPKIT_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setattr(search, "install_folders", lambda: [tmp_path / "installed"])
    return tmp_path / "data" / "tilesets"
