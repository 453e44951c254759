import struct

import pytest

from formats.crafted import GEYSER, MINERAL, START, TEMPLE, chk, refused
from mapkit.formats import limits
from mapkit.formats.scenario import read_scenario
from mapmaker import MapBuilder, section
from mapmaker.scenario import Placed


def jump(length):
    return b"JUMP" + struct.pack("<i", length)


def codes(scenario):
    return [warning.code for warning in scenario.warnings]


def test_the_last_value_wins_and_only_three_bits_of_the_tileset_count():
    assert read_scenario(chk() + section("ERA", b"\xf9\xff")).tileset == "platform"


def test_terrain_sections_overwrite_each_other_byte_by_byte():
    data = chk(MTXM=b"\x11" * 6) + section("MTXM", b"\x22" * 3)
    assert read_scenario(data).tile_ids[0, :4].tolist() == [0x2222, 0x1122, 0x1111, 0]


def test_excess_terrain_is_dropped_and_rows_come_first():
    scenario = read_scenario(chk(DIM=struct.pack("<2H", 3, 2), MTXM=struct.pack("<9H", *range(9))))
    assert scenario.size_tiles == (3, 2)
    assert scenario.tile_ids.tolist() == [[0, 1, 2], [3, 4, 5]]


def test_a_negative_length_jumps_back_into_a_hidden_section():
    hidden = section("ERA", b"\6\0") + jump(1000)
    assert read_scenario(chk() + section("JUNK", hidden) + jump(-len(hidden) - 8)).tileset == "ice"


@pytest.mark.parametrize("length", [-8, -len(chk()) - 8, -(2**31), 2**31 - 1])
def test_loops_and_wild_jumps_apply_each_section_once(length):
    data = chk(Placed(MINERAL, 96, 96)) + jump(length)
    assert len(read_scenario(data).neutrals) == 1


def test_padding_is_not_counted_as_sections():
    assert read_scenario(chk() + bytes(16 * limits.SECTIONS) + section("ERA", b"\6\0")).tileset == "ice"


def test_an_overrun_inside_an_archive_keeps_what_is_there():
    data = chk() + section("UNIT", Placed(MINERAL, 96, 96).record() * 2)
    assert len(read_scenario(data[:-1]).neutrals) == 1


@pytest.mark.parametrize(
    ("placed", "created"),
    [
        (Placed(TEMPLE, 200, 200, 11), True),
        (Placed(TEMPLE, 200, 200, 9), False),
        (Placed(GEYSER, 200, 200, 9), True),
        (Placed(GEYSER, 200, 200, 12), False),
        (Placed(MINERAL, 200, 200, 1), False),  # An unused slot.
        (Placed(MINERAL, 200, 200, 2), True),  # A neutral slot.
        (Placed(MINERAL, 200, 200, 3), True),  # A rescuable slot.
        (Placed(89, 200, 200, 11), False),  # A critter.
        (Placed(65535, 200, 200, 11), False),
        (Placed(MINERAL, 32, 16), True),
        (Placed(MINERAL, 31, 16), False),
        (Placed(MINERAL, 481, 16), False),
        (Placed(TEMPLE, 200, 200, 11, sprite=True), True),
        (Placed(MINERAL, 200, 200, 9, sprite=True), False),
        (Placed(205, 200, 200, 0, sprite=True), True),  # A door.
    ],
)
def test_what_a_melee_game_creates(placed, created):
    scenario = read_scenario(chk(placed, OWNR=bytes([6, 0, 7, 3, *[0] * 8])))
    assert len(scenario.neutrals) == created
    assert not scenario.warnings


def test_start_markers_carry_their_slot_and_force():
    builder = MapBuilder().start(4, 4).start(4, 4, force=1).start(30, 30, playable=False)
    builder.random_start_forces.add(0)
    scenario = read_scenario(builder.chk())
    assert scenario.start_markers == (((4, 4), 0, 0, True), ((4, 4), 1, 1, False))
    assert (scenario.start_tiles, scenario.start_by_slot[2]) == (((4, 4),), (30, 30))


