"""JSON Schemas, read off the same annotations that `encode` follows, so that the two cannot drift apart."""

import inspect
from collections.abc import Mapping, Sequence
from importlib import import_module
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from mapkit.errors import Notice
from mapkit.game import Box, Pixel, Tile, UnitType
from mapkit.report.analyze import PARTS, Contents, Index, Receipt, command_of
from mapkit.report.encode import is_record, members
from mapkit.report.header import Failure, Header
from mapkit.report.named import NamedLayout, NamedWall
from mapkit.tilesets import TilesetStatus

Schema = dict[str, Any]

_SCALARS = {bool: "boolean", int: "integer", float: "number", str: "string", NoneType: "null"}
_COORDINATES = {Pixel: "[x, y] in pixels", Tile: "[x, y] in 32 px tiles", Box: "[left, top, right, bottom]"}
# Programs generate classes from the definitions, so one keeps its name when its class is renamed.
_RELEASED_NAMES = {"DepotSite": "Site"}
#: By class, the keys that were added after its first release. They are always printed, but a schema does not
#: require them, so that it also accepts the files that earlier releases wrote.
ADDED_KEYS = {
    "Contents": "build",
    "IndexedMap": "fingerprint snapshot",
    "Layout": "at vs open_chokes way_out_px assumed_gone lift_first",
    "MapHeader": "fingerprint",
    "Plug": "slack_px",
    "Spawn": "trapped",
    "Start": "assumed_gone",
    "Wall": "vs style open_chokes assumed_gone lifted openings stages upgrade way_out_px inside_tiles",
}


def schema(names: Sequence[str]) -> Schema:
    """A schema for the output of any of these commands. "index" stands for the index of `analyze`.

    Objects allow further keys, because later versions may add some.
    """
    builder = _Builder()
    for name in names:
        builder.definitions[name] = builder.output_of(name)
    choices = [{"$ref": f"#/$defs/{name}"} for name in names]
    answer = choices[0] if len(choices) == 1 else {"anyOf": choices}
    failure = builder.of(Failure)
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"mapkit {names[0] if len(names) == 1 else 'output'}",
        "type": "object",
        "if": {"required": ["error"]},
        "then": failure,
        "else": answer,
        "$defs": builder.definitions,
    }


class _Builder:
    def __init__(self) -> None:
        self.definitions: dict[str, Schema] = {}
        self._names: dict[Any, str] = {}

    def output_of(self, name: str) -> Schema:
        if name == "index":
            return self._object(Index)
        if name == "tilesets":
            return self._tilesets()
        if name == "analyze":
            whole = self._object(Header, Contents)
            optional = self._object(*(_report_of(command_of(part)) for part in PARTS), Receipt)
            for key, item in (("walls", NamedWall), ("layouts", NamedLayout)):
                listed = optional["properties"][key]
                listed["items"] = {"anyOf": [listed["items"], self.of(item)]}
            return whole | {"properties": whole["properties"] | optional["properties"]}
        return self._object(Header, _report_of(name))

    def _tilesets(self) -> Schema:
        hints = {
            "format": Literal[1],
            "mapkit": str,
            "warnings": list[Notice],
            "data_folder": str,
            "installed": list[str],
            "complete": bool,
            "tilesets": list[TilesetStatus],
        }
        properties = {key: self.of(hint) for key, hint in hints.items()}
        return {"type": "object", "properties": properties, "required": list(properties)}

    def of(self, hint: Any) -> Schema:
        origin, arguments = get_origin(hint), get_args(hint)
        if hint in _SCALARS:
            return {"type": _SCALARS[hint]}
        if origin is Annotated:
            return self.of(arguments[0])
        if origin is Literal:
            return {"enum": list(arguments)}
        if origin in (Union, UnionType):
            return {"anyOf": [self.of(argument) for argument in arguments]}
        if origin in (dict, Mapping):
            return {"type": "object", "additionalProperties": self.of(arguments[1])}
        if origin is tuple and ... not in arguments:
            return self._fixed_list(arguments)
        if origin in (tuple, list, Sequence):
            return {"type": "array", "items": self.of(arguments[0])}
        return {"$ref": f"#/$defs/{self._define(hint)}"}

    def _fixed_list(self, hints: Sequence[Any]) -> Schema:
        items = [self.of(hint) for hint in hints]
        content = {"items": items[0]} if len(set(hints)) == 1 else {"prefixItems": items}
        return {"type": "array", **content, "minItems": len(items), "maxItems": len(items)}

    def _define(self, kind: Any) -> str:
        if kind not in self._names:
            name = _RELEASED_NAMES.get(kind.__name__, kind.__name__.removesuffix("Entry"))
            while name in self._names.values():
                name += "_"
            self._names[kind] = name  # Named before it is defined, because a wall contains walls.
            self.definitions[name] = self._definition(kind)
        return self._names[kind]

    def _definition(self, kind: Any) -> Schema:
        if kind is UnitType:
            return {"description": "BWAPI's name, such as Terran_Barracks", "type": "string"}
        if kind in _COORDINATES:
            return {"description": _COORDINATES[kind], **self._fixed_list([int] * len(kind._fields))}
        if not is_record(kind):
            raise TypeError(f"{kind} has no JSON form")
        return self._object(kind)

    def _object(self, *kinds: Any) -> Schema:
        """The keys of all these records, described by the last one's docstring."""
        properties: Schema = {}
        for name, hint, inline, has_id in (member for kind in kinds for member in members(kind)):
            properties |= self._object(hint)["properties"] if inline else {name: self.of(hint)}
            if has_id:
                properties[f"{name}_id"] = self.of(int if hint is UnitType else int | None)
        text = " ".join((inspect.getdoc(kinds[-1]) or "").split()).replace("None", "null")
        # Python gives a dataclass without a docstring its signature as one, which is no description.
        about = {"description": text} if text and not text.startswith(f"{kinds[-1].__name__}(") else {}
        added = [key for kind in kinds for key in ADDED_KEYS.get(kind.__name__, "").split()]
        required = [key for key in properties if key not in added]
        return {**about, "type": "object", "properties": properties, "required": required}


def _report_of(command: str) -> Any:
    return import_module(f"mapkit.report.{'wall' if command == 'check' else command}").Report
