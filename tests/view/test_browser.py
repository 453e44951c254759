"""The page, driven in Chromium as a user would. The server is a separate process; see running.py."""

import json
import random
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from cli.harness import document
from mapmaker import MapBuilder
from replay.recorder import CINDER, Game, sample_scenario, walled_game
from tools import chromium
from view.running import PATIENCE_SECONDS, serving

MARKUP = "<img src=x onerror=a()>"
CINDER_PASS, REPLAY, MARKED_UP, BROKEN, NO_STARTS, NEXT_REPLAY, LAST_REPLAY = range(7)
WALL = {
    "start_tile": [8, 9],
    "buildings": [{"type": "depot", "tile": [19, 27]}, {"type": "rax", "tile": [21, 29]}],
}
TERRAIN, ALTERNATIVES = re.compile("/api/.*/(terrain|sprite)"), re.compile("walls[?]alternatives")
WALLS, CHECK = re.compile("walls[?]stamp"), re.compile("/check")
PATIENCE_MS = 1000 * PATIENCE_SECONDS

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("maps")


@pytest.fixture(scope="module")
def address(browser, folder, tmp_path_factory):
    (folder / "broken.scx").write_bytes(b"not a map")
    scenario = sample_scenario(folder)
    next_game = Game(scenario)
    next_game.player(0, "terran").build(1400, "depot", 19, 27).build(2000, "barracks", 20, 29)
    next_game.player(1, "zerg", "Fenris Brood", computer=True)
    lone_start = MapBuilder(32, 32, name=MARKUP)
    lone_start.base(12, 12, "left", start=True)
    files = [
        CINDER,
        walled_game(scenario, name=MARKUP).save(folder / "game.rep"),
        lone_start.save(folder / "alone.scx"),
        folder / "broken.scx",
        MapBuilder(32, 32).save(folder / "empty.scx"),
        next_game.save(tmp_path_factory.mktemp("later") / "game.rep"),
        walled_game(scenario).save(folder / "LastReplay.rep"),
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
        context.route(TERRAIN, lambda route: route.abort())
        context.route(ALTERNATIVES, lambda route: None)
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
    page.route(WALLS, lambda route: route.abort(), times=1)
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
    found = document("check", CINDER, path)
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
    next_check = hold(page, CHECK)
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
    next_search = hold(page, WALLS)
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
    page.route(WALLS, lambda route: None)
    page.select_option("#race", "protoss")
    page.select_option("#vs", "zerg")
    expect_status(page, "planning")
    page.unroute_all()
    page.context.unroute_all()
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

    page.keyboard.press("Control+z")
    assert order(page) == best
    page.keyboard.press("Control+z")
    expect(page.locator("#options button")).to_have_count(0)
    page.keyboard.press("Control+y")

    piece(page, "Pylon").hover(position={"x": 20, "y": 20})
    expect(page.locator("#pointer")).to_contain_text(order(page)[0].removeprefix("0 pylon") + " ")
    expect(page.locator("#sprites image").first).to_be_attached()
    page.keyboard.press("m")
    expect(page.locator("#scenery .tie")).to_have_count(2)
    expect(page.locator("#labels")).to_contain_text("11 o'clock natural")
    expect(page.locator("#labels .choke").first).to_contain_text(" px")
    page.get_by_label("Game art").uncheck()
    expect(page.locator("#sprites image")).to_have_count(0)
    for layer, shapes in [("Features", ".feature"), ("Buildable", ".buildable"), ("Layout", ".layout")]:
        page.get_by_label(layer).check()
        expect(page.locator(f"#scenery {shapes}").first).to_be_attached()
    for layer, shapes in [("Bases", ".base"), ("Chokes", ".choke")]:
        expect(page.locator(f"#scenery {shapes}").first).to_be_attached()
        page.get_by_label(layer).uncheck()
        expect(page.locator(f"#scenery {shapes}")).to_have_count(0)
    expect(page.locator("#legend [data-layer=chokes]")).to_be_hidden()
    assert not re.search(
        r"(?i)\bfront\b|\w_\w|mineral field", page.text_content("main") + page.text_content("#report")
    )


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
    drag(page, "Marine", 0, 0)
    page.mouse.move(barracks["x"] + 60, barracks["y"] + 60)
    expect(page.locator("#pieces .bad[data-list=plugs]")).to_be_visible()
    expect(page.locator("#labels")).to_contain_text("cannot stand here")


def click(page, name):
    page.get_by_role("button", name=name).click()


def settle(page):
    """Wait until the wall is no longer being fetched or searched for."""
    expect(page.locator("#progress")).not_to_contain_text(re.compile("Step 1|Reading|Reviewing"))
    expect(page.locator("#status")).not_to_have_attribute("data-status", re.compile("checking|planning"))


def test_choices_keep_the_users_wall(page):
    open_wall(page)
    whole = order(page)
    page.select_option("#vs", "protoss")
    expect(page.locator("#status")).to_contain_text("Sealed against zealots")
    page.select_option("#against", "Zerg_Hydralisk")
    page.select_option("#at", "front")
    assert (order(page), page.input_value("#against")) == (whole, "Zerg_Hydralisk")
    click(page, "Complete this wall")
    expect(page.locator("#notice")).to_contain_text(
        "does not use your depot at 19,27 or your barracks at 21,29"
    )
    completed = order(page)
    assert completed[:2] == whole
    # The wall for the zerg's main is not wanted, so the server is spared that search.
    next_search = hold(page, WALLS)
    page.select_option("#race", "zerg")
    next_search()
    page.unroute(WALLS)
    page.select_option("#at", label=page.locator("#at option", has_text="Expansion").first.text_content())
    expect_status(page, "plugged", "sealed", "none")
    assert "expansion" in page.text_content("#walls .selected")
    page.select_option("#race", "terran")
    assert order(page) == completed


def test_an_open_wall_says_what_closes_it(page):
    open_wall(page)
    drag(page, "Barracks", -1, 0)
    page.mouse.up()
    expect(page.locator("#status")).to_contain_text("Needs 1 marine against zerglings")
    expect(page.locator("#status")).to_contain_text("for 50 minerals")
    expect(page.locator("#marks .needed")).to_have_count(1)
    click(page, "Put in 1 marine")
    expect_status(page, "plugged")
    assert len(order(page)) == 3


def test_a_failed_search_does_not_come_back_after_a_reload(page):
    open_wall(page)
    page.route(WALLS, lambda route: route.abort(), times=1)
    click(page, "Plan anew")
    expect(page.locator("#notice")).to_contain_text("does not answer")
    page.reload()
    expect_status(page, "sealed")
    expect(page.locator("#progress")).to_be_hidden()


def test_two_tabs_share_one_wall(page):
    open_wall(page)
    newer = page.context.new_page()
    newer.goto(page.url)
    expect_status(newer, "sealed")
    for key in ("n", "ArrowLeft"):
        newer.keyboard.press(key)
    expect(page.locator("#order .pick").first).to_have_text("0 depottile 18,27")
    newer.close()
    page.get_by_label("Chokes").uncheck()
    page.reload()
    expect(page.locator("#order .pick").first).to_have_text("0 depottile 18,27")
    click(page, "Undo")
    expect_status(page, "sealed")


def test_all_the_walls_of_a_file_are_saved_as_they_are_shown(page, tmp_path):
    open_wall(page)
    other = {"start_tile": [84, 9], "buildings": [{"type": "depot", "tile": [80, 20]}]}
    upload(page, json.dumps({"walls": [WALL, other]}))
    expect(page.locator("#walls .pick")).to_have_count(2)
    before = saved(page, "Save JSON", tmp_path)
    for key in ("n", "ArrowLeft"):
        page.keyboard.press(key)
    page.locator("#walls .pick").last.click()
    next_search = hold(page, WALLS)
    click(page, "Plan anew")
    after = saved(page, "Save JSON", tmp_path)
    next_search().continue_()
    expect(page.locator("#notice")).to_contain_text("click Best")
    assert order(page) == ["0 depottile 80,20"]
    assert before.name != after.name
    assert [wall["buildings"][0]["tile"] for wall in json.loads(after.read_text())["walls"]] == [
        [18, 27],
        [80, 20],
    ]


def test_what_version_0_2_kept_still_opens(page):
    scene = page.request.get(f"/api/maps/{CINDER_PASS}").json()
    key = json.dumps(
        ["0.2.0", scene["map"]["chk_hash"], "cinder_pass.scm", None, False], separators=(",", ":")
    )

    def plan(*tiles):
        buildings = [{"type": "Terran_Supply_Depot", "tile": tile, "role": "wall"} for tile in tiles]
        unset = dict.fromkeys(["vs", "chokes", "open_chokes", "moment"])
        known = {"start_tile": [8, 9], "race": "terran", "at": "main", "against": "Zerg_Zergling"}
        return known | unset | {"buildings": buildings, "plugs": []}

    kept = {
        "plan": plan([19, 27]), "past": [plan([18, 28])], "future": [plan([20, 27])],
        "options": [{"label": "8,9 terran main", "plan": plan([12, 18])}], "planning": None, "noWall": None,
        "camera": {"x": 640, "y": 900, "scale": 1.5}, "layers": {"bases": False},
    }  # fmt: skip
    page.goto(f"/#{NO_STARTS}")
    page.evaluate("([key, text]) => localStorage.setItem(key, text)", [key, json.dumps(kept)])
    page.select_option("#file", str(CINDER_PASS))
    expect(page.locator("#order .pick")).to_have_text(["0 depottile 19,27"])
    expect(page.locator("#walls .pick")).to_have_count(2)
    expect(page.get_by_label("Bases")).not_to_be_checked()
    assert page.get_attribute("#world", "transform").endswith("scale(1.5)")
    for button, tile in [("Redo", "20,27"), ("Undo", "19,27"), ("Undo", "18,28")]:
        click(page, button)
        assert order(page) == [f"0 depottile {tile}"]


def test_undo_always_returns_to_the_wall_before(page):
    open_wall(page)
    chance = random.Random(4)

    def shown_wall():
        settle(page)
        return page.evaluate("""() => [
            [...document.querySelectorAll('#order .pick')].map((row) => row.textContent),
            ['start', 'race', 'vs', 'at', 'against'].map((id) => document.getElementById(id).value),
        ]""")

    def keys(*names):
        page.locator("#map").focus()
        for name in names:
            page.keyboard.press(name)

    def choose(name):
        options = page.locator(f"#{name} option:not(:checked)").all_text_contents()
        page.select_option(f"#{name}", label=chance.choice([o for o in options if o != "As players do"][:2]))

    edits = [
        lambda: keys("n", chance.choice(["ArrowLeft", "ArrowDown", "Delete", "]", "l"])),
        lambda: (page.locator("#palette button").first.click(), keys("Enter")),
        lambda: choose(chance.choice(["vs", "at", "against", "start"])),
        lambda: click(page, chance.choice(["Plan anew", "Complete this wall"])),
    ]

    def steps():
        return page.evaluate("import('/static/state.js').then(({state}) => state.past.length)")

    walls, done = [shown_wall()], set()
    for _ in range(24):
        action = chance.choice(["edit", "edit", "edit", "undo", "undo", "reload"])
        if action == "edit":
            count = steps()
            chance.choice(edits)()
            wall = shown_wall()
            # A search may find the very wall that is shown, with other roles for its buildings.
            assert steps() - count == 1 or (steps() == count and wall == walls[-1])
            walls += [wall] * (steps() - count)
        elif action == "reload":
            page.reload()
            expect(page.locator("#status strong")).to_be_visible()
        elif len(walls) > 1:
            keys("Control+z")
            done.add(str(walls.pop()))
        assert shown_wall() == walls[-1]
    while len(walls) > 1:
        keys("Control+z")
        done.add(str(walls.pop()))
        assert shown_wall() == walls[-1]
    assert len(done) > 5


def test_the_keys_stay_with_the_wall_and_the_page_fits_a_phone(page):
    open_wall(page)
    piece(page, "Depot").click()
    page.locator("#against").focus()
    page.select_option("#against", "Protoss_Zealot")
    expect(page.locator("#map")).to_be_focused()
    for key in ("n", "ArrowLeft", "Control+z", *["ArrowDown"] * 14):
        page.keyboard.press(key)
    assert order(page)[0] == "0 depottile 19,41"
    view, depot = page.locator("#map").bounding_box(), screen_box(page, "Depot")
    assert view["y"] < depot["top"] < depot["bottom"] < view["y"] + view["height"]
    page.get_by_role("button", name="Delete 0 depot").focus()
    page.keyboard.press("Enter")
    expect_status(page, "open")
    expect(page.get_by_role("button", name="Delete 0 barracks")).to_be_focused()
    for width in (683, 360):
        page.set_viewport_size({"width": width, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") == width


def test_a_replay_slides_through_time_and_keeps_the_edits(page):
    page.goto(f"/#{REPLAY}")
    expect_status(page, "sealed")
    expect(page.locator("#clock")).to_have_text("1:24 of 8:24")
    assert page.text_content("#player option") == f"{MARKUP} (terran)"
    page.select_option("#against", "Protoss_Zealot")
    for seconds, status in [("10", "empty"), ("100", "sealed"), ("220", "open")]:
        page.fill("#time", seconds)
        expect_status(page, status)
    assert (order(page), page.input_value("#against")) == (["0 depottile 19,27"], "Protoss_Zealot")
    click(page, "Put in")
    plugs = order(page)[1:]
    for key in ("n", "ArrowLeft", "Control+z"):
        page.keyboard.press(key)
    page.fill("#time", "100")
    expect(page.locator("#order .pick")).to_have_text(["0 depottile 19,27", "1 barrackstile 21,29", *plugs])
    expect(page.locator("#redo")).to_be_enabled()
    click(page, "Undo")
    page.reload()
    expect(page.locator("#clock")).to_have_text("3:40 of 8:24, edited")

    page.keyboard.press("m")
    grey = page.locator("#crowd .own")
    grey.hover()
    page.mouse.down()
    page.mouse.move(700, 400, steps=2)
    page.mouse.up()
    assert order(page)[1:] == plugs
    grey.click()
    assert order(page)[1] == "1 depottile 8,16"


def test_a_replay_opens_on_its_review_with_the_fix_a_click_away(page):
    page.goto(f"/#{NEXT_REPLAY}")
    expect(page.locator("#review")).to_contain_text("The main wall at 1:24 is loose")
    expect(page.locator("#player option").last).to_have_text("Fenris Brood (zerg, computer)")
    assert page.text_content("#file option:checked") != page.text_content(f"#file option[value='{REPLAY}']")
    click(page, "Fix: barracks one tile right")
    expect_status(page, "sealed")


def test_a_replay_that_the_game_has_written_anew_is_read_again(page, folder):
    page.goto(f"/#{LAST_REPLAY}")
    expect_status(page, "sealed")
    page.keyboard.press("n")
    page.keyboard.press("Delete")
    walled_game(sample_scenario(folder), name="Somebody else").save(folder / "LastReplay.rep")
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator("#player option").first).to_have_text("Somebody else (terran)")
    expect_status(page, "sealed")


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
