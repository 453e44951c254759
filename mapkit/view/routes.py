"""What the page can ask. Every failure is answered as `{"error": {"code", "message"}}`."""

import mimetypes
from collections.abc import Callable
from functools import partial
from typing import Any

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException

from mapkit.errors import as_map_error
from mapkit.formats import JSON_BYTES
from mapkit.map import Map
from mapkit.report import header, pictures, printable
from mapkit.view import answers, completion, scene
from mapkit.view.guard import refuse_strangers, restrict_page
from mapkit.view.open_maps import OpenMaps, refuse_if_changed
from mapkit.view.searches import Job, Searches

_STATUSES = {
    "unknown_map": 404,
    "map_changed": 409,
    "busy": 429,
    "internal": 500,
    "worker_died": 500,
    "too_slow": 503,
}
# Questions about the posted plan: those that are answered at once, and those that take a search.
_QUICK = {"check": answers.about, "enemy": answers.enemy_ground, "creep": answers.creep}
_SLOW: dict[str, Callable[..., Any]] = {"walls": completion.find_walls, "layout": answers.find_layout}


def make_app(maps: OpenMaps, searches: Searches) -> Flask:
    # Windows takes this from its registry, where it is often wrong, and browsers then refuse the modules.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = JSON_BYTES
    app.before_request(refuse_strangers)
    app.after_request(restrict_page)
    app.register_error_handler(Exception, _failure)

    @app.before_request
    def refuse_old_pages() -> None:
        """A page names the edition of the file that it shows, and reads the file again if that is refused."""
        if (stamp := request.args.get("stamp")) and "number" in (request.view_args or {}):
            refuse_if_changed(maps.edition((request.view_args or {})["number"]).path, stamp)

    def to_draw(game_map: Map) -> header.MapFacts:
        return game_map.facts if "art" in request.args else game_map.facts._replace(art=None)

    def search(number: int, job: Job) -> Any:
        has_gone = request.environ.get("waitress.client_disconnected", lambda: False)
        return searches.run(maps.edition(number), job, has_gone)

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/colors.css")
    def colors() -> Response:
        return Response(scene.stylesheet(), mimetype="text/css")

    @app.get("/api/catalog")
    def catalog() -> Any:
        files = list(map(printable, maps.names()))
        return scene.catalog() | {"files": files, "cleared": maps.cleared, "most_file_bytes": JSON_BYTES}

    @app.get("/api/maps/<int:number>")
    def describe(number: int) -> Any:
        stamp = maps.edition(number).stamp
        with maps.using(number) as game_map:
            return scene.describe_map(game_map) | {"stamp": stamp}

    @app.get("/api/maps/<int:number>/unchanged")
    def unchanged(number: int) -> Any:
        return {}

    @app.get("/api/maps/<int:number>/terrain")
    @app.get("/api/maps/<int:number>/terrain/<int:column>/<int:row>")
    def terrain(number: int, column: int | None = None, row: int = 0) -> Response:
        with maps.using(number) as game_map:
            facts = to_draw(game_map)
        # The terrain never changes, so painting it need not keep the map from a check.
        picture = scene.terrain_picture(facts, None if column is None else (column, row))
        return Response(scene.as_png(picture), mimetype="image/png")

    @app.get("/api/maps/<int:number>/sprite/<name>")
    def sprite(number: int, name: str) -> Response:
        with maps.using(number) as game_map:
            return Response(scene.as_png(scene.sprite(game_map.facts, name)), mimetype="image/png")

    @app.post("/api/maps/<int:number>/<any(check, enemy, creep, walls, layout):question>")
    def about_plan(number: int, question: str) -> Any:
        with maps.using(number) as game_map:
            plan = answers.read_plan(game_map, request.get_data())
            if question in _QUICK:
                return _QUICK[question](game_map, plan)
        options = {"alternatives": True} if "alternatives" in request.args else {}
        return search(number, partial(_SLOW[question], plan=plan, **options))

    @app.post("/api/maps/<int:number>/picture")
    def picture(number: int) -> Response:
        with maps.using(number) as game_map:
            wall = answers.judged(game_map, answers.read_plan(game_map, request.get_data()))
            drawn = pictures.draw_walls(to_draw(game_map), [wall])
        return Response(scene.as_png(drawn), mimetype="image/png")

    @app.post("/api/maps/<int:number>/moment/<int:slot>/<int:seconds>")
    def moment(number: int, slot: int, seconds: int) -> Any:
        with maps.using(number) as game_map:
            return answers.moment(game_map, slot, seconds, answers.read_plan(game_map, request.get_data()))

    @app.get("/api/maps/<int:number>/reviews")
    def reviews(number: int) -> Any:
        return search(number, answers.reviews)

    @app.post("/api/maps/<int:number>/open")
    def open_file(number: int) -> Any:
        return search(number, partial(answers.open_plans, data=request.get_data()))

    @app.get("/api/maps/<int:number>/features")
    def features(number: int) -> Any:
        return search(number, answers.find_features)

    return app


def _failure(error: Exception) -> tuple[Any, int]:
    if isinstance(error, HTTPException):
        code, message, status = error.name.lower().replace(" ", "_"), error.description, error.code or 500
    else:
        cause = as_map_error(error)
        code, message, status = cause.code, cause.message, _STATUSES.get(cause.code, 422)
    return {"error": {"code": code, "message": message}}, status
