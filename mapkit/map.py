"""`Map`, the one object that a library user holds. Each analysis is computed on first use."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal

from mapkit import arguments
from mapkit.analysis import Base, MapAnalysis, Start, judge_starts
from mapkit.errors import MapError, Notice
from mapkit.formats import MapFile, TileTables, read_map, read_map_file
from mapkit.game import RACES, Tile
from mapkit.ground import Ground, Terrain, decode_terrain, fingerprint, snapshot_terrain
from mapkit.tilesets import HOW_TO_GET_TABLES, find_tables

if TYPE_CHECKING:
    import networkx
    from numpy.typing import NDArray
    from PIL.Image import Image

    from mapkit.analysis import (
        Area,
        Balance,
        Choke,
        DepotSite,
        Distances,
        Passage,
        Route,
        Symmetry,
    )
    from mapkit.analysis.features import Feature
    from mapkit.game import Building, Neutral, Race, Unit, UnitType, WallPlan
    from mapkit.ground import Ints
    from mapkit.planning.layout import Layout
    from mapkit.planning.spots import Spots
    from mapkit.planning.threat import Threat
    from mapkit.planning.walls import Wall
    from mapkit.replays import Replay

    Units = str | UnitType | Iterable[str | UnitType]
    #: What `Map.to_json` and `Map.picture` show: the name of a command, or a result.
    Subject = (
        Literal["info", "terrain", "bases", "chokes", "features", "spots"]
        | Wall
        | Iterable[Wall]
        | Layout
        | Iterable[Layout]
        | Route
        | Threat
    )

Point = tuple[int, int]
#: A start, its tile, or its clock position: `(8, 9)`, `11` or "11 o'clock".
StartName = Start | Point | int | str


def load(source: str | os.PathLike[str] | bytes, *, tilesets: str | os.PathLike[str] | None = None) -> Map:
    """Read a map, a bare scenario, a replay or a snapshot from a path or from bytes, or raise `MapError`.

    `tilesets` names the folder with the tile tables, if they are not in a place where mapkit looks anyway.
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
    return Map(map_file, tables, path.name if path else "-")


