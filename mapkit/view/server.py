"""Starting and stopping the server."""

import errno
import logging
import signal
import socket
from collections.abc import Callable
from contextlib import closing

from flask import Flask
from waitress.server import BaseWSGIServer, create_server

from mapkit.errors import MapError
from mapkit.formats import JSON_BYTES
from mapkit.view.open_maps import OpenMaps
from mapkit.view.routes import make_app
from mapkit.view.searches import MOST_WAITING, Searches

_LOOPBACK = "127.0.0.1"
# A browser keeps a page's edits under its address, so one usual port lets them outlast a restart.
_USUAL_PORT = 8642
_THREADS_FOR_CHECKS = 4


def serve(maps: OpenMaps, port: int | None, on_ready: Callable[[str], None]) -> None:
    """Serve until Ctrl-C or SIGTERM. `on_ready` gets the page's address. Port 0 is any that is free."""
    # A few requests waiting for a thread are normal when the page asks for its terrain.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with closing(Searches()) as searches:
        app = make_app(maps, searches)
        try:
            server = _listen(app, _USUAL_PORT if port is None else port)
        except MapError:
            if port is not None:
                raise
            server = _listen(app, 0)

        def stop(*_: object) -> None:
            # The server waits for its threads before it stops, and they may be waiting for a search.
            searches.close()
            raise KeyboardInterrupt

        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, stop)
        with closing(server):
            on_ready(f"http://{_LOOPBACK}:{server.getsockname()[1]}/")
            server.run()


def _listen(app: Flask, port: int) -> BaseWSGIServer:
    try:
        server = create_server(
            app,
            sockets=[bound(port)],
            threads=MOST_WAITING + _THREADS_FOR_CHECKS,
            max_request_body_size=JSON_BYTES + 1,
            max_request_header_size=65_536,
            # Keeps reading a connection during its request, to notice when the page cancels a search.
            channel_request_lookahead=1,
            ident="mapkit",
        )
    except OSError as error:
        cause = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror
        raise MapError(
            "no_port", f"cannot listen on port {port}: {cause}; choose another with --port"
        ) from None
    assert isinstance(server, BaseWSGIServer)
    return server


def bound(port: int) -> socket.socket:
    """Address reuse lets a restarted server have its port at once, but on Windows lets two share one."""
    listener = socket.socket()
    try:
        listener.setsockopt(socket.SOL_SOCKET, getattr(socket, "SO_EXCLUSIVEADDRUSE", socket.SO_REUSEADDR), 1)
        listener.bind((_LOOPBACK, port))
        listener.listen()
    except OSError:
        listener.close()
        raise
    return listener
