"""Outside programs that some tests need, such as jq, a compiler or a browser."""

import os

import pytest


def need(is_there, what):
    """Skip the test if a tool is missing, or fail it when MAPKIT_REQUIRE_TOOLS is set, as it is in CI."""
    if not is_there:
        (pytest.fail if os.environ.get("MAPKIT_REQUIRE_TOOLS") else pytest.skip)(f"needs {what}")
