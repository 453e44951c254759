"""What `mapkit terrain` prints, and the .npz file that it writes."""

import io
import os
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mapkit.files import atomic_write
from mapkit.ground import Terrain
from mapkit.report.text import columns

_NPZ_FORMAT = 1


@dataclass(frozen=True, slots=True)
class Report:
    walkable: tuple[str, ...]  #: Rows of digits, 0 or 1, one per 8 px walk tile: `walkable[y][x]`.
    buildable: tuple[str, ...]  #: Rows of digits, 0 or 1, one per 32 px tile.
    height: tuple[str, ...]  #: Rows of digits, BWAPI's 0 to 5, one per 32 px tile.

    def table(self) -> str:
        rows = [
            ("walkable", _share(self.walkable, "1")),
            ("buildable", _share(self.buildable, "1")),
            ("low", _share(self.height, "01")),
            ("high", _share(self.height, "23")),
            ("very high", _share(self.height, "45")),
        ]
        return columns(["ground", "share"], rows)


def report(terrain: Terrain) -> Report:
    return Report(_rows(terrain.walkable), _rows(terrain.buildable), _rows(terrain.height))


def _rows(grid: NDArray[Any]) -> tuple[str, ...]:
    return tuple(row.tobytes().decode("ascii") for row in grid.astype(np.uint8) + ord("0"))


def _share(rows: tuple[str, ...], digits: str) -> str:
    cells = "".join(rows)
    return f"{sum(map(cells.count, digits)) / len(cells):.1%}"


def stacked(many: list[dict[str, Any]]) -> dict[str, NDArray[Any]]:
    """Stack the arrays of each name. `many` is emptied, so that a large batch is not in memory twice."""
    return {name: np.stack([planes.pop(name) for planes in many]) for name in list(many[0])}


def save_npz(path: str | os.PathLike[str], planes: Mapping[str, NDArray[Any]]) -> None:
    """Write the arrays, and `format`, compressed. `numpy.load` reads the file without pickle."""
    # Not numpy.savez, whose bytes depend on the operating system and on each array's memory order.
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, array in {"format": np.array(_NPZ_FORMAT, dtype=np.int32), **planes}.items():
            member = zipfile.ZipInfo(f"{name}.npy")
            member.compress_type, member.create_system = zipfile.ZIP_DEFLATED, 0
            with archive.open(member, "w") as file:
                np.save(file, np.asarray(array, order="C"), allow_pickle=False)
    with atomic_write(Path(path)) as target:
        target.write(packed.getbuffer())
