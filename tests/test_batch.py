"""Many maps into a folder: the index, resuming, executors and workers that die."""

import codecs
import gc
import importlib.util
import json
import os
import runpy
import shutil
import threading
import time
import weakref
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import mapkit
from cli.harness import arena, documents, snapshot_of
from mapkit.batch import Job, analyze, folder
from mapkit.processes import local_workers
from mapkit.version import code_digest
from tools import need

PARTS = ["info", "bases"]


@pytest.fixture
def maps(tmp_path):
    return [arena(name).save(tmp_path / f"{name}.scx") for name in "abc"]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def statuses(maps, out, parts=PARTS, **options):
    return [outcome.status for outcome in analyze(maps, out, parts=parts, **options)]


def index(out):
    return json.loads((out / "index.json").read_bytes())


def contents(out):
    return {path.name: path.read_bytes() for path in out.iterdir()}


def test_the_index_finds_a_file_by_either_hash(maps, out):
    for path, outcome in zip(maps, analyze(maps, out, parts=PARTS), strict=True):
        game_map, files = mapkit.load(path), index(out)["files"]
        assert files[game_map.hash] == files[game_map.chk_hash] == f"{game_map.chk_hash}.json"
        assert json.loads(outcome.out_file.read_bytes())["map"]["name"] == game_map.name


def test_runs_add_up_and_deleted_files_leave_the_index(maps, out):
    analyze(maps[:2], out, parts=PARTS)[0].out_file.unlink()
    analyze(maps[2:], out, parts=PARTS)
    assert sorted(entry["name"] for entry in index(out)["maps"]) == ["b", "c"]


def test_a_run_that_ends_during_another_stays_in_the_index(maps, out):
    analyze(maps[:1], out, parts=PARTS, progress=lambda _: analyze(maps[1:], out, parts=PARTS))
    assert sorted(entry["name"] for entry in index(out)["maps"]) == ["a", "b", "c"]


def test_only_what_changed_is_done_again(maps, out, monkeypatch):
    first = analyze(maps, out, parts=PARTS)
    before = contents(out)
    assert statuses(maps, out, PARTS[::-1]) == ["up_to_date"] * 3
    first[1].out_file.write_bytes(first[1].out_file.read_bytes()[:-20])
    (out / "index.json").write_text("[")
    assert statuses(maps, out) == ["up_to_date", "written", "up_to_date"]
    assert contents(out) == before
    assert statuses(maps[:1], out, ["chokes"]) == ["written"]
    monkeypatch.setattr("mapkit.batch.job.code_digest", lambda: "a later fix")
    assert statuses(maps[1:], out) == ["written"] * 2


def test_other_tile_tables_make_a_file_stale(tmp_path, out):
    bare = [arena().save(tmp_path / "bare.chk")]
    tables = arena().tables()
    for name, data in tables.items():
        (tmp_path / name).write_bytes(data)
    assert statuses(bare * 2, out, ["info"], tilesets=tmp_path) == ["written", "duplicate"]
    (tmp_path / "badlands.vf4").write_bytes(bytes(len(tables["badlands.vf4"])))
    assert statuses(bare, out, ["info"], tilesets=tmp_path) == ["written"]


def test_the_first_copy_of_a_scenario_is_analysed_and_all_are_indexed(maps, out, tmp_path):
    copy = tmp_path / "copy.scx"
    copy.write_bytes(arena("a").archive(compression="zlib"))
    first, second = analyze([maps[0], copy], out, parts=PARTS)
    assert (first.status, second.status, second.out_file) == ("written", "duplicate", first.out_file)
    assert json.loads(first.out_file.read_bytes())["map"]["file"] == "a.scx"
    assert index(out)["files"][mapkit.load(copy).hash] == first.out_file.name
    assert statuses([maps[0], copy], out) == ["up_to_date", "duplicate"]


def test_a_slow_map_holds_back_no_file(maps, out, monkeypatch):
    from mapkit.batch.folder import OutFolder

    do, store, last_is_stored = Job.do, OutFolder.store, threading.Event()

    def slow_first(job, game_map):
        assert game_map.name != "a" or last_is_stored.wait(60)
        return do(job, game_map)

    def note(self, header, text):
        store(self, header, text)
        if header.name == "c":
            last_is_stored.set()

    monkeypatch.setattr(Job, "do", slow_first)
    monkeypatch.setattr(OutFolder, "store", note)
    with ThreadPoolExecutor(2) as executor:
        outcomes = analyze(maps, out, parts=PARTS, executor=executor, jobs=2)
    assert [(outcome.path, outcome.status) for outcome in outcomes] == [
        (str(path), "written") for path in maps
    ]


