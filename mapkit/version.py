"""Which mapkit this is."""

import hashlib
from functools import cache
from pathlib import Path

__version__ = "0.3.0"


@cache
def code_digest() -> str:
    """A digest of the installed source and data files. It changes with any fix, even within a version."""
    root, digest = Path(__file__).parent, hashlib.sha256()
    names = (path.relative_to(root).as_posix() for path in root.rglob("*") if path.suffix in (".py", ".csv"))
    for name in sorted(names):
        digest.update(name.encode() + b"\0" + (root / name).read_bytes())
    return digest.hexdigest()[:12]
