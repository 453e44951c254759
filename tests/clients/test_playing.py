"""The readers as a game goes on: buildings that come and go, and the wall builder in a crude simulation."""

import itertools
import json
import math
from pathlib import Path

import pytest

import mapkit
from clients import answers
from clients.expected import RACES, entry_with
from mapkit import Pixel, Tile, unit_type
from mapkit.game import Building
from mapkit.ground import placement_fault

CINDER = Path(__file__).parents[2] / "sample_maps/cinder_pass.scm"
BUILDING, CLOSED, OPEN = range(3)


@pytest.fixture(scope="module")
def cinder():
    return mapkit.load(CINDER)


@pytest.fixture(scope="module")
def document(tmp_path_factory):
    walls = {race: {"race": race} for race in RACES}
    (outcome,) = mapkit.analyze([CINDER], tmp_path_factory.mktemp("data"), walls=walls)
    return json.loads(outcome.out_file.read_bytes())


@pytest.fixture
def playing(both_readers, document, cinder, tmp_path):
    assert both_readers.play(answers.store(tmp_path, document), answers.snapshot_of(cinder), tmp_path) is None
    return both_readers


def seen(buildings, flags=""):
    return [[1000 + index, one.type.id, one.px, flags] for index, one in enumerate(buildings)]


def next_site(reader, name, base=0, reserve=False):
    kind = unit_type(name)
    tile = reader.ask("site", RACES.index(kind.race), kind.id, base, reserve)
    return tile and Building(kind, Tile(*tile))


@pytest.mark.parametrize("is_main", [True, False])
def test_protoss_sites_are_offered_once_powered_and_until_used(playing, cinder, is_main):
    base = cinder.starts[0].base if is_main else cinder.starts[0].natural
    built = [next_site(playing, "pylon", base)]
    for flags in ("u", "e"):
        answers.frame(playing, seen(built, flags))
        assert next_site(playing, "gateway", base) is next_site(playing, "cannon", base) is None
    for name in ("pylon", "gateway", "forge", "cannon"):
        answers.frame(playing, seen(built))
        while building := next_site(playing, name, base):
            assert placement_fault(cinder.analysis.opening_ground.adding(built), building) is None
            answers.frame(playing, seen(built := [*built, building]))
    assert {"pylon", "gateway", "photon_cannon"} <= {building.type.short_name for building in built}
    assert next_site(playing, "assimilator", base).tile == cinder.bases[base].geysers[0].tile


def test_a_site_is_free_again_when_its_building_lifts_or_is_lost_or_it_is_released(playing):
    best = next_site(playing, "barracks")
    for flags, is_free in (("u", False), ("l", True), ("e", False)):
        answers.frame(playing, seen([best], flags))
        assert (next_site(playing, "barracks") == best) == is_free != playing.ask("used", *best.tile)
    answers.frame(playing, [], 100)
    assert next_site(playing, "barracks") != best
    for number in (200, 220):
        answers.frame(playing, [], number, visible=[best.px.tile])
    assert next_site(playing, "barracks", reserve=True) == best != next_site(playing, "barracks")
    playing.ask("release", best.type.id, best.tile)
    assert next_site(playing, "barracks") == best