def test_a_neutral_may_be_placed_damaged():
    builder = MapBuilder().neutral("marine", (4, 4)).neutral("marine", (8, 4), hit_points_percent=25)
    assert [neutral.hit_points for neutral in read_scenario(builder.chk()).neutrals] == [40, 10]


def test_a_picture_is_not_an_object():
    assert not read_scenario(chk(THG2=struct.pack("<3HBxH", TEMPLE, 200, 200, 11, 0x1000))).neutrals


def test_a_players_resources_are_left_out_with_a_warning():
    scenario = read_scenario(chk(Placed(MINERAL, 96, 96, owner=0)))
    assert (scenario.neutrals, codes(scenario)) == ((), ["player_resources"])


def test_disabled_and_hallucinated_objects_do_not_block():
    disabled = Placed(TEMPLE, 200, 200, sprite=True, disabled=True)
    scenario = read_scenario(chk(disabled, Placed(MINERAL, 96, 96, hallucinated=True)))
    assert [(n.disabled, n.temporary, n.blocks) for n in scenario.neutrals] == [
        (True, False, False),
        (False, True, False),
    ]
    assert codes(scenario) == ["disabled_neutrals"]


def test_an_amount_counts_only_when_it_is_marked_valid():
    record = bytearray(Placed(MINERAL, 96, 96, amount=750).record())
    assert read_scenario(chk(UNIT=bytes(record))).neutrals[0].amount == 750
    record[14] = 0
    assert read_scenario(chk(UNIT=bytes(record))).neutrals[0].amount == 0


def test_ids_do_not_depend_on_the_order_of_records_or_sections():
    first, second = Placed(GEYSER, 200, 200), Placed(MINERAL, 96, 96)
    neutrals = read_scenario(chk(first, second)).neutrals
    assert read_scenario(section("UNIT", second.record()) + chk(first)).neutrals == neutrals
    assert [neutral.id for neutral in neutrals] == [0, 1]


def test_starts_are_the_last_marker_of_each_slot_that_is_dealt():
    markers = [(64, 48, 0), (330, 250, 0), (128, 112, 1), (400, 400, 2), (400, 400, 11)]
    assert read_scenario(chk(*(Placed(START, *m) for m in markers))).start_tiles == ((2, 2), (8, 6))


@pytest.mark.parametrize("px", [(0, 100), (100, 500), (65535, 65535)])
def test_a_start_across_the_edge_is_left_out(px):
    scenario = read_scenario(chk(Placed(START, *px, 0)))
    assert (scenario.start_tiles, codes(scenario)) == ((), ["start_outside_map"])


@pytest.mark.parametrize(
    ("size", "code"), [((0, 64), "damaged"), ((257, 64), "too_large"), ((65535, 65535), "too_large")]
)
def test_absurd_sizes(size, code):
    with refused(code, f"{size[0]}x{size[1]}"):
        read_scenario(chk(DIM=struct.pack("<2H", *size)))


def test_the_limit_on_neutrals():
    record = Placed(MINERAL, 96, 96).record()
    assert len(read_scenario(chk(UNIT=record * limits.NEUTRALS)).neutrals) == limits.NEUTRALS
    with refused("too_large", "neutral objects"):
        read_scenario(chk(UNIT=record * (limits.NEUTRALS + 1)))


def test_the_limit_on_sections():
    with refused("too_large", "sections"):
        read_scenario(chk() + section("JUNK", b"") * limits.SECTIONS)


def test_jumps_cannot_multiply_records():
    # Every header's body runs to its own jump, which leads back to the next header.
    count, filler = 1000, 36_000
    headers = (b"UNIT" + struct.pack("<i", 8 * (count - 1) + filler)) * count
    jumps = jump(-8 * count - filler) * count
    with refused("too_large", "object records"):
        read_scenario(chk() + headers + bytes(filler) + jumps)
