"""JSON Schemas, read off the same annotations that `encode` follows, so that the two cannot drift apart.

An object is described by its class's docstring, and a key by the `#:` comment above or beside its field.
"""

import inspect
import re
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from mapkit.game import Box, Pixel, Tile, UnitType
from mapkit.report.analyze import PARTS, Checksum, Contents, Index, Receipt
from mapkit.report.encode import is_record, members
from mapkit.report.header import Failure, Header
from mapkit.report.named import NamedLayout, NamedWall

Schema = dict[str, Any]

_SCALARS = {bool: "boolean", int: "integer", float: "number", str: "string", NoneType: "null"}
_COORDINATES = {Pixel: "[x, y] in pixels", Tile: "[x, y] in 32 px tiles", Box: "[left, top, right, bottom]"}
# The descriptions of keys that mean the same everywhere, unless a field has its own.
_USUAL = {
    "format": "While it is 1, keys and codes may be added, but none changes its meaning.",
    "mapkit": "The version that wrote this.",
    "id": "Its index in its list.",
    "kind": "Which kind it is.",
    "px": "Its centre.",
    "tile": "Its top-left tile.",
    "type": "Its unit type.",
    "start_tile": "The top-left tile of the start's resource depot.",
}
_FIELD = re.compile(r"((?:^    #: .*\n)*)^    (\w+): .*?(  #: .*)?$", re.MULTILINE)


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
            return self._object(_report_of(name))
        if name == "analyze":
            whole = self._object(Header, Contents)
            optional = self._object(*map(_report_of, PARTS), Checksum, Receipt)
            for key, item in (("walls", NamedWall), ("layouts", NamedLayout)):
                listed = optional["properties"][key]
                listed["items"] = {"anyOf": [listed["items"], self.of(item)]}
            return whole | {"properties": whole["properties"] | optional["properties"]}
        return self._object(Header, _report_of(name))

    def of(self, hint: Any) -> Schema:
        origin, arguments = get_origin(hint), get_args(hint)
        if hint is Any:
            return {}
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
            name = kind.__name__.removesuffix("Entry")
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
        return self._object(kind)

    def _object(self, *kinds: Any) -> Schema:
        """The keys of all these records, described by the last one's docstring."""
        properties: Schema = {}
        for kind in kinds:
            texts = _USUAL | _field_comments(kind)
            for name, hint, inline, has_id in members(kind):
                if inline:
                    properties |= self._object(hint)["properties"]
                    continue
                properties[name] = _described(texts.get(name, "")) | self.of(hint)
                if has_id:
                    number = self.of(int if hint is UnitType else int | None)
                    properties[f"{name}_id"] = _described(f"BWAPI's number for `{name}`.") | number
        # Python gives a dataclass without a docstring its signature as one, which is no description.
        text = "" if (text := kinds[-1].__doc__).startswith(f"{kinds[-1].__name__}(") else text
        return {**_described(text), "type": "object", "properties": properties, "required": list(properties)}


def _described(text: str) -> Schema:
    return {"description": " ".join(text.split()).replace("None", "null")} if text else {}


@cache
def _field_comments(kind: Any) -> dict[str, str]:
    """The `#:` comments on the fields of a class and its bases, and the docstrings of its properties."""
    texts = {name: each.__doc__ for name, each in vars(kind).items() if isinstance(each, property)}
    for base in filter(is_record, reversed(kind.__mro__)):
        for above, name, beside in _FIELD.findall(inspect.getsource(base)):
            texts[name] = (above + beside).replace("#:", "")
    return {name: text for name, text in texts.items() if text}


def _report_of(name: str) -> Any:
    """The report of a command, or of a part of `analyze`."""
    module = {"check": "wall", "walls": "wall", "layouts": "layout"}.get(name, name)
    return import_module(f"mapkit.report.{module}").Report
