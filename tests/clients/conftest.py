import pytest

from clients import probes


@pytest.fixture(scope="session")
def running(pytestconfig, tmp_path_factory):
    """Gives the probe for a language, and starts it on first use."""
    has_cache = hasattr(pytestconfig, "cache")
    cache = pytestconfig.cache.mkdir("clients") if has_cache else tmp_path_factory.mktemp("clients")
    started = {}

    def probe(language):
        if language not in started:
            started[language] = probes.start(language, cache)
        return started[language]

    yield probe
    for each in started.values():
        each.close()


@pytest.fixture(params=["cpp", "java"])
def reader(request, running):
    return running(request.param)


@pytest.fixture
def both_readers(running):
    """For tests whose expected answers are slow to work out, so that it is done once for both languages."""
    return probes.Pair(running("cpp"), running("java"))