def test_ctrl_c_keeps_what_is_finished(maps, out):
    def interrupt(outcome):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        analyze(maps, out, parts=PARTS, progress=interrupt)
    assert [entry["name"] for entry in index(out)["maps"]] == ["a"]
    assert statuses(maps, out) == ["up_to_date", "written", "written"]


class KilledWorker(Exception):
    """Like Dask's, which is none of the standard library's exceptions."""


@pytest.mark.parametrize("cause", [BrokenExecutor, KilledWorker])
def test_a_broken_executor_fails_only_the_maps_it_had(maps, out, cause):
    class Breaks(Executor):
        def submit(self, function, game_map):
            future = Future()
            if game_map.name == "a":
                future.set_exception(cause())
            else:
                future.set_result(function(game_map))
            return future

    outcomes = analyze([*maps, maps[0]], out, parts=PARTS, executor=Breaks())
    assert [outcome.error and outcome.error.code for outcome in outcomes] == [
        "worker_died",
        None,
        None,
        "worker_died",
    ]
    assert statuses(maps, out) == ["written", "up_to_date", "up_to_date"]


def test_a_killed_worker_is_replaced_and_its_map_is_tried_once_more(maps, out):
    attempts = []
    with local_workers(2) as submit:

        class Unlucky(Executor):
            def submit(self, function, game_map):
                attempts.append(game_map.name)
                dies = game_map.name == "a" or (game_map.name == "b" and attempts.count("b") == 1)
                return submit(os._exit, 1) if dies else submit(function, game_map)

        assert statuses(maps, out, executor=Unlucky()) == ["failed", "written", "written"]
    assert sorted(attempts) == list("aabbc")


def test_few_maps_are_in_memory_at_once(tmp_path, out, monkeypatch):
    alive, counts, load = weakref.WeakSet(), [], mapkit.load

    def watched(path, tilesets):
        gc.collect()
        counts.append(len(alive))
        alive.add(game_map := load(path))
        return game_map

    monkeypatch.setattr("mapkit.load", watched)
    paths = (arena(str(number)).save(tmp_path / f"{number}.scx") for number in range(10))
    with ThreadPoolExecutor(1) as executor:
        assert statuses(paths, out, executor=executor, jobs=1) == ["written"] * 10
    assert max(counts) <= 3


def test_wrong_arguments(maps, out):
    with pytest.raises(mapkit.MapError, match="did you mean walls"):
        analyze(maps, out, parts=["wall"])
    with pytest.raises(mapkit.MapError, match="list of paths"):
        analyze(maps[0], out)
    with pytest.raises(mapkit.MapError, match="jobs must be 1 or more"):
        analyze(maps, out, jobs=-1)


def test_a_change_to_the_code_changes_its_digest(tmp_path):
    copy = shutil.copytree(Path(mapkit.__file__).parent, tmp_path / "mapkit")

    def digest():
        return runpy.run_path(str(copy / "version.py"))["code_digest"]()

    assert digest() == code_digest()
    with (copy / "planning" / "walls" / "planner.py").open("a") as file:
        file.write("# a fix\n")
    assert digest() != code_digest()


def test_on_a_local_dask_cluster(maps, out, tmp_path):
    need(importlib.util.find_spec("distributed"), "Dask")
    from distributed import LocalCluster

    local = {"n_workers": 1, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(**local) as cluster:
        with cluster.get_client() as client:
            assert statuses(maps, out, executor=client.get_executor()) == ["written"] * 3
        line = ["analyze", *maps, "--include", ",".join(PARTS), "--scheduler", cluster.scheduler_address]
        before = cluster.scheduler.n_tasks
        documents(*line, "--out-dir", tmp_path / "command")
        assert cluster.scheduler.n_tasks == before + 3
    analyze(maps, tmp_path / "here", parts=PARTS)
    assert contents(out) == contents(tmp_path / "command") == contents(tmp_path / "here")


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:200],
        lambda text: "",
        lambda text: "\0" * 50,
        lambda text: "{}",
        lambda text: text.replace('"maps"', '"mops"'),
        lambda text: text.replace('"name": "a"', '"name": ["a"]'),
        None,
    ],
)
def test_a_damaged_index_is_rebuilt_from_the_files(maps, out, damage):
    analyze(maps, out, parts=["info"])
    path, before = out / "index.json", contents(out)
    if damage:
        path.write_text(damage(path.read_text()))
    else:
        path.unlink()
    analyze(maps[2:], out, parts=["info"])
    assert contents(out) == before


