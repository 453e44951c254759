"""Share the tests out among processes so that nothing slow is done twice.

All tests of one corpus map form a group, so that the map is analysed once. The other tests are grouped by
file, so that a file's fixtures are built once. pytest-xdist hands out whole groups in the order set here.
"""

import gc
import os

import pytest

# mapkit does no linear algebra, and starting BLAS threads in each test process only takes time.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def corpus_map(item):
    import corpus  # Not at the top, because it imports numpy through mapkit.

    name = item.callspec.params.get("name") if hasattr(item, "callspec") else None
    on_corpus = corpus.needs_corpus.mark in item.iter_markers("skipif")
    return corpus.find(name) if on_corpus and isinstance(name, str) else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    files, maps = {}, {}
    for item in items:
        name = corpus_map(item)
        (maps.setdefault(name, []) if name else files.setdefault(item.path, [])).append(item)
    # A file takes longer than a map, and maps with many tests longer than those with few.
    # Ending with the short groups lets all processes finish together.
    groups = [*files.values(), *sorted(maps.values(), key=len, reverse=True)]
    for number, group in enumerate(groups):
        for item in group:
            item.add_marker(pytest.mark.xdist_group(str(number)))
    items[:] = [item for group in groups for item in group]


def pytest_collection_finish():
    """Collect garbage less often. Modules, tests and the oracle's caches are large, and last all the run."""
    gc.freeze()
    gc.set_threshold(20_000)
