"""`Map`, the one object that a library user holds. Each analysis is computed on first use."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any, Literal

import mapkit
from mapkit import arguments, planning, report
from mapkit.analysis import (
    Area,
    Balance,
    Base,
    Choke,
    DepotSite,
    Distances,
    MapAnalysis,
    Passage,
    Route,
    Start,
    Symmetry,
    find_balance,
    find_passages,
    find_path,
    judge_starts,
    make_planes,
    other_sites,
)
from mapkit.errors import MapError, Notice
from mapkit.formats import MapFile, TileTables, read_map, read_map_file, read_recording
from mapkit.game import RACES, USUAL_SLACK_PX, Neutral, Race, Tile, Unit, UnitType, WallPlan
from mapkit.ground import Ground, Ints, Terrain, decode_terrain, fingerprint, snapshot_terrain
from mapkit.tilesets import HOW_TO_GET_TABLES, ArtSearch, find_tables

if TYPE_CHECKING:
    import networkx
    from numpy.typing import NDArray
    from PIL.Image import Image

    from mapkit import Feature, Layout, Replay, Spots, Threat, Wall

    #: What `Map.to_json` and `Map.picture` show: the name of a command, or a result.
    Subject = str | Wall | Iterable[Wall] | Layout | Iterable[Layout] | Route | Threat

Units = str | UnitType | Iterable[str | UnitType]
Point = tuple[int, int]
#: A start, its tile, or its clock position: `(8, 9)`, `11` or "11 o'clock".
StartName = Start | Point | int | str

_SUBJECTS = (
    "info, terrain, bases, chokes, features or spots, or what walls, check, layouts, path or threat returned"
)


def load(
    source: str | os.PathLike[str] | bytes,
    *,
    tilesets: str | os.PathLike[str] | None = None,
    schematic: bool = False,
) -> Map:
    """Read a map, a bare scenario, a replay or a snapshot from a path or from bytes, or raise `MapError`.

    `tilesets` names the folder with the tile tables, if they are not in a place where mapkit looks anyway.
    With `schematic`, pictures do not use the game's art.
    """
    folder = None if tilesets is None else arguments.path(tilesets, "tilesets")
    if isinstance(source, bytes | bytearray | memoryview):
        path, map_file = None, read_map(bytes(source))
    else:
        path = arguments.path(source, "the source, unless it is bytes,")
        map_file = read_map_file(path)
    tables = map_file.tables
    if tables is None and map_file.grids is None:
        tables = find_tables(map_file.scenario.tileset, explicit=folder, map_path=path)
    art = None if arguments.flag(schematic, "schematic") else ArtSearch(map_file, tables, folder, path)
    return Map(map_file, tables, path.name if path else "-", art=art)


class Map:
    """A map and what follows from it; make one with `load`.

    Without tile tables, `bases` and `starts` come from the resources alone, and whatever else needs the
    terrain raises `MapError`.
    """

    def __init__(
        self,
        map_file: MapFile,
        tables: TileTables | None,
        file: str,
        neutrals: tuple[Neutral, ...] | None = None,
        analysis: MapAnalysis | None = None,
        art: ArtSearch | None = None,
    ) -> None:
        """`without` passes the `neutrals` that are left, and `cleared` passes their `analysis` too."""
        self._map_file, self._tables, self._cleared_analysis = map_file, tables, analysis
        self._art = art
        scenario = self._scenario = map_file.scenario
        #: Whether the terrain is known, from tile tables or from a snapshot.
        self.has_terrain: bool = tables is not None or map_file.grids is not None
        self.name: str = scenario.name
        self.description: str = scenario.description
        self.file: str = file
        self.hash: str | None = map_file.hash
        self.chk_hash: str = map_file.chk_hash
        self.size_tiles: tuple[int, int] = scenario.size_tiles
        self.tileset: str = scenario.tileset
        self.tile_tables: str | None = tables.digest if tables else None
        self.neutrals: tuple[Neutral, ...] = scenario.neutrals if neutrals is None else neutrals
        starts = judge_starts(scenario.start_markers, scenario.neutrals)
        self.start_tiles: tuple[Tile, ...] = starts.players
        self._start_warnings = starts.warnings

    def __repr__(self) -> str:
        return f"<Map {self.name!r} {self.size_tiles[0]}x{self.size_tiles[1]}>"

    def without(self, neutrals: Iterable[Neutral | int]) -> Map:
        """This map once these neutrals, given as objects or ids, are mined out or destroyed.

        It is analysed afresh, so its bases, areas and chokes have ids of their own. Neutrals keep theirs.
        """
        gone = arguments.neutral_ids(neutrals, self.neutrals)
        left = tuple(neutral for neutral in self.neutrals if neutral.id not in gone)
        return Map(self._map_file, self._tables, self.file, left, art=self._art)

    @cached_property
    def cleared(self) -> Map:
        """This map once every obstacle that can be mined out or destroyed is gone, as `--cleared` sees it.

        The bases keep their resources and their ids. Areas and chokes have ids of their own.
        """
        analysis = self.analysis.cleared
        left = tuple(neutral for neutral in self.neutrals if neutral not in analysis.assumed_gone)
        return Map(self._map_file, self._tables, self.file, left, analysis, self._art)

    def _cleared_if(self, cleared: bool) -> Map:
        return self.cleared if arguments.flag(cleared, "cleared") else self

    def _cleared_for(self, gone: Iterable[int]) -> Map:
        """A plan that takes more neutrals to be gone than is usual was made for the cleared map."""
        return self if {n.id for n in self.analysis.ground.neutrals}.isdisjoint(gone) else self.cleared

    @cached_property
    def warnings(self) -> tuple[Notice, ...]:
        """Why the answers for this map may be off."""
        return self.file_warnings + (() if self._cleared_analysis else self._base_analysis.warnings)

    @cached_property
    def file_warnings(self) -> tuple[Notice, ...]:
        """Those of `warnings` that are known without analysing the map."""
        found = [*self._scenario.warnings, *self._start_warnings]
        if not self.has_terrain:
            message = f"no {self.tileset} tile tables, so the terrain is unknown; {HOW_TO_GET_TABLES}"
            found.append(Notice("no_tile_tables", message))
        elif unknown := int(self.terrain.unknown.sum()):
            message = (
                f"{unknown} tiles are not in these tile tables and count as unwalkable;"
                " a Remastered map needs the newer tables, which `mapkit tilesets download` fetches"
            )
            found.append(Notice("unknown_tiles", message))
        return tuple(found)

    @cached_property
    def fingerprint(self) -> str | None:
        """What a bot recognises the map by, whatever file it came in. None if the terrain is unknown."""
        if not self.has_terrain:
            return None
        return fingerprint(self.terrain, self._scenario.neutrals, self._scenario.start_by_slot.values())

    @cached_property
    def terrain(self) -> Terrain:
        if self._map_file.grids is not None:
            return snapshot_terrain(self._map_file.grids)
        if self._tables is None:
            raise MapError("no_tile_tables", f"no {self.tileset} tile tables were found; {HOW_TO_GET_TABLES}")
        return decode_terrain(self._scenario.tile_ids, self._tables)

    @cached_property
    def analysis(self) -> MapAnalysis:
        """For mapkit's own reports and pictures. It is internal, and may change in any release."""
        return self._cleared_analysis or MapAnalysis(Ground(self.terrain, self.neutrals), self.start_tiles)

    @cached_property
    def _base_analysis(self) -> MapAnalysis:
        """The analysis, or without tile tables one that takes the ground to be all open."""
        if not self.has_terrain:
            return MapAnalysis(
                Ground(Terrain.flat(*self.size_tiles), self.neutrals), self.start_tiles, terrain_known=False
            )
        return self.analysis

    @cached_property
    def facts(self) -> report.header.MapFacts:
        """What every document and picture says of this map. It is internal too."""
        hashes = self.hash, self.chk_hash
        header = report.header.MapHeader(
            self.name, self.file, *hashes, self.size_tiles, self.tileset, self.tile_tables, self.fingerprint
        )
        return report.header.MapFacts(header, self.neutrals, self._base_analysis, self._art)

    @property
    def bases(self) -> tuple[Base, ...]:
        """The starts' bases first, then the others in reading order."""
        return self._base_analysis.bases

    @property
    def starts(self) -> tuple[Start, ...]:
        return self._base_analysis.starts

    @property
    def distances(self) -> Distances:
        return self._base_analysis.distances

    @property
    def areas(self) -> tuple[Area, ...]:
        return self.analysis.areas

    @property
    def chokes(self) -> tuple[Choke, ...]:
        return self.analysis.chokes

    @property
    def area_by_tile(self) -> Ints:
        """Area ids indexed `[y, x]`, -1 where there is none. The array is read-only."""
        view = self.analysis.partition.area_by_tile.view()
        view.setflags(write=False)
        return view

    def area_at(self, px: Point) -> Area | None:
        """The area at a pixel, or at the centre of a `Tile`."""
        area = self.analysis.partition.area_at(arguments.pixel(px, "px"))
        return None if area is None else self.areas[area]

    def area_graph(self) -> networkx.MultiGraph[int]:
        """A new graph of area ids. Each edge is keyed by choke id and has `choke` and `width_px`."""
        import networkx

        graph: networkx.MultiGraph[int] = networkx.MultiGraph()
        graph.add_nodes_from((area.id, {"area": area}) for area in self.areas)
        for choke in self.chokes:
            graph.add_edge(*choke.areas, key=choke.id, choke=choke, width_px=choke.width_px)
        return graph

    def start_at(self, tile: StartName) -> Start:
        """The start whose depot's top-left tile is `tile`, or the one at a clock position such as 11."""
        name = tile.tile if isinstance(tile, Start) else tile
        found = arguments.start_tile(name, self.start_tiles, self.size_tiles)
        return next(start for start in self.starts if start.tile == found)

    def other_sites(self, base: Base | int, *, avoid: Iterable[Point] = ()) -> tuple[DepotSite, ...]:
        """Further depot sites for a base or its id, best first, none of them on a tile in `avoid`."""
        tiles = arguments.each(avoid, arguments.tile_under, "avoid")
        base_id = base.id if isinstance(base, Base) else arguments.whole(base, "base")
        return other_sites(self._base_analysis, base_id, tiles)

    @cached_property
    def passages(self) -> tuple[Passage, ...]:
        """By choke id: the largest unit that passes, now and once cleared, and what clearing costs."""
        return find_passages(self.analysis.ground, self.analysis.partition)

    def path(self, start: Point, end: Point, unit: str | UnitType = "scv", *, cleared: bool = False) -> Route:
        """The shortest route between two pixels for a unit's real box. A `Tile` stands for its centre.

        With `cleared`, all that can be mined out or destroyed counts as gone.
        """
        ends = arguments.pixel(start, "start"), arguments.pixel(end, "end")
        kind = arguments.kind(unit, "unit")
        return find_path(self.analysis, *ends, kind, cleared=arguments.flag(cleared, "cleared"))

    @cached_property
    def features(self) -> tuple[Feature, ...]:
        from mapkit.analysis.features import find_features

        return find_features(self.analysis, self.passages, self.symmetry, self.balance)

    @cached_property
    def symmetry(self) -> Symmetry:
        return self.analysis.symmetry

    @cached_property
    def balance(self) -> tuple[Balance, ...]:
        """Each start's resources, space and distances, in the order of `starts`."""
        return find_balance(self.analysis)

    def walls(self, race: Race, **options: Any) -> tuple[Wall, ...]:
        """A proved wall, or the reason why there is none, for each start or for `start` or `base` alone.

        The options are those of `mapkit wall`: `vs`, `at`, `base`, `start`, `style`, `against`, `buildings`,
        `keep`, `plug`, `max_plugs`, `slack`, `spawn`, `defenses`, `alternatives`, `avoid`, `within` and
        `cleared`. What is left out comes from the match-up of `race` against `vs`.
        """
        request = planning.walls.wall_request(race, **options)
        return planning.walls.plan_walls(self.analysis, request)

    @cached_property
    def default_walls(self) -> tuple[Wall, ...]:
        """What `analyze` plans unless it is told otherwise: each race's wall at every main and front."""
        # Walls at one place share floods of the map, so they are planned one after another.
        asked = product(self.starts, ("main", "front"), RACES)
        walls = [wall for start, at, race in asked for wall in self.walls(race, at=at, start=start)]
        return tuple(sorted(walls, key=lambda wall: (RACES.index(wall.race), wall.at != "main")))

    def check(
        self,
        plan: WallPlan,
        *,
        against: Units | None = None,
        cleared: bool = False,
        slack: int = USUAL_SLACK_PX,
    ) -> Wall:
        """Judge any set of buildings as a wall for one start.

        `against` is one unit or several, and replaces the plan's own. `slack` is the pixels that the
        plugs should be allowed to be off.
        """
        plan = arguments.wall_plan(plan)
        game_map = self._cleared_if(cleared)._cleared_for(plan.assumed_gone)
        start = game_map.start_at(plan.start_tile)
        return planning.walls.check_wall(game_map.analysis, start, plan, arguments.attackers(against), slack)

    def layouts(
        self,
        race: Race,
        *,
        start: StartName | None = None,
        buildings: Sequence[str | UnitType] | None = None,
        at: str | int | None = None,
        vs: Race | None = None,
        wall: bool = True,
        cleared: bool = False,
    ) -> tuple[Layout, ...]:
        """A whole main in build order, round its wall, for each start or for `start` alone.

        `buildings` replaces the default late-game base; name a type once for each that is wanted. `at` and
        `vs` choose the wall, as for `walls`, and `wall=False` leaves it out.
        """
        request, kinds = (
            planning.walls.wall_request(race, at=at, vs=vs),
            arguments.kinds(buildings, "buildings"),
        )
        if not (wall := arguments.flag(wall, "wall")) and (at is not None or vs is not None):
            raise MapError("bad_argument", "`at` and `vs` choose the wall, so they need one")
        game_map = self._cleared_if(cleared)
        starts = game_map.starts if start is None else (game_map.start_at(start),)
        return tuple(planning.layout.plan_layout(game_map.analysis, s, request, kinds, wall) for s in starts)

    @cached_property
    def spots(self) -> Spots:
        """Mineral lines, defence sites, choke blocks, scouting spots and building slots, for bots."""
        return self.spots_around(self.default_walls)

    def spots_around(self, walls: Iterable[Wall], *, slack: int = USUAL_SLACK_PX) -> Spots:
        """`spots`, with sites and slots that keep clear of these walls, and blocks with `slack` pixels."""

        def checked(wall: object, what: str) -> Wall:
            return wall if isinstance(wall, mapkit.Wall) else arguments.refuse(what, "a mapkit.Wall", wall)

        walls = arguments.each(walls, checked, "walls")
        return planning.spots.find_spots(self.analysis, walls, planning.walls.slack_px(slack))

    def threat(
        self, enemies: Iterable[Unit], *, unit: str | UnitType = "marine", seconds: float = 0
    ) -> Threat:
        """The damage that `enemies` can do to `unit` on each tile, if they first move for `seconds`."""
        units, kind = arguments.each(enemies, arguments.unit, "enemies"), arguments.kind(unit, "unit")
        return planning.threat.Threat(
            self.analysis.opening_ground, units, kind, arguments.number(seconds, "seconds")
        )

    def planes(
        self,
        *,
        resolution: Literal["tile", "walk"] = "tile",
        scaled: bool = False,
        size: tuple[int, int] | None = None,
        orientation: int = 0,
    ) -> dict[str, NDArray[Any]]:
        """Named arrays for learning. `size` pads to a width and height; `orientation` is 0 to 7."""
        size = None if size is None else arguments.size(size, "size")
        scaled, orientation = arguments.flag(scaled, "scaled"), arguments.whole(orientation, "orientation")
        return make_planes(self.analysis, arguments.word(resolution, "resolution"), scaled, size, orientation)

    @cached_property
    def replay(self) -> Replay | None:
        """The players and what they built, or None if this map was not read from a replay."""
        if self._map_file.replay is None:
            return None
        recording = read_recording(self._map_file.replay)
        return mapkit.Replay(recording, self._scenario.start_by_slot, self.analysis)

    def to_json(self, subject: Subject, **options: Any) -> dict[str, Any]:
        """The document that a command prints, as dicts and lists.

        `subject` is "info", "terrain", "bases", "chokes", "features" or "spots", or what `walls`, `check`,
        `layouts`, `path` or `threat` returned. "bases" takes the option `avoid`, "spots" `slack` and the
        `race` to draw, and a threat takes `levels`, `start`, `end` and `caution`.
        """
        answer = self.answer(subject, **options)
        return report.header.document(self.facts.header, answer.warnings, answer.report)

    def picture(self, subject: Subject, **options: Any) -> Image:
        """The Pillow image that a command's `--png` saves. The arguments are those of `to_json`."""
        return self.answer(subject, **options).draw()

    def answer(self, subject: Subject, **options: Any) -> report.Answer:
        """The report, the picture and the warnings for the arguments of `to_json`. It is internal."""
        if isinstance(subject, str):
            answer = self._answer_command(subject, options)
        elif isinstance(subject, Route):
            answer = self._answer(report.path.Report(subject), "draw_path", subject)
        elif isinstance(subject, Iterable):
            answer = self._answer_plans(tuple(subject))
        elif isinstance(subject, mapkit.Threat):
            answer = self._answer_threat(subject, options)
        else:
            answer = self._answer_plans((subject,))
        for name in options:  # Each kind of subject has taken out the options that it knows.
            raise MapError("bad_argument", f"this subject has no option {name!r}")
        return answer

    def _answer(self, found: Any, draw: str, *shown: Any, analysed: bool = True) -> report.Answer:
        """`draw` names the function in `report.pictures`, so that only those who draw wait for its import."""
        warnings = self.warnings if analysed else self.file_warnings
        return report.Answer(found, lambda: getattr(report.pictures, draw)(self.facts, *shown), warnings)

    def _answer_command(self, name: str, options: dict[str, Any]) -> report.Answer:
        match name:
            case "info":
                info = report.info.Report(self.description, self.start_tiles, self.neutrals)
                return self._answer(info, "draw_info", analysed=False)
            case "terrain":
                return self._answer(report.terrain.report(self.terrain), "draw_terrain", analysed=False)
            case "bases":
                avoid = arguments.each(options.pop("avoid", ()), arguments.tile_under, "avoid")
                return self._answer(report.bases.report(self._base_analysis, avoid), "draw_bases")
            case "chokes":
                return self._answer(report.chokes.report(self.analysis, self.passages), "draw_chokes")
            case "features":
                features = report.features.Report(self.features, self.symmetry, self.balance)
                return self._answer(features, "draw_features", self.features, self.symmetry)
            case "spots":
                race = arguments.optional(options.pop("race", None), arguments.race)
                slack, walls = options.pop("slack", None), self.default_walls
                spots = self.spots if slack is None else self.spots_around(walls, slack=slack)
                return self._answer(report.spots.Report(spots), "draw_spots", spots, walls, race)
        arguments.refuse("the subject", _SUBJECTS, name)

    def _answer_plans(self, plans: tuple[Any, ...]) -> report.Answer:
        found: Any
        if all(isinstance(plan, mapkit.Wall) for plan in plans):
            found, draw = report.wall.Report(plans), "draw_walls"
        elif all(isinstance(plan, mapkit.Layout) for plan in plans):
            found, draw = report.layout.Report(plans), "draw_layouts"
        else:
            arguments.refuse("the subject", _SUBJECTS, plans[0] if len(plans) == 1 else plans)
        gone = (neutral.id for plan in plans for neutral in plan.assumed_gone)
        return self._cleared_for(gone)._answer(found, draw, plans)

    def _answer_threat(self, threat: Threat, options: dict[str, Any]) -> report.Answer:
        start, end = (
            arguments.optional(options.pop(name, None), arguments.pixel, name) for name in ("start", "end")
        )
        if end and not start:
            raise MapError("bad_argument", "`end` needs a `start`")
        levels = arguments.each(options.pop("levels", 0), arguments.number, "levels")
        caution = arguments.number(options.pop("caution", 32), "caution")
        found, warnings = report.threat.report(threat, levels, start, end, caution)
        answer = self._answer(found, "draw_threat", threat, found.threat, start, analysed=False)
        return answer.with_warnings(warnings)