@pytest.mark.parametrize(
    "text", ['{"name": "my site"}', "[1]", "// mine\n{}", '{"format": 2, "mapkit": "9"}']
)
def test_another_programs_index_is_left_alone(maps, out, text):
    out.mkdir()
    (out / "index.json").write_text(text)
    with pytest.raises(mapkit.MapError, match="choose another folder"):
        analyze(maps, out, parts=PARTS)
    assert contents(out) == {"index.json": text.encode()}


def test_runs_that_end_together_keep_each_others_entries(maps, out, tmp_path, monkeypatch):
    """Copies of one scenario, since only the index knows the hashes of all but one of those."""
    copies = [tmp_path / f"{number}.scx" for number in range(4)]
    for number, path in enumerate(copies):
        path.write_bytes(maps[0].read_bytes() + bytes(number))
    make_index, together = folder._make_index, threading.Barrier(len(copies))

    def slowly(*arguments):
        time.sleep(0.05)
        return make_index(*arguments)

    def run(path):
        analyze([path], out, parts=["info"], progress=lambda _: together.wait(60))

    monkeypatch.setattr(folder, "_make_index", slowly)
    with ThreadPoolExecutor(len(copies)) as executor:
        list(executor.map(run, copies))
    assert [mapkit.load(path).hash in index(out)["files"] for path in copies] == [True] * 4


def test_an_index_that_a_reader_holds_open_is_written_later(maps, out, monkeypatch):
    refusals, replace = [PermissionError(13, "in use")] * 2, Path.replace

    def as_on_windows(draft, target):
        if target.name == "index.json" and refusals:
            raise refusals.pop()
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    analyze(maps, out, parts=["info"])
    assert not refusals and len(index(out)["maps"]) == 3


@pytest.mark.parametrize("order", [1, -1])
def test_a_map_file_takes_its_keys_from_its_snapshot(maps, out, tmp_path, order):
    game_map, snapshot = mapkit.load(maps[0]), tmp_path / "a.snapshot.json"
    snapshot.write_text(json.dumps(snapshot_of(game_map)))
    for path in [maps[0], snapshot][::order]:
        [outcome] = analyze([path], out, parts=PARTS)
        assert outcome.status == "written" and game_map.fingerprint in index(out)["files"]
    for _ in ("as written", "as rebuilt"):
        files = index(out)["files"]
        assert files[game_map.fingerprint] == files[game_map.hash] == f"{game_map.chk_hash}.json"
        assert sorted(entry["snapshot"] for entry in index(out)["maps"]) == [False, True]
        (out / "index.json").unlink()
        analyze([], out)


def test_named_walls_from_python(maps, out):
    walls = {"ramp": {"race": "terran", "avoid": iter([(1, 1)])}}
    first, second = analyze(maps[:2], out, parts=["info"], walls=walls)
    one, other = (json.loads(outcome.out_file.read_bytes())["walls"] for outcome in (first, second))
    assert one == other and [wall["name"] for wall in one] == ["ramp", "ramp"]
    with pytest.raises(mapkit.MapError, match="did you mean defenses"):
        analyze(maps, out, walls={"ramp": {"race": "terran", "defences": 1}})


def stored(outcome):
    return json.loads(outcome.out_file.read_bytes())


