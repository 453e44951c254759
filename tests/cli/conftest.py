import pytest

from cli.harness import arena


@pytest.fixture(autouse=True)
def no_installed_tables(monkeypatch, tmp_path):
    monkeypatch.delenv("MAPKIT_TILESETS", raising=False)
    monkeypatch.delenv("MAPKIT_TRACEBACK", raising=False)
    monkeypatch.setenv("MAPKIT_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setattr("mapkit.tilesets.search.install_folders", list)


@pytest.fixture
def small(tmp_path):
    return arena().save(tmp_path / "arena.scx")


@pytest.fixture
def pack(tmp_path):
    folder = tmp_path / "pack"
    folder.mkdir()
    for name in "abc":
        arena(name).save(folder / f"{name}.scx")
    return folder
