"""Draw the manual's pictures from the sample maps: `python docs/images/draw_readme.py`."""

import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

HERE = Path(__file__).parent
SAMPLES = HERE.parents[1] / "sample_maps"
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def mapkit(command, file, *options):
    subprocess.run(["mapkit", command, SAMPLES / file, *options], check=True, stdout=subprocess.DEVNULL)


def save(source, name, width=1100):
    image = Image.open(source).convert("RGB")
    image.thumbnail((width, 2 * width))
    image.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE).save(HERE / name, optimize=True)


with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
    drawn = Path(scratch, "drawn.png")
    mapkit("analyze", "four_winds.scx", "--png", drawn)
    save(drawn, "analyze.png", 640)
    mapkit("wall", "twin_mesas.scx", "--race", "terran", "--start", "11", "--png", drawn)
    save(drawn, "wall.png")
    mapkit("guide", "twin_mesas.scx", "--race", "terran", "--vs", "protoss", "--out-dir", scratch)
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
    page = browser.new_page(viewport={"width": 1120, "height": 800}, color_scheme="dark")
    page.goto(Path(scratch, "twin_mesas/index.html").as_uri())
    save(io.BytesIO(page.locator("section").last.screenshot()), "guide.png")

    sys.path[:0] = [str(SAMPLES), str(SAMPLES.parent / "tests")]
    from replay.recorder import Game, sample_scenario

    game = Game(sample_scenario(Path(scratch)))
    game.player(0, "terran", "Terran").build(1400, "depot", 19, 27).build(2000, "barracks", 20, 29)
    game.player(1, "zerg", "Zerg")
    played = game.save(Path(scratch, "game.rep"))
    mapkit("replay", played, "--tilesets", scratch, "--schematic", "--png", drawn)
    save(drawn, "replay.png")
    command = ["mapkit", "view", played, "--tilesets", scratch, "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.goto(server.stdout.readline())
            page.locator("#marks .needed").wait_for()
            page.get_by_label("Game art").uncheck()
            page.wait_for_load_state("networkidle")
            save(io.BytesIO(page.screenshot()), "view.png", 1280)
        finally:
            server.terminate()
