"""Answers as JSON, tables, pictures and arrays.

Read `info` first: it is the shortest example of a command's module. Each such module holds:

- `Report`, a dataclass whose fields are the keys that the command adds to the header. Both the JSON and its
  schema follow from the annotations, so these may name the library's own dataclasses, and must be imported
  at run time, not only for type checking. Docstrings become the schema's descriptions.
- `Report.table()`, the text for `--table`, laid out by `text.columns`.
- `report(...)`, where the library's results need some arranging to become a `Report`.

Then read `encode` (dataclasses to JSON values), `header` (the whole document) and `schema`. The names in
`__init__.pyi` are imported on first use, so that a command loads only what it prints.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
