"""The readers that a bot copies into its own source, to look things up in the folder that `analyze` writes.

`cpp/mapkit.hpp` includes the files in `cpp/parts` in the order in which to read them, and is handed out as
one header with those pasted in. In `java/mapkit`, start with `Loaded` and `BWMap`. The two readers have the
same API and give the same answers, so a change to one belongs in the other too. Both get their table of unit
types from `mapkit.game` as they are handed out.
"""

import re
from pathlib import Path
from typing import Literal

from mapkit.errors import MapError
from mapkit.files import not_ours, write_file
from mapkit.game import UNIT_TYPES
from mapkit.version import __version__

Language = Literal["cpp", "java"]

_SIGNATURE = "Written by `mapkit client"
_PART = re.compile(r'^#include "(parts/\w+\.hpp)"\n', re.MULTILINE)
# The bits of a row's `traits`, lowest first.
_TRAITS = "flies collides needs_power needs_creep spreads_creep is_depot is_gas_building is_addon"


def write_client(language: Language, folder: Path) -> list[Path]:
    """Write a reader's files into `folder`, in place of any that an earlier version wrote, and list them."""
    root = Path(__file__).parent / language
    banner = f"// {_SIGNATURE} {language}`, version {__version__}. MIT licence.\n"
    sources = sorted([*root.glob("*.hpp"), *root.rglob("*.java")])
    paths = [folder / source.relative_to(root) for source in sources]
    for path in paths:
        if path.is_file() and _SIGNATURE.encode() not in path.read_bytes():
            raise not_ours(path, "client")
    for source, path in zip(sources, paths, strict=True):
        text = _PART.sub(lambda part: (root / part[1]).read_text("utf-8") + "\n", source.read_text("utf-8"))
        text = re.sub(r"( +)// UNIT_TABLE\n", lambda line: _unit_table(line[1]), text)
        write_file(path, (banner + text).encode())
    return paths


def _unit_table(indent: str) -> str:
    rows = []
    for kind in UNIT_TYPES:
        traits = sum(getattr(kind, trait) << bit for bit, trait in enumerate(_TRAITS.split()))
        numbers = (kind.left, kind.up, kind.right, kind.down, *kind.size_tiles, *kind.cost, traits)
        rows.append(f"{indent}{{{', '.join(map(str, numbers + kind.required_ids))}}},  // {kind.name}\n")
    return "".join(rows)
