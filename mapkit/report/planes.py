"""Planes as a file that `numpy.load` reads."""

import io
import os
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mapkit.report.files import atomic_write

FORMAT = 1


def save_npz(path: str | os.PathLike[str], planes: Mapping[str, NDArray[Any]]) -> None:
    """Write the arrays, and `format`, compressed. The file is whole or absent, and holds no pickles."""
    # Not numpy.savez, whose bytes depend on the operating system and on each array's memory order.
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, array in {"format": np.array(FORMAT, dtype=np.int32), **planes}.items():
            member = zipfile.ZipInfo(f"{name}.npy")
            member.compress_type, member.create_system = zipfile.ZIP_DEFLATED, 0
            with archive.open(member, "w") as file:
                np.save(file, np.asarray(array, order="C"), allow_pickle=False)
    with atomic_write(Path(path)) as target:
        target.write(packed.getbuffer())
