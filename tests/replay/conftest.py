import pytest

from replay.recorder import sample_scenario


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    return tmp_path_factory.mktemp("tables")


@pytest.fixture(scope="module")
def scenario(tables):
    return sample_scenario(tables)
