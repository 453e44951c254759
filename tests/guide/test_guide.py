"""The guide's files, its words and figures, and its pages in Chromium."""

import re
import shutil
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

import corpus
import mapkit
from cli import harness
from formats.crafted import refused
from mapkit.guide import Page, Site, make_page
from mapkit.guide.fairness import Row
from mapkit.guide.plans import plan_start
from mapkit.planning.walls import further_bases
from mapmaker import CLIFF, HIGH, RAMP, MapBuilder
from tools import chromium

MARKUP = "</title><img src=x onerror=a()>&amp;"


def uneven(name="Uneven"):
    """The ramp at 9 o'clock is one tile wide, and the one at 3 o'clock two."""
    builder = MapBuilder(64, 32, name=name, art=True)
    builder.fill(HIGH, 0, 0, 22, 32).fill(CLIFF, 22, 0, 2, 32).fill(RAMP, 22, 15, 2, 1)
    builder.fill(HIGH, 42, 0, 22, 32).fill(CLIFF, 40, 0, 2, 32).fill(RAMP, 40, 15, 2, 2)
    return builder.base(8, 14, "left", start=True).base(52, 14, "right", start=True)


def guide(*arguments, **options):
    return harness.mapkit("guide", "--race", "terran", "--vs", "protoss", *arguments, **options).stderr


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guide")
    (folder / "maps").mkdir()
    uneven(MARKUP).save(folder / "maps" / "#1 투혼?.scx")
    shutil.copy(harness.CINDER, folder / "maps")
    guide(folder / "maps", "--out-dir", folder / "site")
    return folder


@pytest.fixture
def folder(made, tmp_path):
    return shutil.copytree(made, tmp_path / "copy")


@pytest.fixture(scope="module")
def page():
    with chromium() as browser:
        yield browser.new_page()


def test_a_second_run_redoes_only_what_changed_and_keeps_the_users_files(folder):
    site, notes = folder / "site", folder / "site/cinder_pass/notes.txt"
    notes.write_text("mine")
    assert "0 map(s) to do, 2 up to date" in guide(folder / "maps", "--out-dir", site)
    assert (site / "cinder_pass/barracks.webp").exists()
    assert "1 map(s) to do" in guide(folder / "maps/cinder_pass.scm", "--out-dir", site, "--schematic")
    assert not (site / "cinder_pass/barracks.webp").exists()
    assert notes.read_text() == "mine"
    assert (site / "index.html").read_text("utf-8").count("<li>") == 2


def test_a_namesake_gets_its_own_page_and_an_edited_map_keeps_its_page(folder):
    site, other = folder / "site", folder / "cinder_pass.scx"
    before = (site / "cinder_pass/index.html").read_bytes()
    for edition in (uneven(), uneven().mineral(30, 2)):
        guide(edition.save(other), "--out-dir", site)
        assert (site / "index.html").read_text("utf-8").count("<li>") == 3
    assert (site / "cinder_pass/index.html").read_bytes() == before
    assert "0 map(s) to do, 3 up to date" in guide(other, folder / "maps", "--out-dir", site)


def test_a_folder_that_cannot_be_used_is_not_called_a_bug(tmp_path):
    (tmp_path / "index.html").mkdir()
    message = guide(harness.CINDER, "--out-dir", tmp_path, exit_code=1)
    assert message.startswith("error: cannot use") and "index.html" in message


def test_a_page_that_lost_a_file_is_not_up_to_date(folder):
    site, pages = Site(folder / "site"), folder / "site/cinder_pass"
    key = re.search(r'"key": "(\w+)"', (pages / "mapkit-guide.json").read_text())[1]
    assert site.is_current(pages, key)
    (pages / "map.webp").unlink()
    assert not site.is_current(pages, key)