def test_zerg_sites_wait_for_the_games_creep(playing, document):
    answers.frame(playing)
    assert next_site(playing, "spawning_pool") is None and next_site(playing, "hatchery")
    x, y = entry_with(document["spots"]["starts"][0]["slots"], "race", "zerg")["medium"][1]["tile"]
    answers.frame(playing, creep=[(x + cell % 3, y + cell // 3) for cell in range(6)])
    assert next_site(playing, "spawning_pool").tile == (x, y)


def test_routes_go_round_the_buildings_that_stand(playing, cinder):
    wall = cinder.walls("terran")[0]
    ends = [cinder.bases[start.base].px for start in cinder.starts]
    open_way = playing.ask("walk", *ends, 37, 1)
    answers.frame(playing, seen(wall.buildings, "e"))
    assert wall.status == "sealed" and playing.ask("walk", *ends, 37, 1) == [None, None, []]
    assert playing.ask("walk", *ends, 37, 0) == open_way
    assert answers.check_walks(playing, cinder, 4, cinder.analysis.opening_ground.adding(wall.buildings)) == 1
    units = seen(wall.buildings, "e")
    units[wall.gate][3] = "el"
    answers.frame(playing, units)
    assert playing.ask("walk", *ends, 37, 1)[0] is not None


class Game:
    """Units walk straight through everything, buildings take 40 frames, and an SCV ends up outside."""

    def __init__(self, reader, document, race):
        self.reader, self.frame, self.units, self.queues, self.log = reader, 0, {}, {}, []
        self.ids = itertools.count(1001)
        self.wall = entry_with(document["walls"], "name", race)
        self.home = unit_type("nexus").center_at(Tile(*self.wall["start_tile"]))
        names = {"terran": "command_center scv", "protoss": "nexus probe", "zerg": "hatchery drone"}[race]
        self.depot, self.worker = map(unit_type, names.split())
        self.add(self.depot.id, self.home)
        self.scout = self.add(self.worker.id, flags="n")
        reader.ask("build", document["walls"].index(self.wall))

    def add(self, type_id, px=None, flags=""):
        id = next(self.ids)
        self.units[id] = [type_id, px or (self.home.x, self.home.y + 80), flags, self.frame]
        return id

    def play_until(self, is_done):
        for _ in range(500):
            self.frame += 8
            states = [
                [id, kind, px, flags + "i" * (not self.queues.get(id))]
                for id, (kind, px, flags, _) in self.units.items()
            ]
            creep = [
                (x + cell % 4, y + cell // 4)
                for x, y in (b["tile"] for b in self.wall["buildings"])
                for cell in range(12)
            ]
            orders, self.state, needs, self.used = answers.frame(
                self.reader, states, self.frame, 999, 999, creep * (self.worker.race == "zerg")
            )
            for order in orders:
                self.obey(*order.replace(",", " ").split())
            for type_id in needs:
                self.add(type_id, (self.home.x, self.home.y - 96) if unit_type(type_id).is_building else None)
            self.advance()
            if is_done():
                return
        pytest.fail(f"no end after {self.log[-5:]}")

    def obey(self, id, verb, *numbers):
        id, numbers = int(id), list(map(int, numbers))
        unit = self.units[id]
        self.log.append((id, verb, *numbers))
        if verb in ("move", "queue"):
            self.queues[id] = (self.queues[id] if verb == "queue" else []) + [numbers]
            assert len(self.queues[id]) <= 8
        unit[2] = unit[2].strip("hl") + {"hold": "h", "lift": "l"}.get(verb, "")
        if verb == "build":
            self.add(numbers[0], unit_type(numbers[0]).center_at(Tile(*numbers[1:])), "u")
            if self.worker.race == "zerg":
                del self.units[id]
        if verb in ("build", "rightClick") and self.worker.race == "terran":
            unit[1:3], self.queues[id] = (self.wall["way_out_px"][-1], "c"), []

    def advance(self):
        is_built_on = self.worker.race != "terran" or any("c" in unit[2] for unit in self.units.values())
        for id, unit in self.units.items():
            if "u" in unit[2] and is_built_on and self.frame > unit[3] + 40:
                for other in self.units.values():
                    other[2] = other[2].replace("c", "")
                unit[2] = ""
            if queue := self.queues.get(id):
                share = min(40 / max(math.dist(unit[1], queue[0]), 1), 1)
                unit[1] = [round(a + (b - a) * share) for a, b in zip(unit[1], queue[0], strict=True)]
                del queue[: share == 1]

    def is_inside(self, id):
        x, y = Pixel(*self.units[id][1]).tile
        return any(y == row and 0 <= x - left < length for left, row, length in self.wall["inside_tiles"])

    def id_of(self, part):
        return next(
            id for id, unit in self.units.items() if (unit[0], list(unit[1])) == (part["type_id"], part["px"])
        )

    def close(self):
        self.play_until(lambda: self.state == CLOSED)
        assert all(self.units[self.id_of(building)][2] == "" for building in self.wall["buildings"])
        assert all(self.units[self.id_of(plug)][2] == "h" for plug in self.wall["plugs"])
        assert sorted(self.used) == sorted(map(self.id_of, self.wall["plugs"]))


@pytest.mark.parametrize("race", RACES)
def test_the_wall_is_built_closed_opened_and_repaired(playing, document, race):
    game = Game(playing, document, race)
    game.close()
    built = [order[2:] for order in game.log if order[1] == "build"]
    assert built == [(building["type_id"], *building["tile"]) for building in game.wall["buildings"]]
    assert all(game.is_inside(id) for id, unit in game.units.items() if unit[0] == game.worker.id)
    assert game.scout not in {order[0] for order in game.log}

    for question, ends_inside in (("let_out", False), ("let_in", True)):
        assert playing.ask(question, game.scout)
        game.play_until(lambda: game.state == OPEN)
        game.close()
        assert game.is_inside(game.scout) == ends_inside
    walked = [list(order[2:]) for order in game.log if order[0] == game.scout]
    assert all(point in walked for point in game.wall["way_out_px"])
    assert ("lift" in {order[1] for order in game.log}) == (race == "terran")

    for part in game.wall["buildings"][-1:] + game.wall["plugs"][:1]:
        del game.units[game.id_of(part)]
    game.play_until(lambda: game.state == BUILDING)
    game.close()


def test_another_scv_finishes_what_a_dead_one_began(playing, document):
    game = Game(playing, document, "terran")
    game.play_until(lambda: game.log and game.log[-1][1] == "build")
    del game.units[game.log[-1][0]]
    game.close()
    assert [order[2] for order in game.log if order[1] == "rightClick"] == [
        game.id_of(game.wall["buildings"][0])
    ]


def test_a_step_waits_for_what_it_requires(both_readers, document, cinder, tmp_path):
    factory = {"type_id": 113, "tile": [14, 14], "px": [512, 496], "role": "wall"}
    stage = {"building": 0, "lift_first": False, "builder_px": [512, 560]}
    wall = entry_with(document["walls"], "name", "terran") | {
        "buildings": [factory],
        "gate": None,
        "stages": [stage],
    }
    answers.store(tmp_path, document | {"walls": [wall]})
    assert both_readers.play(tmp_path, answers.snapshot_of(cinder), tmp_path) is None
    both_readers.ask("build", 0)
    scv, barracks, refinery = (
        [1001, 7, [512, 560], "i"],
        [1002, 111, [200, 600], ""],
        [1003, 110, [300, 100], ""],
    )
    for units, minerals, gas, orders, needs in (
        ([scv], 200, 0, [], [110, 111]),
        ([scv, [*barracks[:3], "u"], refinery], 200, 100, [], []),
        ([scv, barracks, refinery], 200, 99, [], []),
        ([scv, barracks, refinery], 199, 100, [], []),
        ([scv, barracks, refinery], 200, 100, ["1001 build 113 14,14"], []),
    ):
        assert answers.frame(both_readers, units, 0, minerals, gas)[:3] == [orders, BUILDING, needs]


def test_a_plug_is_not_sent_to_a_pixel_that_touches_a_building(both_readers, document, cinder, tmp_path):
    pylon = {"type_id": 156, "tile": [14, 14], "px": [480, 480], "role": "wall"}
    plug = {"type_id": 65, "px": [480 + 16 + 12, 480], "slack_px": 2}
    parts = {"buildings": [pylon], "plugs": [plug], "stages": []}
    answers.store(tmp_path, document | {"walls": [entry_with(document["walls"], "name", "protoss") | parts]})
    assert both_readers.play(tmp_path, answers.snapshot_of(cinder), tmp_path) is None
    both_readers.ask("build", 0)
    orders, *_ = answers.frame(both_readers, [[1001, 156, pylon["px"], ""], [1002, 65, [540, 480], "i"]])
    assert orders == ["1002 move 509,480"]
