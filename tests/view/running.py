"""`mapkit view` as a real process. MAPKIT_COMMAND names an installed `mapkit` to test instead of this one."""

import os
import subprocess
import sys
from contextlib import contextmanager

#: How long a test waits for anything. Only a failing test waits that long, so it allows for a busy machine.
PATIENCE_SECONDS = 120
INSTALLED = os.environ.get("MAPKIT_COMMAND")
COMMAND = [INSTALLED] if INSTALLED else [sys.executable, "-m", "mapkit"]


def start(*arguments):
    command = [*COMMAND, "view", "--no-browser", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@contextmanager
def serving(*arguments):
    """The page's address. The server must stop cleanly when told to, having complained of nothing."""
    with start("--port", 0, *arguments) as server:
        try:
            address = server.stdout.readline().strip()
            assert address, server.stderr.read()
            yield address
        finally:
            server.terminate()
            # The search processes share the pipes, so this also waits for them.
            complaints = server.communicate(timeout=PATIENCE_SECONDS)[1]
    assert complaints == "serving; Ctrl-C stops\n"
    assert server.returncode == 0 or sys.platform == "win32"
