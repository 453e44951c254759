"""A folder that is missing, damaged or too new gives an error value. C++ runs under sanitizers."""

import json
import random

import pytest

import mapkit
from clients import answers
from mapkit.batch import with_checksum
from mapmaker import CLIFF, LOW, MapBuilder

ODD_VALUES = [
    None,
    True,
    -1,
    0,
    1,
    255,
    2**24,
    2**31,
    2**64,
    1e300,
    0.5,
    "",
    "/",
    "AAAA",
    "////////",
    [],
    [[]],
    {},
]
# The readers ignore these, so changing them would show nothing.
UNUSED = {"area_by_tile", "distances", "stops", "passes", "lets_out", "gaps", "stages", "other_sites"}


@pytest.fixture(scope="module")
def document(tmp_path_factory):
    """Every part that the readers use, for a map that is small enough to load hundreds of times."""
    builder = MapBuilder(64, 64).fill(CLIFF, 0, 22, 64, 42).fill(CLIFF, 30, 0, 4, 22)
    builder.fill(LOW, 30, 4, 4, 3).fill(LOW, 30, 16, 4, 1).mineral(31, 16, 8)
    builder.base(9, 9, "left", minerals=3, start=True).base(52, 9, "right", minerals=3, start=True)
    folder = tmp_path_factory.mktemp("small")
    plans = {"one": {"race": "terran"}}
    (outcome,) = mapkit.analyze(
        [builder.save(folder / "small.scx")], folder / "data", parts=["walls", "runtime"], walls=plans
    )
    whole = json.loads(outcome.out_file.read_bytes())
    return whole | {"area_by_tile": []}


def use(reader):
    """Whatever loads must also be safe to ask."""
    starts = reader.ask("describe")[7]
    for _ in range(2):
        for to in ((1700, 300), (1010, 530), (400, 1800)):
            reader.ask("route", (300, 300), to)
            reader.ask("at", *to)
        reader.ask("walk", (300, 300), (600, 400), 66, 1)
        reader.ask("destroy_all")
    if starts:
        reader.ask("place", starts[0][0], 2, None)


def test_the_whole_file_loads(reader, document, tmp_path):
    assert reader.load(answers.store(tmp_path, document), "map") is None
    use(reader)
    assert reader.load(tmp_path, "other") == "unknown_map"


def test_missing_files(reader, document, tmp_path):
    assert reader.load(tmp_path / "nowhere", "map") == "missing_file"
    (answers.store(tmp_path, document) / "map.json").unlink()
    assert reader.load(tmp_path, "map") == "missing_file" and "map.json" in reader.message
    (tmp_path / "map.json").mkdir()
    assert reader.load(tmp_path, "map") in ("missing_file", "damaged")


def test_a_newer_format_is_refused_and_new_keys_are_not(reader, document, tmp_path):
    assert reader.load(answers.store(tmp_path, document | {"later": {"key": ['"]\\']}}), "map") is None
    assert reader.load(answers.store(tmp_path, document | {"format": 2}), "map") == "newer_format"
    (tmp_path / "index.json").write_text('{"format": 2}')
    assert reader.load(tmp_path, "map") == "newer_format" and "mapkit client" in reader.message


def test_a_file_without_the_needed_parts_says_how_to_get_them(reader, document, tmp_path):
    assert reader.load(answers.store(tmp_path, document | {"parts": ["walls"]}), "map") == "missing_part"
    assert "--include" in reader.message


def test_files_that_were_indented_or_saved_on_windows_load(reader, document, tmp_path):
    assert reader.load(answers.store(tmp_path, document), "map") is None
    described = reader.ask("describe")
    for path in tmp_path.iterdir():
        path.write_text(json.dumps(json.loads(path.read_bytes()), indent=2), "utf-8-sig", newline="\r\n")
    assert reader.load(tmp_path, "map") is None
    assert reader.ask("describe") == described


@pytest.mark.parametrize("file", ["index.json", "map.json"])
@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"null",
        b"[]",
        b"{}",
        b'"',
        b"}",
        b"\xff\xfe{",
        b"\0" * 4096,
        b"[" * 200_000 + b"]" * 200_000,
        b'{"format":1,"files":[]}',
    ],
    ids=lambda content: repr(content[:12]),
)
def test_files_that_are_something_else(reader, document, tmp_path, file, content):
    (answers.store(tmp_path, document) / file).write_bytes(content)
    assert reader.load(tmp_path, "map") == "damaged" and file in reader.message


def test_the_index_cannot_point_out_of_its_folder(reader, document, tmp_path):
    (answers.store(tmp_path, document) / "inner").mkdir()
    (tmp_path / "inner/index.json").write_text('{"format": 1, "files": {"map": "../map.json"}}')
    assert reader.load(tmp_path / "inner", "map") == "damaged"


def test_a_changed_digit_or_a_lost_checksum_is_damage(reader, document, tmp_path):
    whole = (answers.store(tmp_path, document) / "map.json").read_text("utf-8")
    for old, new in (('"amount":1500', '"amount":1400'), ('"crc32"', '"crc33"')):
        (tmp_path / "map.json").write_text(whole.replace(old, new, 1), "utf-8")
        assert reader.load(tmp_path, "map") == "damaged" and "checksum" in reader.message


def test_a_file_that_is_cut_short(reader, document, tmp_path):
    whole = (answers.store(tmp_path, document) / "map.json").read_bytes()
    for length in range(len(whole) - 1, 0, -len(whole) // 20):
        (tmp_path / "map.json").write_bytes(whole[:length])
        assert reader.load(tmp_path, "map") == "damaged"


@pytest.mark.parametrize("tiles", [[[1]], [[1, "2"]], [[1, 0.5]], [[1, 2**40]], {"x": 1}], ids=str)
def test_a_list_of_tiles_that_holds_something_else(reader, document, tmp_path, tiles):
    bases = [base | {"mineral_line_tiles": tiles} for base in document["spots"]["bases"]]
    answers.store(tmp_path, document | {"spots": document["spots"] | {"bases": bases}})
    assert reader.load(tmp_path, "map") == "damaged"


def places(value):
    """Each list or object with each key that it has, but only the first and last of a list."""
    keys = value.keys() - UNUSED if isinstance(value, dict) else {0, len(value) - 1} if value else ()
    for key in sorted(keys):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def mutate(document, chance):
    """Change one value: a third of the time a character of a packed table, else any value for any other."""
    if chance.random() < 1 / 3:
        owner = document["runtime"]
        key = chance.choice(["area", "clearance", "waypoints", "zone", "links", "links", "distances"])
        at = chance.randrange(len(owner[key]))
        owner[key] = (
            owner[key][:at] + chance.choice(["A", "B", "f", "g", "/", "é", ""]) + owner[key][at + 1 :]
        )
        return
    owner, key = chance.choice(list(places(document)))
    if chance.random() < 0.2:
        del owner[key]
    else:
        owner[key] = chance.choice(ODD_VALUES)


def test_mutated_files(reader, document, tmp_path):
    text, outcomes = (answers.store(tmp_path, document) / "map.json").read_text(), set()
    for seed in range(80):
        mutated = json.loads(text)
        mutate(mutated, random.Random(seed))
        (tmp_path / "map.json").write_text(with_checksum(mutated), "utf-8")
        outcomes.add(error := reader.load(tmp_path, "map"))
        if error is None:
            use(reader)
    assert outcomes >= {None, "damaged"}
