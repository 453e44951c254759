import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from formats.crafted import refused
from mapkit.formats.compression import explode, inflate
from mapmaker import implode

END = "1" + "0000000" + "11111111"


def stream(bits, *, coded=0, low_bits=4):
    """`bits` in the order in which they are read."""
    return bytes([coded, low_bits]) + int(bits[::-1], 2).to_bytes((len(bits) + 7) // 8, "little")


def literals(text):
    return "".join("0" + f"{byte:08b}"[::-1] for byte in text)


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.tuples(st.binary(min_size=1, max_size=9), st.integers(1, 200)), min_size=1, max_size=8))
def test_explode_undoes_implode(runs):
    data = b"".join(piece * count for piece, count in runs)
    assert explode(implode(data), len(data)) == data


def test_a_stream_may_end_itself_early_and_anything_may_follow():
    assert explode(stream(f"01111{END}", coded=1) + b"\xff" * 9, 10) == b" "
    assert explode(implode(b""), 3) == b""


def test_coded_literals():
    # The one 4-bit code is 0000 and the first 5-bit one 00010, before they are inverted.
    space, capital_e = "1111", "11101"
    assert explode(stream(f"0{capital_e}0{space}0{capital_e}{END}", coded=1), 10) == b"E E"


@pytest.mark.parametrize("low_bits", [4, 5, 6])
def test_distance_has_two_low_bits_only_in_a_copy_of_two(low_bits):
    two_from_three_back = "1" + "101" + "11" + "01"
    three_from_two_back = "1" + "11" + "11" + "1".ljust(low_bits, "0")
    bits = literals(b"abc") + two_from_three_back + three_from_two_back + END
    assert explode(stream(bits, low_bits=low_bits), 100) == b"abcababa"


def test_output_stops_at_the_stated_size():
    assert explode(implode(bytes(100_000)), 700) == bytes(700)
    with refused("damaged"):
        inflate(zlib.compress(bytes(10_000_000)), 700)


@pytest.mark.parametrize("packed", [b"", b"\0\4", b"\2\4abc", b"\0\7abc", stream("1" + "11" + "11" + "0000")])
def test_nonsense_is_refused(packed):
    with refused("damaged"):
        explode(packed, 10)


@pytest.mark.parametrize(("pack", "unpack", "spare"), [(implode, explode, 2), (zlib.compress, inflate, 0)])
def test_a_cut_stream_is_refused(pack, unpack, spare):
    data = b"walls and more walls " * 9
    packed = pack(data)
    for length in range(len(packed) - spare):
        with refused("damaged"):
            unpack(packed[:length], len(data))
