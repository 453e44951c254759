"""Describe what programs can rely on in the installed mapkit: its command options and its Python names.

Only public names and the `mapkit` entry point are used, so modules can move without a change here.
"""

import inspect
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from functools import cached_property
from pathlib import Path

import click
import numpy as np

import mapkit
from mapkit.cli import cli
from replay import recorder

SAMPLES = Path(__file__).parents[2] / "sample_maps"
# Documented as being for mapkit's own use.
INTERNAL = {"Map.analysis", "Map.answer", "Map.facts"}
MADE_BY_USERS = ("Building", "Enemy", "MapError", "Pixel", "Tile", "Unit", "WallPlan")
SCALARS = (bool, int, float, str, bytes, Path, np.ndarray)


def commands(command=cli, name="mapkit"):
    """Each command's arguments, by position, and its options, by every spelling."""
    found = {name: {}}
    for position, param in enumerate(p for p in command.params if isinstance(p, click.Argument)):
        found[name][f"argument {position + 1}"] = _parameter(param)
    for param in command.params:
        if isinstance(param, click.Option):
            found[name] |= dict.fromkeys([*param.opts, *param.secondary_opts], _parameter(param))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for child in command.list_commands(context):
            found |= commands(command.get_command(context, child), f"{name} {child}")
    return found


def _parameter(param):
    is_flag = getattr(param, "is_flag", False)
    about = {
        "required": param.required,
        "values": 0 if is_flag else param.nargs,
        "default": param.default if isinstance(param.default, str | int | float) and not is_flag else None,
        "choices": list(getattr(param.type, "choices", ())),
        "min": getattr(param.type, "min", None),
        "max": getattr(param.type, "max", None),
    }
    return {key: value for key, value in about.items() if value is not None and value != []}


def library(scratch):
    """The exported names, and the public members of every mapkit class that a call on a sample map returns.

    The result maps a class name to its members; the entry "mapkit" is the package. A member has `holds`, the
    kinds of value seen in it, and `parameters` if it is called. "[]Base" is a sequence of `Base`.
    """
    recorder = _Recorder()
    for name in mapkit.__all__:
        value = getattr(mapkit, name)
        member = recorder.classes["mapkit"][name]
        if name in MADE_BY_USERS or inspect.isfunction(value):
            member["parameters"] = _parameters(value)  # The constructors of results are not public.
    for owner, name, result in _calls(scratch):
        recorder.note("mapkit" if owner is mapkit else recorder.visit(owner), name, result)
    return {
        name: {key: _sorted(member) for key, member in sorted(members.items())}
        for name, members in sorted(recorder.classes.items())
    }


def _calls(scratch):
    """The object, the method's name and the result, for a call of everything that returns a mapkit class."""
    game_map = mapkit.load(SAMPLES / "cinder_pass.scm")
    start = game_map.start_tiles[0]
    tank = mapkit.Unit(mapkit.unit_type("sieged_tank"), mapkit.Pixel(900, 1400))
    [wall] = game_map.walls("terran", start=start)
    leaky = mapkit.WallPlan(start, wall.buildings[:1])
    illegal = replace(leaky, buildings=(mapkit.Building(mapkit.unit_type("barracks"), start),))
    threat = game_map.threat([tank])
    maps = [SAMPLES / "cinder_pass.scm", scratch / "missing.scx"]

    recorded = recorder.walled_game(recorder.sample_scenario(scratch)).to_bytes()
    replayed = mapkit.load(recorded, tilesets=scratch)

    yield mapkit, "load", game_map
    yield game_map, "replay", replayed.replay
    yield replayed.replay, "players", replayed.replay.players()
    yield replayed.replay, "wall", replayed.replay.wall(0, "main")
    yield mapkit, "unit_type", tank.type
    yield mapkit, "WallPlan", leaky
    yield mapkit, "analyze", mapkit.analyze(maps, scratch / "analyzed", parts=["info"])
    yield game_map, "walls", (wall, *game_map.walls("protoss", start=start))
    yield game_map, "check", game_map.check(leaky)
    yield game_map, "check", game_map.check(illegal)
    yield game_map, "layouts", game_map.layouts("terran", start=start, buildings=["factory"] * 40)
    yield game_map, "start_at", game_map.start_at(start)
    yield game_map, "area_at", game_map.area_at(game_map.bases[0].px)
    yield game_map, "other_sites", game_map.other_sites(0)
    yield game_map, "path", game_map.path((300, 400), (2700, 400))
    yield game_map, "planes", game_map.planes()
    yield game_map, "threat", threat
    yield threat, "contours", threat.contours()
    yield threat, "nearest_safe", threat.nearest_safe((900, 1300))
    yield threat, "route", threat.route((300, 400), (2700, 400))


class _Recorder:
    def __init__(self):
        self.classes = defaultdict(lambda: defaultdict(dict))
        self._visited = {}

    def note(self, owner, name, value):
        self.classes[owner][name].setdefault("holds", set()).update(self._kinds(value))

    def _kinds(self, value):
        if type(value).__module__.partition(".")[0] == "mapkit":
            return {self.visit(value)}
        if isinstance(value, Mapping):
            return {f"{{}}{kind}" for item in value.values() for kind in self._kinds(item)}
        if isinstance(value, tuple | list | set | frozenset):
            return {f"[]{kind}" for item in value for kind in self._kinds(item)}
        return set([kind.__name__ for kind in SCALARS if isinstance(value, kind)][:1])

    def visit(self, value):
        owner = type(value).__name__
        # A second map has nothing new, and its walls are slow to plan.
        if id(value) in self._visited or (owner == "Map" and owner in self.classes):
            return owner
        self._visited[id(value)] = value  # Kept alive, so that its id is not given to another object.
        inherited = dir(tuple if isinstance(value, tuple) else Exception)
        own = {field.name for field in fields(value)} if is_dataclass(value) else set()
        if isinstance(value, tuple):
            self.classes[owner]["(unpacking)"]["order"] = list(value._fields)
        for name in dir(value):
            if (
                name.startswith("_")
                or f"{owner}.{name}" in INTERNAL
                or (name in inherited and name not in own)
            ):
                continue
            member = getattr(value, name)
            if inspect.isroutine(member):
                if "parameters" not in self.classes[owner][name]:
                    self.classes[owner][name]["parameters"] = _parameters(member)
            elif not self._has_enough(owner, name, value):
                self.note(owner, name, member)
        return owner

    def _has_enough(self, owner, name, value):
        """A pixel's tile has a centre, which has a tile, without end. One example will do."""
        is_computed = isinstance(getattr(type(value), name, None), property | cached_property)
        return isinstance(value, tuple) and is_computed and name in self.classes[owner]


def _parameters(function):
    """Each parameter as it is written in a signature, without its annotation."""
    written = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY and "*" not in written:
            written.append("*")
        written.append(str(parameter.replace(annotation=parameter.empty)))
    return written


def _sorted(member):
    return member | {"holds": sorted(member["holds"])} if "holds" in member else member
