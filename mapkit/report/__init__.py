"""Answers as JSON, tables, pictures and arrays.

Each command has a module here of its own name, which holds:

- `Report`, a dataclass whose fields are the keys that the command adds to the header. Both the JSON and its
  schema follow from the annotations (see `encode`), so these may name the library's own dataclasses, and
  must not hide behind `TYPE_CHECKING`. Docstrings become the schema's descriptions.
- `Report.table()`, the text for `--table`, laid out by `text.columns`.
- `report(game_map, ...)`, which asks the `Map` and returns a `Report`.

`info` is the shortest example. Nothing is imported here, so that a command loads only what it prints.
"""
