"""Draw the README's and the tutorial's pictures from the sample maps: `python docs/images/draw_readme.py`."""

import io
import shutil
import subprocess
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
