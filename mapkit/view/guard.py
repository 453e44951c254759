"""Who may talk to the server.

It listens on loopback only, but any web site that the user has open can send requests there, or make its own
name resolve to 127.0.0.1. The browser always says which name it used and which site is asking.
"""

import re

from flask import Response, abort, request

_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    # Nothing may be cached: a later run on the same port can have other maps under the same numbers.
    "Cache-Control": "no-store",
}


def refuse_strangers() -> None:
    host = request.headers.get("Host", "").lower()
    # Any port will do, so that the page also works through a forwarded one.
    if not _OWN_HOST.fullmatch(host):
        abort(403, "this server answers only to 127.0.0.1 and localhost")
    foreign = request.headers.get("Origin", f"http://{host}") != f"http://{host}"
    # A picture or a link on another site is fetched without an Origin. Only the link to the page is harmless.
    embedded = request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
    if foreign or (embedded and request.path != "/"):
        abort(403, "this server answers only its own page")


def restrict_page(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
