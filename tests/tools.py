"""Outside programs that some tests need, such as jq, a compiler or a browser."""

import os
import shutil
from contextlib import contextmanager

import pytest


def need(is_there, what):
    """Skip the test if a tool is missing, or fail it when MAPKIT_REQUIRE_TOOLS is set, as it is in CI."""
    if not is_there:
        (pytest.fail if os.environ.get("MAPKIT_REQUIRE_TOOLS") else pytest.skip)(f"needs {what}")


@contextmanager
def chromium():
    """A browser that asks nothing of the network by itself."""
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser")
    need(path, "Chromium")
    flags = [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
    ]
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=flags) as browser,
    ):
        yield browser
