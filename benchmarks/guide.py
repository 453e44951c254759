"""The time and size of the wall guide for the `sscait` maps, and the memory of a full-size picture.

    python benchmarks/guide.py CORPUS

The guide has all nine match-ups and is made by two processes. Maps whose art the corpus lacks are drawn in
coloured blocks, which are smaller, so the largest page is given too. Memory is measured on Linux.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ladder import corpus_from_arguments, print_table, tables

import mapkit


def run(corpus: Path, *arguments: object) -> tuple[float, float]:
    """The wall-clock and CPU seconds of one command."""
    command = [sys.executable, "-m", "mapkit", *map(str, arguments), "--tilesets", str(corpus / "art")]
    began, cpu = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - began, sum(os.times()[2:4]) - cpu


def megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def main() -> None:
    corpus = corpus_from_arguments(__doc__)
    os.environ["MAPKIT_TILESETS"] = str(tables(corpus))
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch, "guide")
        # The picture comes first, since the peak is that of the largest command so far.
        large = max(corpus.glob("maps/large/*"), key=lambda path: mapkit.load(path).size_tiles)
        picture, _ = run(corpus, "terrain", large, "--art", Path(scratch, "large.png"))
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e3
        guide = ("guide", corpus / "maps/sscait", "--out-dir", site, "--jobs", 2)
        (first, cpu), (again, _) = run(corpus, *guide), run(corpus, *guide)
        pages = [megabytes(folder) for folder in site.iterdir() if folder.is_dir()]
        width, height = mapkit.load(large).size_tiles
        rows = [
            (f"Guide for {len(pages)} maps", f"{first:.0f} s ({cpu:.0f} s of CPU)"),
            ("Its size", f"{megabytes(site):.0f} MB, the largest map {max(pages):.1f} MB"),
            ("A second run", f"{again:.1f} s"),
            (f"Full-size picture of a {width}x{height} map", f"{picture:.0f} s, {peak:.0f} MB of memory"),
        ]
        print_table(["Measure", "Result"], rows)


if __name__ == "__main__":
    main()
