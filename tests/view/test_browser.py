"""The page, driven in Chromium as a user would. The server is a separate process; see running.py."""

import json
import re
import shutil
import subprocess

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from mapmaker import MapBuilder
from replay.recorder import CINDER, Game, sample_scenario, walled_game
from tools import need
from view.running import COMMAND, PATIENCE_SECONDS, serving

MARKUP = "<img src=x onerror=a()>"
CINDER_PASS, REPLAY, MARKED_UP, BROKEN, NO_STARTS, NEXT_REPLAY = range(6)
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
WALL = {
    "start_tile": [8, 9],
    "buildings": [{"type": "depot", "tile": [19, 27]}, {"type": "rax", "tile": [21, 29]}],
}
TERRAIN, ALTERNATIVES = re.compile("/api/.*/terrain"), re.compile("alternatives$")
PATIENCE_MS = 1000 * PATIENCE_SECONDS

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    need(chromium, "Chromium")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium, args=FLAGS) as opened,
    ):
        yield opened


@pytest.fixture(scope="module")
def address(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("maps")
    (folder / "broken.scx").write_bytes(b"not a map")
    scenario = sample_scenario(folder)
    next_game = Game(scenario)
    next_game.player(0, "protoss").build(900, "pylon", 19, 27)
    lone_start = MapBuilder(32, 32, name=MARKUP)
    lone_start.base(12, 12, "left", start=True)
    files = [
        CINDER,
        walled_game(scenario, name=MARKUP).save(folder / "game.rep"),
        lone_start.save(folder / "alone.scx"),
        folder / "broken.scx",
        MapBuilder(32, 32).save(folder / "empty.scx"),
        next_game.save(tmp_path_factory.mktemp("later") / "game.rep"),
    ]
    with serving(*files, "--tilesets", folder) as found:
        yield found


@pytest.fixture
def page(browser, address):
    """A page with nothing remembered. It must raise no error, and ask nothing of any other server.

    To save time it gets no terrain and no alternatives, unless a test takes those routes away.
    """
    with browser.new_context(base_url=address, viewport={"width": 1366, "height": 768}) as context:
        opened, errors, asked = context.new_page(), [], []
        opened.set_default_timeout(PATIENCE_MS)
        opened.on("pageerror", lambda error: errors.append(error))
        opened.on("request", lambda request: asked.append(request.url))
        opened.route(TERRAIN, lambda route: route.abort())
        opened.route(ALTERNATIVES, lambda route: None)
        yield opened
    assert errors == []
    assert all(url.removeprefix("blob:").startswith(address) for url in asked)


def expect_status(page, *statuses):
    expect(page.locator("#status")).to_have_attribute("data-status", re.compile("|".join(statuses)))


def upload(page, text):
    page.set_input_files(
        "#upload", {"name": "wall.json", "mimeType": "application/json", "buffer": text.encode()}
    )


def open_wall(page):
    """The page with a known wall. Its own first search is left out, to save time."""
    page.route("**/walls", lambda route: route.abort(), times=1)
    page.goto(f"/#{CINDER_PASS}")
    expect(page.locator("#notice")).to_contain_text("does not answer")
    upload(page, json.dumps(WALL))
    expect(page.locator("#order .pick")).to_have_text(["0 depottile 19,27", "1 barrackstile 21,29"])
    expect_status(page, "sealed")
    # The enemy's side is asked for last, so after it no request is under way.
    expect(page.locator("#shading .enemy")).to_be_visible()


def piece(page, name):
    return page.locator(f"#pieces [data-type$={name}]").first


def screen_box(page, name):
    """Found and measured in one step, because the pieces are drawn anew whenever a verdict arrives."""
    script = "name => document.querySelector(`#pieces [data-type$=${name}]`).getBoundingClientRect().toJSON()"
    return page.evaluate(script, name)


def drag(page, name, tiles_x, tiles_y):
    """Take hold of a building and move it, without letting go."""
    box = screen_box(page, name)
    tile = 32 * page.evaluate("document.getElementById('world').getCTM().a")
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + (tiles_x + 0.2) * tile, y + (tiles_y - 0.2) * tile, steps=3)


def order(page):
    return page.locator("#order .pick").all_text_contents()


