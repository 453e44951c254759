"""The server of `mapkit view`, without a browser."""

import io
import json
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from threading import Event
from urllib.parse import urlsplit

import pytest
from PIL import Image

from cli.harness import CINDER, arena, document, mapkit
from formats.crafted import refused
from mapkit.formats import JSON_BYTES
from mapkit.view import OpenMaps, Searches, make_app
from mapkit.view.searches import MOST_WAITING
from mapkit.view.server import bound
from replay.recorder import sample_scenario
from view.running import PATIENCE_SECONDS, serving, start

DEPOT, BARRACKS = {"type": "depot", "tile": [19, 27]}, {"type": "barracks", "tile": [21, 29]}


def plan(*buildings, **more):
    return json.dumps({"walls": [{"start_tile": [8, 9], "buildings": buildings, **more}]})


@pytest.fixture(scope="module")
def maps(tmp_path_factory):
    broken = tmp_path_factory.mktemp("maps") / "broken.scx"
    broken.write_bytes(b"not a map")
    return OpenMaps([str(CINDER), str(broken)], None)


@pytest.fixture(scope="module")
def searches():
    with closing(Searches()) as started:
        yield started


@pytest.fixture(scope="module")
def client(maps, searches):
    return make_app(maps, searches).test_client()


def error_of(response):
    return response.status_code, response.json["error"]["code"]


def verdict(client, *buildings):
    return client.post("/api/maps/0/check", data=plan(*buildings)).json["wall"]


