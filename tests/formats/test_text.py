import struct
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from formats.crafted import chk
from mapkit.formats import limits
from mapkit.formats.scenario import read_scenario
from mapkit.formats.text import clean_text
from mapmaker.scenario import strings


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("투혼 1.3", "utf-8"),
        ("투혼 1.3", "cp949"),
        ("Arena Ⅱ", "cp949"),
        ("Forêt noire", "cp1252"),
        ("Große Düne", "cp1252"),
        ("鬪魂 1.3", "cp949"),
        ("Größe", "cp1252"),
        ("Café", "cp1252"),
        ("Conceição", "cp1252"),
    ],
)
def test_encodings(text, encoding):
    assert clean_text(b"\x04" + text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp949"])
def test_text_cut_inside_a_letter_keeps_the_rest(encoding):
    assert clean_text("태양의 제국".encode(encoding)[:-1]).startswith("태양의 제")


@settings(derandomize=True, database=None, deadline=None)
@given(st.binary() | st.text(st.characters(categories=["Cc", "Cf", "Zl", "Zp", "Ll"])).map(str.encode))
def test_nothing_is_left_for_a_terminal_to_act_on(raw):
    assert not {unicodedata.category(letter) for letter in clean_text(raw)} & {"Cc", "Cf", "Cs", "Zl", "Zp"}


def test_wide_strings_take_priority():
    scenario = read_scenario(chk(STRx=struct.pack("<3I", 2, 12, 16) + b"New\0Text\0"))
    assert (scenario.name, scenario.description) == ("New", "Text")


@pytest.mark.parametrize(
    "sections", [{"STR": None}, {"SPRP": None}, {"SPRP": b"\xff" * 4}, {"STR": b"\1\0\xff\xff"}]
)
def test_a_missing_name_is_empty(sections):
    assert read_scenario(chk(**sections)).name == ""


def test_endless_text_is_cut():
    assert read_scenario(chk(STR=strings(b"x" * 50_000))).name == "x" * limits.TEXT_BYTES