@pytest.mark.parametrize("name", ["index.html", "cinder_pass/index.html"])
def test_somebody_elses_page_is_not_replaced(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    with refused("unwritable", "is not from `mapkit guide`"):
        Site(tmp_path).write(tmp_path / "cinder_pass", "key", Page({"index.html": b""}, {}, None, False))
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["mine"]


def test_a_wall_that_leaves_another_entrance_open_is_not_called_tight(monkeypatch):
    game_map = mapkit.load(uneven().archive())
    [wall] = game_map.walls("terran", vs="protoss", start=9)
    monkeypatch.setattr("mapkit.guide.plans.plan_wall", lambda *_, **__: replace(wall, status="partial"))
    html = make_page(game_map, [("terran", "protoss")]).files["index.html"].decode()
    assert "Closes one entrance only" in html and "no wall" in html
    assert "-tight" not in html


@corpus.needs_corpus
def test_a_base_that_a_start_cannot_walk_to_is_not_its_third():
    game_map = corpus.load("Sparkle")
    assert further_bases(game_map.analysis)
    for start in game_map.starts:
        third = plan_start(game_map, ("terran", "zerg"), start).third
        reached = [base.tile for base in game_map.bases if game_map.distances.between(start.base, base)]
        assert third is None or third.base_tile in reached


def test_a_map_without_starts_gets_a_page():
    page = make_page(mapkit.load(MapBuilder().archive()), [("zerg", "zerg")])
    assert b"no starting positions" in page.files["index.html"]


@pytest.mark.parametrize(
    ("values", "marked"), [([1, 1, 2, 1], [2]), ([2, 1], [0]), ([None, 3, 3], [0]), ([5, 5.5, 4.5], [])]
)
def test_the_starts_that_differ_are_marked(values, marked):
    assert [index for index, mark in enumerate(Row("", "", values, 0.5).marks) if mark] == marked


@pytest.mark.parametrize("width", [320, 1280])
def test_pages_fit_the_screen_and_refer_only_to_their_own_files(made, page, width):
    page.set_viewport_size({"width": width, "height": 700})
    pages = sorted((made / "site").rglob("*.html"))
    assert len(pages) == 3
    for path in pages:
        page.goto(path.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        links = page.locator("a, img, image").evaluate_all(
            "all => all.map(each => new URL(each.getAttribute('href') ?? each.src, location).href)"
        )
        assert links
        for link in map(urlsplit, set(links)):
            assert link.scheme == "file"
            assert Path(url2pathname(link.path)).is_file()
            assert not link.fragment or page.locator(f"[id='{link.fragment}']").count() == 1


def test_a_title_made_of_html_stays_text_and_the_wider_ramp_is_marked(made, page):
    page.goto((made / "site/index.html").as_uri())
    page.get_by_role("link", name=MARKUP).click()
    assert (page.locator("h1").inner_text(), page.title()) == (MARKUP, f"{MARKUP}: walls")
    assert page.locator("img").count() == 0
    assert page.locator(".fair thead th").all_text_contents() == ["3 o'clock", "9 o'clock"]
    row = page.locator(".fair tr", has_text="Zealots vs lings")
    assert (row.locator("td").all_inner_texts(), row.locator("mark").all_inner_texts()) == (["2", "1"], ["2"])


def test_the_rulers_give_each_buildings_tile_and_the_words_have_no_codes(made, page):
    page.goto((made / "site/cinder_pass/index.html").as_uri())
    [wall] = mapkit.load(harness.CINDER).walls("terran", vs="protoss", start=11, alternatives=2)
    card = page.locator("section", has_text="11 o'clock").locator("div.wall").first
    marks = [(each.bounding_box(), int(each.text_content())) for each in card.locator(".ruler text").all()]
    top, left = (min(box[axis] for box, _ in marks) for axis in "yx")

    def read(site):
        box = site.bounding_box()
        columns = [(at["x"], number) for at, number in marks if at["y"] < top + 2 and at["x"] > box["x"]]
        rows = [(at["y"], number) for at, number in marks if at["x"] < left + 12 and at["y"] > box["y"]]
        return min(columns)[1], min(rows)[1]

    assert [read(site) for site in card.locator(".site").all()] == [each.tile for each in wall.buildings]
    assert card.locator(".digit").all_text_contents() == [str(n + 1) for n in range(len(wall.buildings))]
    assert "-tight" in card.locator(".verdict").inner_text()
    assert page.locator("summary", has_text="Third base").count() == 2
    words = " ".join(page.locator("h3, summary, p, li, dd").all_text_contents())
    assert not re.findall(r"\w+_\w+|\bpx\b|pixel|choke|\d+,\d+|None", words.replace("None: destroy", ""))
