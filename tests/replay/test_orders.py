"""Reading the players and their orders out of a replay's bytes."""

import json
import struct

import pytest

import corpus
from formats.crafted import refused, small_chk
from mapkit.formats import read_recording, replay, replay_commands, replay_players
from replay.recorder import FORMATS, Game, build_command, container


def one_terran(**options):
    game = Game(small_chk(), **options)
    return game, game.player(0, "terran")


def orders_of(game):
    orders = read_recording(game.to_bytes()).players[0].orders
    return [(o.frame, o.action, o.type and o.type.short_name, tuple(o.tile), o.unit) for o in orders]


def codes(data):
    return [warning.code for warning in read_recording(data).warnings]


@pytest.mark.parametrize("version", FORMATS)
def test_each_format_gives_the_same_orders(version):
    game, terran = one_terran(version=version)
    for frame in range(200):  # Enough to fill several chunks.
        terran.chat(frame, "gl hf")
    terran.select(300, 77).build(301, "barracks", 3, 4).select(900, 78).lift(901, 3, 4)
    terran.land(950, "barracks", 5, 6).select(990, 79).build(999, "comsat", 9, 9)
    assert orders_of(game) == [
        (301, "build", "barracks", (3, 4), 77),
        (901, "lift", None, (3, 4), 78),
        (950, "land", "barracks", (5, 6), 78),
        (999, "addon", "comsat_station", (9, 9), 79),
    ]


def test_orders_go_to_the_slot_that_has_the_id():
    game = Game(small_chk(), frames=500)
    game.player(5, "zerg", "투혼").build(10, "pool", 1, 1)
    game.player(2, "protoss", b"\x03Caf\xe9\x1b[2J")
    game.player(3, "terran", "Epsilon", computer=True)
    game.records.append((20, b"\x55" + build_command(25, 142, 4, 4)))  # An id that nobody has.
    recording = read_recording(game.to_bytes())
    assert recording.frames == 500
    assert [(p.slot, p.name, p.race, p.computer, len(p.orders)) for p in recording.players] == [
        (2, "Café[2J", "protoss", False, 0),
        (3, "Epsilon", "terran", True, 0),
        (5, "투혼", "zerg", False, 1),
    ]


def test_the_worker_is_followed_through_selections_and_hotkeys():
    game, terran = one_terran()
    terran.select(1, 10).hotkey(2, "set", 4).select(3, 11, 12).build(4, "depot", 0, 0)
    terran.select(5, 11, how="remove").build(6, "depot", 0, 0)
    terran.hotkey(7, "recall", 4).build(8, "depot", 0, 0)
    terran.select(9, 13, how="add").build(10, "depot", 0, 0)
    terran.select(11, 14).hotkey(12, "add", 4).hotkey(13, "recall", 4).build(14, "depot", 0, 0)
    assert [order[-1] for order in orders_of(game)] == [None, 12, 10, None, None]


def test_chat_that_looks_like_an_order_is_not_one():
    game, terran = one_terran()
    disguised = (bytes([terran.id]) + build_command(30, 111, 1, 1)).ljust(80, b"\0")
    terran.send(5, b"\x5c\0" + disguised, build_command(30, 109, 2, 2))
    assert orders_of(game) == [(5, "build", "supply_depot", (2, 2), None)]


@pytest.mark.parametrize(
    ("order", "type_id"), [(30, 0), (30, 176), (30, 999), (0, 109), (71, 109), (36, 109)]
)
def test_orders_that_the_game_ignores_are_left_out(order, type_id):
    game, terran = one_terran()
    terran.send(5, build_command(order, type_id, 2, 2))
    assert orders_of(game) == []


@pytest.mark.parametrize(
    ("command", "warnings"),
    [(b"\xee", ["unknown_commands"]), (b"\x63\xff", ["unknown_commands"]), (b"\x06saved game\0", [])],
)
def test_a_command_of_unknown_length_costs_only_the_rest_of_its_record(command, warnings):
    game, terran = one_terran()
    terran.send(5, build_command(30, 109, 1, 1), command, build_command(30, 109, 4, 4)).build(
        6, "depot", 8, 8
    )
    assert [order[3] for order in orders_of(game)] == [(1, 1), (8, 8)]
    assert codes(game.to_bytes()) == warnings


def test_a_game_without_commands():
    assert orders_of(one_terran()[0]) == []


def test_changed_commands_fail_their_checksum():
    _, terran = one_terran()
    data = terran.build(5, "depot", 1, 1).game.to_bytes()
    assert codes(data) == []
    assert codes(data.replace(build_command(30, 109, 1, 1), build_command(30, 109, 2, 1))) == ["bad_checksum"]


@pytest.mark.parametrize(
    "commands", [b"\1\0\0", struct.pack("<IB", 1, 9) + b"\7", struct.pack("<IBIB", 9, 0, 8, 0)]
)
def test_broken_records_are_refused(commands):
    with refused("damaged"):
        read_recording(container(one_terran()[0].header(), commands, small_chk()))


@pytest.mark.parametrize("frames", [0, 500_000, 3_472_951_653])
def test_a_false_length_gives_way_to_the_last_command(frames):
    game, terran = one_terran(frames=frames)
    terran.build(900, "depot", 1, 1).chat(4000, "gg")
    assert (read_recording(game.to_bytes()).frames, codes(game.to_bytes())) == (4000, ["false_length"])


@pytest.mark.parametrize(
    ("version", "name"), [("1.16", "???"), ("1.18", "긴이름" * 9), ("1.21", "긴이름" * 9)]
)
def test_long_names(version, name):
    game = Game(small_chk(), version=version)
    game.player(3, "zerg", "???", long_name="긴이름" * 9)
    assert read_recording(game.to_bytes()).players[0].name == name


def test_limits(monkeypatch):
    with refused("too_large", "frames"):
        read_recording(one_terran()[1].chat(replay_players.MOST_FRAMES + 1, "").game.to_bytes())
    game, terran = one_terran()
    with refused("too_large", "bytes of commands"):
        read_recording(container(game.header(), bytes(replay.COMMAND_BYTES + 5), small_chk()))
    monkeypatch.setattr(replay_commands, "MOST_ORDERS", 1)
    with refused("too_large", "orders"):
        read_recording(terran.build(1, "depot", 1, 1).build(2, "depot", 1, 1).game.to_bytes())


@corpus.needs_corpus
def test_real_replays_give_the_orders_that_another_reader_found():
    lines = (corpus.ROOT / "players" / "orders.jsonl").read_text(encoding="utf-8").splitlines()
    assert lines
    for expected in map(json.loads, lines):
        recording = read_recording((corpus.ROOT / expected["file"]).read_bytes())
        assert (recording.frames, recording.warnings) == (expected["frames"], ())
        found = {
            player.slot: [
                [o.frame, o.action == "land", o.type.id, *o.tile] for o in player.orders if o.type and o.tile
            ]
            for player in recording.players
        }
        for player in expected["players"]:
            assert found[player["slot"]] == [
                [f, kind == "land", *rest] for f, kind, *rest in player["orders"]
            ]
