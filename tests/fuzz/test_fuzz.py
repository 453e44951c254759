"""A quick, repeatable fuzz of the readers. long_run.py is the thorough one."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from formats.crafted import with_block
from fuzz.targets import TARGETS, seeds, whole_file

QUICK = settings(derandomize=True, database=None, deadline=None, max_examples=150)
NUMBERS = st.sampled_from([0, 1, -1, -8, 0xFFFF, 2**31 - 1, -(2**31)]) | st.integers(-600, 5000)
PIECES = st.binary(max_size=8) | NUMBERS.map(lambda number: number.to_bytes(4, "little", signed=True))


@st.composite
def mutations(draw, originals):
    data = bytearray(originals[draw(st.integers(0, len(originals) - 1))])
    for _ in range(draw(st.integers(1, 4))):
        # Headers are at the start of a file, and tables at its end.
        at = draw(st.integers(0, 64) | st.integers(0, len(data)) | st.integers(-400, -1))
        piece = draw(PIECES)
        replaced = draw(st.sampled_from([len(piece)] * 6 + [0, 100]))
        data[at : at + replaced] = piece
    return bytes(data)


@pytest.mark.parametrize("name", TARGETS)
@QUICK
@given(data=st.data())
def test_a_changed_file_gives_a_sound_value_or_a_map_error(name, data):
    TARGETS[name](data.draw(mutations(seeds()[name])))


@QUICK
@given(
    seed=st.integers(0, 7),
    fields=st.dictionaries(
        st.sampled_from(["offset", "size", "flags"]), NUMBERS | st.sampled_from([0x100, 0x300, 0x30200])
    ),
)
def test_so_does_any_block_entry(seed, fields):
    """The table is encrypted, so changed bytes alone would hardly ever give a plausible entry."""
    whole_file(with_block(seeds()["archive"][seed], **fields))