def test_a_rerun_keeps_parts_and_names_even_when_it_plans_afresh(maps, out, monkeypatch):
    start, barracks = mapkit.load(maps[0]).starts[0], mapkit.Building("barracks", (14, 26))
    options = {"race": "T", "start": start, "keep": barracks, "avoid": [mapkit.Pixel(700, 650)]}
    options |= {"buildings": {mapkit.unit_type("barracks"): 1, "depot": np.int64(2)}}
    [first] = analyze(maps[:1], out, parts=["terrain"], walls={"ramp": options})
    before = stored(first)
    assert before["walls"][0]["buildings"] and statuses(maps[:1], out, ["terrain"]) == ["up_to_date"]
    monkeypatch.setattr("mapkit.batch.job.code_digest", lambda: "a later fix")
    [again] = analyze(maps[:1], out, parts=["info"], walls={"other": {"race": "T", "start": start}})
    assert (again.status, stored(again)["parts"]) == ("written", ["info", "terrain", "walls"])
    assert [wall["name"] for wall in stored(again)["walls"]] == ["ramp", "other"]
    assert stored(again)["walls"][:1] == before["walls"]
    [added] = analyze(maps[1:2], out, parts=["walls"])
    assert stored(added)["walls"] == stored(again)["walls"]
    [afresh] = analyze(maps[:1], out, parts=["info"], afresh=True)
    assert stored(afresh)["parts"] == ["info"] and statuses(maps[1:2], out, ["walls"]) == ["up_to_date"]
    analyze(maps[1:2], out, parts=["info"], afresh=True)
    assert index(out)["named"] == {}


def test_a_file_keeps_its_default_walls_when_another_map_is_given_named_ones(maps, out):
    [first] = analyze(maps[:1], out, parts=["walls"])
    before = first.out_file.read_bytes()
    analyze(maps[1:2], out, parts=["walls"], walls={"ramp": {"race": "terran", "start": 9}})
    assert statuses(maps[:2], out, ["walls"]) == ["up_to_date"] * 2
    first.out_file.write_bytes(before[:100])
    assert statuses(maps[:1], out, ["walls"]) == ["written"] and first.out_file.read_bytes() == before


def test_a_new_map_gets_the_named_layouts_and_a_name_that_a_map_skips_stays_asked_for(maps, out):
    layouts = {"small": {"race": "terran", "buildings": ["depot"], "wall": False}}
    analyze(maps[:1], out, parts=["info"], layouts=layouts, walls={"far": {"race": "terran", "base": 99}})
    [added] = analyze(maps[1:2], out, parts=["info"])
    assert {layout["name"] for layout in stored(added)["layouts"]} == {"small"}
    assert statuses(maps[:2], out, ["info"]) == ["up_to_date"] * 2


def test_a_wrong_named_layout_is_refused_before_any_map_is_read(maps, out):
    with pytest.raises(mapkit.MapError, match=r"layouts\.a: .*elf"):
        analyze(maps, out, layouts={"a": {"race": "terran", "vs": "elf"}})
    assert not out.exists()


def test_names_whose_requests_are_lost_are_not_dropped(maps, out):
    walls = {"ramp": {"race": "terran", "start": 9}}
    [first] = analyze(maps[:1], out, parts=["info"], walls=walls)
    before = first.out_file.read_bytes()
    (out / "index.json").unlink()
    [refused] = analyze(maps[:1], out, parts=["info"])
    assert refused.error.code == "would_drop" and "walls.ramp" in refused.error.message
    assert first.out_file.read_bytes() == before
    assert statuses(maps[:1], out, ["info"], walls=walls) == ["up_to_date"]


def test_a_damaged_file_is_made_again_with_all_that_it_had(maps, out):
    [first] = analyze(maps[:1], out, parts=PARTS, walls={"ramp": {"race": "terran", "start": 9}})
    sound = first.out_file.read_bytes()
    changes = [(b"[8,18]", b"[8,19]"), (b'"ramp"', b'"romp"'), (b'"bases",', b""), (b'"crc32"', b'"crc33"')]
    for damaged in [sound[:100], b"", *(sound.replace(*change, 1) for change in changes)]:
        first.out_file.write_bytes(damaged)
        assert statuses(maps[:1], out, ["info"]) == ["written"]
        assert first.out_file.read_bytes() == sound
    first.out_file.write_bytes(codecs.BOM_UTF8 + sound.replace(b"\n", b"\r\n"))
    assert statuses(maps[:1], out, ["info"]) == ["up_to_date"]


def test_a_map_too_intricate_for_the_runtime_tables_gets_the_rest(maps, out, monkeypatch):
    def refuse(*_):
        raise mapkit.MapError("too_complex", "too many pieces")

    monkeypatch.setattr("mapkit.report.runtime.report", refuse)
    job = Job(("info", "runtime"))
    found = json.loads(job.do(mapkit.load(maps[0])).text)
    assert found["parts"] == ["info"] and [each["code"] for each in found["warnings"]] == ["too_complex"]
