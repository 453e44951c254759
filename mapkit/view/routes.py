"""What the page can ask. Every failure is answered as `{"error": {"code", "message"}}`."""

import mimetypes
from functools import lru_cache, partial
from typing import Any

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException

from mapkit.errors import as_map_error
from mapkit.formats import JSON_BYTES
from mapkit.game import WallPlan
from mapkit.map import Map
from mapkit.planning.walls import Wall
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
_VERDICTS_KEPT = 8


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

    def posted_plan(number: int) -> WallPlan:
        with maps.using(number) as game_map:
            return answers.read_plan(game_map, request.get_data())

    # Cached, because the enemy's ground needs the same verdict again, and a drag often returns to a tile.
    @lru_cache(_VERDICTS_KEPT)
    def judged(game_map: Map, plan: WallPlan) -> Wall:
        return game_map.check(plan)

    def verdict(game_map: Map) -> Wall:
        return judged(game_map, answers.read_plan(game_map, request.get_data()))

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

    @app.post("/api/maps/<int:number>/check")
    def check(number: int) -> Any:
        with maps.using(number) as game_map:
            return answers.about(game_map, verdict(game_map))

    @app.post("/api/maps/<int:number>/enemy")
    def enemy(number: int) -> Any:
        with maps.using(number) as game_map:
            return {
                "boxes": pictures.enemy_ground(game_map.facts, verdict(game_map), game_map.terrain.bounds)
            }

    @app.post("/api/maps/<int:number>/creep")
    def creep(number: int) -> Any:
        plan = posted_plan(number)
        with maps.using(number) as game_map:
            return answers.creep(game_map, plan)

    @app.post("/api/maps/<int:number>/picture")
    def picture(number: int) -> Response:
        with maps.using(number) as game_map:
            facts = to_draw(game_map)
            drawn = pictures.draw_walls(facts, [verdict(game_map)])
        return Response(scene.as_png(drawn), mimetype="image/png")

    @app.post("/api/maps/<int:number>/moment/<int:slot>/<int:seconds>")
    def moment(number: int, slot: int, seconds: int) -> Any:
        plan = posted_plan(number)
        with maps.using(number) as game_map:
            return answers.moment(game_map, slot, seconds, plan)

    @app.get("/api/maps/<int:number>/reviews")
    def reviews(number: int) -> Any:
        return search(number, answers.reviews)

    @app.post("/api/maps/<int:number>/open")
    def open_file(number: int) -> Any:
        return search(number, partial(answers.open_plans, data=request.get_data()))

    @app.post("/api/maps/<int:number>/walls")
    def walls(number: int) -> Any:
        plan, alternatives = posted_plan(number), "alternatives" in request.args
        return search(number, partial(completion.find_walls, plan=plan, alternatives=alternatives))

    @app.post("/api/maps/<int:number>/layout")
    def layout(number: int) -> Any:
        return search(number, partial(answers.find_layout, plan=posted_plan(number)))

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