def saved(page, button, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    return path


def checked(path):
    found = json.loads(subprocess.check_output([*COMMAND, "check", CINDER, path]))
    assert found["warnings"] == []
    return found["walls"][0]


def shown(page, heading):
    return page.locator(f"#findings section:has(h2:text-is('{heading}')) li").all_text_contents()


def hold(page, pattern):
    """Keep requests from the server. The function that is returned waits for the next, and gives it."""
    held = []
    page.route(pattern, lambda route: held.append(route))

    def next_request():
        for _ in range(PATIENCE_MS // 20):
            if held:
                break
            page.wait_for_timeout(20)
        return held.pop(0)

    return next_request


def test_drag_see_the_leak_undo_complete_save_and_check(page, tmp_path):
    open_wall(page)
    whole = order(page)
    expect(page.locator("#marks polyline.leak")).to_have_count(0)

    drag(page, "Depot", -2, 4)
    page.mouse.up()
    expect_status(page, "open")
    assert order(page)[0] == "0 depottile 17,31"
    expect(page.locator("#marks polyline.leak")).to_be_visible()
    expect(page.locator("#labels")).to_contain_text("zergling gets in")
    leaky = checked(saved(page, "Save JSON", tmp_path))
    assert leaky["status"] == "open"
    assert "{},{}".format(*leaky["leak"]["px"]) in page.text_content("#status")
    assert len(shown(page, "Openings")) == len(leaky["openings"]) > 0
    assert str(leaky["openings"][0]["width_px"]) in shown(page, "Openings")[0]

    page.keyboard.press("Control+z")
    expect_status(page, "sealed")
    assert order(page) == whole

    piece(page, "Depot").click()
    page.keyboard.press("Delete")
    expect_status(page, "open")
    page.get_by_role("button", name="Complete this wall").click()
    expect_status(page, "sealed")
    assert any(row.endswith("barrackstile 21,29") for row in order(page))
    sealed = checked(saved(page, "Save JSON", tmp_path))
    assert sealed["status"] == "sealed"
    assert [row.split("tile ")[1] for row in order(page)] == [
        "{},{}".format(*b["tile"]) for b in sealed["buildings"]
    ]
    with Image.open(saved(page, "Save PNG", tmp_path)) as picture:
        assert picture.format == "PNG"


def test_an_old_verdict_is_never_shown_for_a_new_plan(page):
    open_wall(page)
    next_check = hold(page, "**/check")
    drag(page, "Depot", -2, 4)
    assert (page.get_attribute("#status", "data-status"), page.text_content("#findings")) == ("checking", "")
    assert page.locator("#marks > *").count() == 0
    page.mouse.up()
    # The answer for the first step of the drag arrives when the depot is already elsewhere.
    next_check().continue_()
    latest = next_check()
    assert page.get_attribute("#status", "data-status") == "checking"
    latest.continue_()
    expect_status(page, "open")

    page.keyboard.press("ArrowLeft")
    next_check().abort()
    expect_status(page, "error")
    page.get_by_role("button", name="Try again").click()
    next_check().continue_()
    expect_status(page, "open")


def test_a_long_search_shows_progress_and_leaves_the_wall_editable(page):
    open_wall(page)
    next_search = hold(page, "**/walls")
    page.get_by_role("button", name="Plan anew").click()
    expect(page.locator("#progress")).to_contain_text("searching for a wall")
    drag(page, "Depot", -2, 4)
    page.mouse.up()
    expect_status(page, "open")
    next_search().continue_()
    expect(page.locator("#notice")).to_contain_text("while you were editing")
    assert order(page)[0] == "0 depottile 17,31"
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#progress")).to_be_hidden()
    page.get_by_role("button", name="Best").click()
    expect_status(page, "sealed")


def test_keyboard_illegal_sites_and_reloading(page):
    open_wall(page)
    page.locator("#palette").get_by_role("button", name="depot").click()
    page.keyboard.press("Enter")
    expect_status(page, "illegal")
    expect(page.locator("#labels .bad").first).to_contain_text(re.compile("overlaps|unbuildable"))
    page.keyboard.press("Delete")
    piece(page, "Barracks").click()
    for status in ("open", "sealed"):
        page.keyboard.press("l")
        expect_status(page, status)
    page.select_option("#more-plugs", "Terran_Marine")
    assert len(order(page)) == 3
    page.keyboard.press("Escape")
    for key in ("n", "ArrowDown", "ArrowLeft", "]", "Control+z", "Control+Shift+z"):
        page.keyboard.press(key)
    edited = ["0 barrackstile 21,29", "1 depottile 18,28"]
    assert order(page) == edited
    page.keyboard.press("+")
    view = page.get_attribute("#world", "transform")

    page.reload()
    expect_status(page, "open")
    assert (order(page), page.get_attribute("#world", "transform")) == (edited, view)
    for _ in range(3):
        page.get_by_role("button", name="Undo").click()
    expect_status(page, "sealed")
    upload(page, '{"walls": [{"start_tile": [1, 1], "buildings": []}]}')
    expect(page.locator("#notice")).to_contain_text("o start at 1,1")
    expect_status(page, "sealed")


def test_races_alternatives_layers_and_the_pointer(page):
    page.goto(f"/#{CINDER_PASS}")
    expect_status(page, "sealed")
    page.select_option("#race", "zerg")
    expect_status(page, "plugged", "sealed")
    expect(page.locator("#shading .creep")).to_be_visible()
    # These two searches never arrive. The reload takes up the second again.
    page.route("**/walls", lambda route: None)
    page.select_option("#race", "protoss")
    page.select_option("#vs", "zerg")
    expect_status(page, "planning")
    page.unroute_all()
    with page.expect_response(re.compile(r"/terrain/\d")) as patch:
        page.reload()
    assert patch.value.ok
    expect_status(page, "plugged")
    assert (page.input_value("#race"), page.input_value("#vs")) == ("protoss", "zerg")
    expect(page.locator("#power .power").first).to_be_visible()
    best = order(page)
    page.get_by_role("button", name="Alt. 1").click()
    expect_status(page, "plugged")
    assert order(page) != best

    piece(page, "Pylon").hover(position={"x": 20, "y": 20})
    expect(page.locator("#pointer")).to_contain_text(order(page)[0].removeprefix("0 pylon") + " ")
    for layer, shapes in [("Features", ".feature"), ("Buildable", ".buildable"), ("Layout", ".layout")]:
        page.get_by_label(layer).check()
        expect(page.locator(f"#scenery {shapes}").first).to_be_attached()
    for layer, shapes in [("Bases", ".base"), ("Chokes", ".choke")]:
        expect(page.locator(f"#scenery {shapes}").first).to_be_attached()
        page.get_by_label(layer).uncheck()
        expect(page.locator(f"#scenery {shapes}")).to_have_count(0)


def test_a_plug_is_placed_with_the_pointer_and_moved_by_pixels(page):
    open_wall(page)
    piece(page, "Depot").click()
    page.keyboard.press("Delete")
    page.select_option("#more-plugs", "Terran_Marine")
    barracks = screen_box(page, "Barracks")
    page.mouse.click(barracks["x"] - 60, barracks["y"] + 60)
    x, y = map(int, page.text_content("#pointer").split("pixel ")[1].split(","))
    expect_status(page, "open")
    placed = [int(number) for number in order(page)[1].removeprefix("marinepixel ").split(",")]
    assert placed[0] - x in (0, 1) and placed[1] - y in (0, 1)
    for key in ("ArrowLeft", "Shift+ArrowDown"):
        page.keyboard.press(key)
    assert order(page)[1] == f"marinepixel {placed[0] - 1},{placed[1] + 8}"


def test_a_replay_slides_through_time_and_can_be_edited(page):
    page.goto(f"/#{REPLAY}")
    expect_status(page, "sealed")
    assert page.text_content("#player option") == f"{MARKUP} (terran)"
    page.select_option("#against", "Protoss_Zealot")
    for seconds, status in [("10", "empty"), ("100", "sealed"), ("220", "open")]:
        page.fill("#time", seconds)
        expect_status(page, status)
    assert (order(page), page.input_value("#against")) == (["0 depottile 19,27"], "Protoss_Zealot")
    expect(page.locator("#crowd .piece")).to_have_count(2)
    page.get_by_role("button", name="Complete this wall").click()
    expect_status(page, "sealed", "plugged")
    page.reload()
    expect(page.locator("#clock")).to_have_text("3:40 of 8:24, edited")
    expect(page.locator("#crowd .piece")).to_have_count(2)
    page.fill("#time", "10")
    expect_status(page, "empty")
    page.get_by_role("button", name="Undo").click()
    expect_status(page, "sealed", "plugged")

    # Another game on the same map, in a file of the same name, does not inherit this one's wall.
    page.select_option("#file", str(NEXT_REPLAY))
    expect(page.locator("#order .pick")).to_have_text(["0 pylontile 19,27"])


def test_names_stay_text_and_a_bad_map_costs_only_itself(page):
    page.goto(f"/#{BROKEN}")
    expect(page.locator("#blank")).to_contain_text("Not a map")
    page.select_option("#file", str(NO_STARTS))
    expect(page.locator("#status")).to_contain_text("No starts")
    page.select_option("#file", str(MARKED_UP))
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.locator("#status")).to_contain_text("No wall")
    page.reload()
    expect(page.locator("#status")).to_contain_text("No wall")
    assert page.locator("img").count() == 0
