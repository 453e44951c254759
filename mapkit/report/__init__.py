"""Answers as JSON, tables, pictures and arrays.

Read `info` first: it is the shortest example of a command's module. Each such module holds:

- `Report`, a dataclass whose fields are the keys that the command adds to the header. Both the JSON and its
  schema follow from the annotations, so these may name the library's own dataclasses, and must be imported
  at run time, not only for type checking. Docstrings become the schema's descriptions.
- `Report.table()`, the text for `--table`, laid out by `text.columns`.
- `report(game_map, ...)`, which asks the `Map` and returns a `Report`.

Then read `encode` (dataclasses to JSON values), `header` (the whole document) and `schema`. `answers` pairs
each report with its drawing in `pictures`. Other packages import a module by name, as in
`from mapkit.report import wall`, so that a command loads only what it prints.
"""

from mapkit.report.answers import Answer, answer_for
from mapkit.report.text import dumps, printable

__all__ = [
    "Answer",
    "analyze",
    "answer_for",
    "answers",
    "bases",
    "chokes",
    "dumps",
    "encode",
    "features",
    "header",
    "info",
    "layout",
    "named",
    "path",
    "pictures",
    "printable",
    "replay",
    "schema",
    "spots",
    "terrain",
    "text",
    "threat",
    "wall",
]
