import pytest

import corpus
from formats.crafted import refused, table_files
from tilesets.places import MADE_UP, contents, loose, run


def test_download_says_whose_data_it_is_and_installs_it(mirror, pin_made_up, data_folder):
    document, said = run("download")
    assert said.index("Blizzard") < said.index("[ 1/16]") < said.index("[16/16]")
    assert (document["complete"], document["warnings"]) == (True, [])
    assert contents(data_folder) == {name.lower(): data for name, data in MADE_UP.items()}


@pytest.mark.parametrize(
    ("last_file", "code", "words"),
    [
        (None, "download_failed", "answered 404"),
        ("", "download_failed", "cannot fetch"),
        ("\x1b[2J not HTTP\r\n", "download_failed", "not a valid address or answer"),
        (b"short", "bad_checksum", "incomplete"),
        (bytes(64), "bad_checksum", "checksum"),
        (MADE_UP["Twilight.Vf4"] + b"more", "bad_checksum", "checksum"),
    ],
    ids=["absent", "hung up", "not http", "short", "changed", "long"],
)
def test_one_bad_file_installs_nothing(mirror, pin_made_up, data_folder, last_file, code, words):
    loose(data_folder, table_files(groups=9))
    mirror.files["Twilight.Vf4"] = last_file
    with refused(code, words):
        run("download", "--base-url", mirror.url)
    assert contents(data_folder) == table_files(groups=9)


def test_the_address_must_be_http(tmp_path):
    with refused("download_failed", "must start with"):
        run("download", "--base-url", tmp_path.as_uri())


@corpus.needs_corpus
def test_the_pinned_checksums_are_those_of_the_published_files(mirror):
    mirror.files = contents(corpus.ROOT / "tilesets" / "as_published")
    document, _ = run("download", "--base-url", mirror.url)
    assert document["complete"]