class Map:
    """A map and what follows from it; make one with `load`.

    Without tile tables, `bases` and `starts` come from the resources alone, and whatever else needs the
    terrain raises `MapError`.
    """

    def __init__(self, map_file: MapFile, tables: TileTables | None, file: str) -> None:
        scenario = self._scenario = map_file.scenario
        self._tables, self._grids = tables, map_file.grids
        #: Whether the terrain is known, from tile tables or from a snapshot.
        self.has_terrain: bool = tables is not None or map_file.grids is not None
        self._replay_bytes = map_file.replay
        self.name: str = scenario.name
        self.description: str = scenario.description
        self.file: str = file
        self.hash: str | None = map_file.hash
        self.chk_hash: str = map_file.chk_hash
        self.size_tiles: tuple[int, int] = scenario.size_tiles
        self.tileset: str = scenario.tileset
        self.tile_tables: str | None = tables.digest if tables else None
        self.neutrals: tuple[Neutral, ...] = scenario.neutrals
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
        return self._copy_without(gone)

    @cached_property
    def cleared(self) -> Map:
        """This map once every obstacle that can be mined out or destroyed is gone, as `--cleared` sees it.

        The bases keep their resources and their ids. Areas and chokes have ids of their own.
        """
        analysis = self.analysis.cleared
        other = self._copy_without({neutral.id for neutral in analysis.assumed_gone})
        other.analysis, other.warnings = analysis, self.file_warnings
        return other

    def _copy_without(self, neutral_ids: set[int]) -> Map:
        other = copy.copy(self)
        for name in vars(self).keys() - {"terrain"}:
            if isinstance(getattr(Map, name, None), cached_property):
                delattr(other, name)
        other.neutrals = tuple(neutral for neutral in self.neutrals if neutral.id not in neutral_ids)
        return other

    def _cleared_if(self, cleared: bool) -> Map:
        return self.cleared if arguments.flag(cleared, "cleared") else self

    @cached_property
    def warnings(self) -> tuple[Notice, ...]:
        """Why the answers for this map may be off."""
        return (*self.file_warnings, *(self.analysis.warnings if self.has_terrain else ()))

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
        if self._grids is not None:
            return snapshot_terrain(self._grids)
        if self._tables is None:
            raise MapError("no_tile_tables", f"no {self.tileset} tile tables were found; {HOW_TO_GET_TABLES}")
        return decode_terrain(self._scenario.tile_ids, self._tables)

    @cached_property
    def analysis(self) -> MapAnalysis:
        """For mapkit's own reports and pictures. It is internal, and may change in any release."""
        return MapAnalysis(Ground(self.terrain, self.neutrals), self.start_tiles)

    @cached_property
    def _base_analysis(self) -> MapAnalysis:
        """The analysis, or without tile tables one that takes the ground to be all open."""
        if not self.has_terrain:
            return MapAnalysis(
                Ground(Terrain.flat(*self.size_tiles), self.neutrals), self.start_tiles, terrain_known=False
            )
        return self.analysis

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
        from mapkit.analysis import other_sites

        tiles = arguments.each(avoid, arguments.tile_under, "avoid")
        base_id = base.id if isinstance(base, Base) else arguments.whole(base, "base")
        return other_sites(self._base_analysis, base_id, tiles)

    @cached_property
    def passages(self) -> tuple[Passage, ...]:
        """By choke id: the largest unit that passes, now and once cleared, and what clearing costs."""
        from mapkit.analysis import find_passages

        return find_passages(self.analysis)

    def path(self, start: Point, end: Point, unit: str | UnitType = "scv", *, cleared: bool = False) -> Route:
        """The shortest route between two pixels for a unit's real box. A `Tile` stands for its centre.

        With `cleared`, all that can be mined out or destroyed counts as gone.
        """
        from mapkit.analysis import find_path

        ends = arguments.pixel(start, "start"), arguments.pixel(end, "end")
        kind = arguments.kind(unit, "unit")
        return find_path(self.analysis, *ends, kind, cleared=arguments.flag(cleared, "cleared"))

    @cached_property
    def features(self) -> tuple[Feature, ...]:
        from mapkit.analysis.features import find_features

        return find_features(self.analysis, self.passages, self.symmetry, self.balance)

    @cached_property
    def symmetry(self) -> Symmetry:
        from mapkit.analysis import find_symmetry

        return find_symmetry(self.analysis)

    @cached_property
    def balance(self) -> tuple[Balance, ...]:
        """Each start's resources, space and distances, in the order of `starts`."""
        from mapkit.analysis import find_balance

        return find_balance(self.analysis)

    def walls(
        self,
        race: Race,
        *,
        at: str | int | None = None,
        start: StartName | None = None,
        against: Units | None = None,
        buildings: Sequence[str | UnitType] | None = None,
        max_plugs: int = 3,
        defenses: int | None = None,
        alternatives: int = 0,
        avoid: Iterable[Point] = (),
        vs: Race | None = None,
        style: Literal["opening", "tight"] | None = None,
        plug: str | UnitType | None = None,
        within: int | None = None,
        keep: Iterable[Building] = (),
        spawn: Literal["inside", "any"] | None = None,
        cleared: bool = False,
    ) -> tuple[Wall, ...]:
        """One proved wall, or the reason why there is none, for each start or for `start` alone.

        `at` is "main", "front" or a choke id. `against` is one unit or several. `buildings` is a pool that
        the wall may draw on, and `keep` are buildings that stand already. What is left as None comes from
        the match-up of `race` against `vs`.
        """
        from mapkit.planning.walls import make_request, plan_against_all, starts_to_wall

        game_map = self._cleared_if(cleared)
        analysis = game_map.analysis
        keep = arguments.each(keep, arguments.building, "keep")
        request_for = partial(
            make_request,
            analysis,
            arguments.race(race),
            at=arguments.place(at, "at"),
            buildings=arguments.kinds(buildings, "buildings"),
            max_plugs=arguments.whole(max_plugs, "max_plugs"),
            defenses=None if defenses is None else arguments.whole(defenses, "defenses"),
            alternatives=arguments.whole(alternatives, "alternatives"),
            avoid=arguments.each(avoid, arguments.tile_under, "avoid"),
            vs=None if vs is None else arguments.race(vs),
            style=style,
            plug=None if plug is None else arguments.kind(plug, "plug"),
            within=None if within is None else arguments.whole(within, "within"),
            keep=keep,
            spawn=spawn,
        )
        requests = [request_for(against=unit) for unit in arguments.attackers(against) or (None,)]
        starts = starts_to_wall(analysis, game_map._chosen(start), keep)
        return tuple(plan_against_all(analysis, chosen, requests) for chosen in starts)

    @cached_property
    def default_walls(self) -> tuple[Wall, ...]:
        """What `analyze` plans unless it is told otherwise: each race's wall at every main and front."""
        return tuple(wall for race in RACES for at in ("main", "front") for wall in self.walls(race, at=at))

    def check(self, plan: WallPlan, *, against: Units | None = None, cleared: bool = False) -> Wall:
        """Judge any set of buildings as a wall for one start.

        `against` is one unit or several, and replaces the plan's own.
        """
        from mapkit.planning.walls import check_against_all

        plan = arguments.wall_plan(plan)
        game_map = self._cleared_if(cleared)
        start = game_map.start_at(plan.start_tile)
        return check_against_all(game_map.analysis, start, plan, arguments.attackers(against))

    def _chosen(self, start: StartName | None) -> tuple[Start, ...]:
        return self.starts if start is None else (self.start_at(start),)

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
        from mapkit.planning.layout import plan_layouts

        game_map = self._cleared_if(cleared)
        starts = game_map._chosen(start)
        return plan_layouts(
            game_map.analysis,
            starts,
            arguments.race(race),
            arguments.kinds(buildings, "buildings"),
            at=arguments.place(at, "at"),
            vs=None if vs is None else arguments.race(vs),
            wall=arguments.flag(wall, "wall"),
        )

    @cached_property
    def spots(self) -> Spots:
        """Mineral lines, defence sites, choke blocks, scouting spots and building slots, for bots."""
        return self.spots_around(self.default_walls)

    def spots_around(self, walls: Iterable[Wall]) -> Spots:
        """`spots`, with the sites and slots keeping clear of these walls instead of the default ones."""
        from mapkit.planning.spots import find_spots
        from mapkit.planning.walls import Wall

        def checked(wall: object, what: str) -> Wall:
            return wall if isinstance(wall, Wall) else arguments.refuse(what, "a mapkit.Wall", wall)

        return find_spots(self.analysis, arguments.each(walls, checked, "walls"))

    def threat(
        self, enemies: Iterable[Unit], *, unit: str | UnitType = "marine", seconds: float = 0
    ) -> Threat:
        """The damage that `enemies` can do to `unit` on each tile, if they first move for `seconds`."""
        from mapkit.planning.threat import map_threat

        units, kind = arguments.each(enemies, arguments.unit, "enemies"), arguments.kind(unit, "unit")
        return map_threat(self.analysis.opening_ground, units, kind, arguments.number(seconds, "seconds"))

    def planes(
        self,
        *,
        resolution: Literal["tile", "walk"] = "tile",
        scaled: bool = False,
        size: tuple[int, int] | None = None,
        orientation: int = 0,
    ) -> dict[str, NDArray[Any]]:
        """Named arrays for learning. `size` pads to a width and height; `orientation` is 0 to 7."""
        from mapkit.analysis import make_planes

        size = None if size is None else arguments.size(size, "size")
        scaled, orientation = arguments.flag(scaled, "scaled"), arguments.whole(orientation, "orientation")
        return make_planes(self.analysis, resolution, scaled, size, orientation)

    @cached_property
    def replay(self) -> Replay | None:
        """The players and what they built, or None if this map was not read from a replay."""
        if self._replay_bytes is None:
            return None
        from mapkit.formats import read_recording
        from mapkit.replays import Replay

        recording = read_recording(self._replay_bytes)
        return Replay(recording, self._scenario.start_by_slot, self.analysis, self.check)

    def to_json(self, subject: Subject, **options: Any) -> dict[str, Any]:
        """The document that a command prints, as dicts and lists.

        `subject` is "info", "terrain", "bases", "chokes", "features" or "spots", or what `walls`, `check`,
        `layouts`, `path` or `threat` returned. "bases" takes the option `avoid`, "spots" the `race` whose
        slots to draw, and a threat takes `levels`, `start`, `end` and `caution`.
        """
        from mapkit.report import answer_for, header

        answer = answer_for(self, subject, **options)
        return header.document(self, answer.all_warnings(self), answer.report)

    def picture(self, subject: Subject, **options: Any) -> Image:
        """The Pillow image that a command's `--png` saves. The arguments are those of `to_json`."""
        from mapkit.report import answer_for

        return answer_for(self, subject, **options).draw()