@pytest.mark.parametrize("buildings", [(DEPOT, BARRACKS), (BARRACKS,), (DEPOT, DEPOT)])
def test_the_verdict_is_what_check_prints(client, buildings):
    assert [verdict(client, *buildings)] == document("check", CINDER, "-", stdin=plan(*buildings))["walls"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test"},
        {"Host": "localhost.example.test"},
        {"Host": "example.test", "Origin": "http://example.test"},
        {"Origin": "http://example.test"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_strangers_are_refused(client, headers):
    assert error_of(client.get("/api/maps/0", headers=headers)) == (403, "forbidden")
    assert error_of(client.post("/api/maps/0/check", data=plan(), headers=headers)) == (403, "forbidden")


def test_the_page_may_ask_and_may_load_nothing_from_elsewhere(client):
    own = {"Host": "127.0.0.1:9", "Origin": "http://127.0.0.1:9", "Sec-Fetch-Site": "same-origin"}
    assert client.post("/api/maps/0/check", data=plan(), headers=own).status_code == 200
    with client.get("/", headers={"Sec-Fetch-Site": "cross-site"}) as page:
        assert page.status_code == 200
        assert "default-src 'self'" in page.headers["Content-Security-Policy"]


def test_only_the_given_maps_are_served(client):
    assert client.get("/api/catalog").json["files"] == ["cinder_pass.scm", "broken.scx"]
    assert error_of(client.get("/api/maps/1")) == (422, "not_a_map")
    assert error_of(client.get("/api/maps/2")) == (404, "unknown_map")
    assert error_of(client.get("/api/maps/twin_mesas.scx")) == (404, "not_found")
    assert error_of(client.get("/static/../routes.py")) == (404, "not_found")


def test_bad_requests_get_a_reason(client):
    check = partial(client.post, "/api/maps/0/check")
    other_map = json.dumps(json.loads(plan()) | {"map": {"chk_hash": "0" * 40}})
    assert error_of(check(data=bytes(JSON_BYTES + 1)))[0] == 413
    assert error_of(check(data=plan(*[DEPOT] * 201))) == (422, "too_large")
    assert error_of(check(data='{"walls": []}')) == (422, "bad_entry")
    assert error_of(check(data=other_map)) == (422, "other_map")
    assert error_of(client.post("/api/maps/0/walls", data=plan(vs="elf"))) == (422, "bad_entry")
    assert error_of(client.get("/api/maps/0/terrain/6/0")) == (422, "off_map")
    assert error_of(client.post("/api/maps/0/moment/0/10", data=plan())) == (422, "not_a_replay")


def test_terrain_comes_whole_and_in_patches(client):
    for path in ("terrain", "terrain/5/5"):
        assert Image.open(io.BytesIO(client.get(f"/api/maps/0/{path}").data)).size == (1024, 1024)


def covers(boxes, x, y):
    return any(left <= x <= right and top <= y <= bottom for left, top, right, bottom in boxes)


def test_the_pylons_field_is_where_check_finds_power(client):
    field = client.get("/api/catalog").json["power"]["Protoss_Pylon"]
    pylon, seen = {"type": "pylon", "tile": [12, 18]}, set()
    for x, y in [(19, 18), (20, 18), (4, 18), (3, 18), (12, 22), (12, 23), (17, 21), (18, 21)]:
        faults = verdict(client, pylon, {"type": "forge", "tile": [x, y]})["faults"]
        if [fault["code"] for fault in faults] in ([], ["no_power"]):
            drawn = covers(field, 32 * (x - 12) + 48, 32 * (y - 18) + 32)
            assert drawn == (not faults), (x, y)
            seen.add(drawn)
    assert seen == {True, False}


def test_the_creep_and_the_enemys_side(client):
    enemy = client.post("/api/maps/0/enemy", data=plan(DEPOT, BARRACKS)).json["boxes"]
    assert covers(enemy, 86 * 32, 15 * 32) and not covers(enemy, 10 * 32, 15 * 32)
    zerg, terran = (
        client.post("/api/maps/0/creep", data=plan(race=race)).json for race in ("zerg", "terran")
    )
    assert covers(zerg["boxes"], 10 * 32, 15 * 32) and not terran["boxes"]


def test_cleared_maps_are_judged_as_by_check_cleared(searches):
    with make_app(OpenMaps([str(CINDER)], None, cleared=True), searches).test_client() as client:
        [expected] = document("check", CINDER, "-", "--cleared", stdin=plan(DEPOT, BARRACKS))["walls"]
        assert expected["status"] == "open"
        assert verdict(client, DEPOT, BARRACKS) == expected
        assert client.post("/api/maps/0/open", data=plan(DEPOT, BARRACKS)).json["walls"] == [expected]


def test_a_file_opens_as_check_reads_it(client):
    [wall] = client.post("/api/maps/0/open", data=plan(DEPOT, BARRACKS).encode("utf-16")).json["walls"]
    assert (wall["race"], wall["at"], wall["status"]) == ("terran", "main", "sealed")
    assert client.post("/api/maps/0/open", data="{").status_code == 422


def test_completing_keeps_what_is_placed(client):
    spare = {"type": "depot", "tile": [12, 18]}
    wall = client.post("/api/maps/0/walls", data=plan(spare, DEPOT, race="terran")).json["wall"]
    assert wall["status"] == "sealed"
    assert [building["tile"] for building in wall["buildings"][:2]] == [[12, 18], [19, 27]]


def test_completing_keeps_a_depot_and_the_order_and_names_what_it_does_not_use(client):
    natural = client.get("/api/maps/0").json["bases"][2]["tile"]
    placed = [BARRACKS, {"type": "cc", "tile": natural}, {"type": "depot", "tile": [12, 18]}]
    found = client.post("/api/maps/0/walls", data=plan(*placed, race="terran", at="front", vs="zerg")).json
    assert found["wall"]["status"] in ("sealed", "plugged")
    assert [b["tile"] for b in found["wall"]["buildings"][:3]] == [b["tile"] for b in placed]
    assert found["unused"] == [0, 2]


def test_completing_plugs_a_wall_that_shuts_its_owner_in(client):
    placed = [{"type": "pylon", "tile": [19, 27]}, {"type": "gateway", "tile": [21, 29]}]
    wall = client.post("/api/maps/0/walls", data=plan(*placed, race="protoss", at="main")).json["wall"]
    assert (wall["status"], wall["walled_in"]) == ("plugged", True)
    assert [building["tile"] for building in wall["buildings"]] == [[19, 27], [21, 29]]


class Job:
    """Runs `code` in the search's process, which cannot import a function from this file."""

    def __init__(self, code):
        self.code = code

    def __reduce__(self):
        return eval, (f"lambda game_map: {self.code}",)


FOREVER = Job("__import__('time').sleep(600)")
NAME = Job("game_map.name")


def test_searches_are_bounded_cancellable_and_do_not_hold_up_checks(maps, client, searches):
    cancel, waiting = Event(), set()

    def search(number):
        with refused("cancelled"):
            searches.run(maps.edition(0), FOREVER, lambda: waiting.add(number) or cancel.is_set())

    with ThreadPoolExecutor(MOST_WAITING) as pool:
        runs = [pool.submit(search, number) for number in range(MOST_WAITING)]
        try:
            while len(waiting) < MOST_WAITING and not any(run.done() for run in runs):
                time.sleep(0.01)
            assert error_of(client.get("/api/maps/0/features")) == (429, "busy")
            assert verdict(client, DEPOT, BARRACKS)["status"] == "sealed"
        finally:
            cancel.set()
        for run in runs:
            run.result()
    assert searches.run(maps.edition(0), NAME, lambda: False) == "Cinder Pass"


def test_a_search_that_fails_dies_or_overruns_costs_only_itself(maps, searches):
    with refused("internal", "ZeroDivisionError"):
        searches.run(maps.edition(0), Job("1 / 0"), lambda: False)
    with refused("worker_died"):
        searches.run(maps.edition(0), Job("__import__('os')._exit(1)"), lambda: False)
    assert searches.run(maps.edition(0), NAME, lambda: False) == "Cinder Pass"
    with closing(Searches(most_seconds=0.1)) as impatient, refused("too_slow"):
        impatient.run(maps.edition(0), FOREVER, lambda: False)


def test_a_file_that_changes_is_read_again_and_an_old_page_is_told(searches, tmp_path):
    maps = OpenMaps([str(arena("Old").save(tmp_path / "arena.scx"))], None)
    client, old = make_app(maps, searches).test_client(), maps.edition(0)
    stamp = client.get("/api/maps/0").json["stamp"]
    assert client.get(f"/api/maps/0/unchanged?stamp={stamp}").status_code == 200
    arena("A newer one").save(tmp_path / "arena.scx")
    assert error_of(client.get(f"/api/maps/0/terrain?stamp={stamp}")) == (409, "map_changed")
    assert client.get("/api/maps/0").json["map"]["name"] == "A newer one"
    with refused("map_changed"):
        searches.run(old, NAME, lambda: False)
    assert searches.run(maps.edition(0), NAME, lambda: False) == "A newer one"


def test_tile_tables_are_found_once_they_are_there(searches, tmp_path, monkeypatch):
    (tables := tmp_path / "tables").mkdir()
    (tmp_path / "bare.chk").write_bytes(sample_scenario(tables))
    monkeypatch.delenv("MAPKIT_TILESETS", raising=False)
    monkeypatch.setenv("MAPKIT_DATA_DIR", str(tmp_path / "data"))
    client = make_app(OpenMaps([str(tmp_path / "bare.chk")], None), searches).test_client()
    assert error_of(client.get("/api/maps/0")) == (422, "no_tile_tables")
    mapkit("tilesets", "import", tables)
    assert client.get("/api/maps/0").status_code == 200


def test_where_the_system_can_bind_exclusively_the_address_is_not_reused(monkeypatch):
    # Linux has no such option, so another stands in for it.
    monkeypatch.setattr(socket, "SO_EXCLUSIVEADDRUSE", socket.SO_KEEPALIVE, raising=False)
    with bound(0) as listener:
        assert listener.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
        assert not listener.getsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR)


def test_the_real_server_is_on_loopback_and_refuses_a_huge_body_unread():
    with serving(CINDER) as address:
        url = urlsplit(address)
        assert url.hostname == "127.0.0.1"
        with closing(HTTPConnection(url.hostname, url.port, timeout=PATIENCE_SECONDS)) as connection:
            connection.request("POST", "/api/maps/0/check", headers={"Content-Length": str(10 * JSON_BYTES)})
            assert connection.getresponse().status == 413


def test_the_server_stops_cleanly_in_the_middle_of_a_search():
    with serving(CINDER) as address:
        url = urlsplit(address)
        searching, checking = (
            HTTPConnection(url.hostname, url.port, timeout=PATIENCE_SECONDS) for _ in range(2)
        )
        searching.request("POST", "/api/maps/0/layout", plan(race="terran"))
        with closing(checking):
            checking.request("POST", "/api/maps/0/check", plan(DEPOT))
            assert checking.getresponse().status == 200
    searching.close()


def test_a_port_in_use_is_one_line():
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        start(CINDER, "--port", taken.getsockname()[1]) as server,
    ):
        printed, complaint = server.communicate(timeout=PATIENCE_SECONDS)
    assert (server.returncode, printed) == (1, "")
    assert complaint.count("\n") == 1 and "--port" in complaint


def test_what_cannot_be_shown_starts_no_server(tmp_path):
    assert "no such file" in mapkit("view", tmp_path / "gone.scx", exit_code=1).stderr
    assert "the folder has no" in mapkit("view", tmp_path, exit_code=1).stderr
    assert "standard input" in mapkit("view", "-", exit_code=2).stderr


def test_no_other_command_imports_the_web_framework():
    code = "import sys, mapkit.cli as m; m.cli(['--help'], standalone_mode=False); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "mapkit.cli.view" in modules
    assert not {"flask", "waitress", "mapkit.view"} & set(modules)
