"""What the benchmarks share: the corpus of real maps, and Markdown tables."""

import argparse
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import mapkit


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=_corpus, help="a folder laid out as in docs/development.md")
    return parser


def corpus_from_arguments(description: str | None) -> Path:
    corpus: Path = argument_parser(description).parse_args().corpus
    return corpus


def _corpus(folder: str) -> Path:
    if not ladder_files(Path(folder)):
        raise argparse.ArgumentTypeError(f"{folder} has no maps under maps/sscait or maps/league")
    return Path(folder)


def ladder_files(corpus: Path) -> list[Path]:
    return [path for folder in ("sscait", "league") for path in sorted(corpus.glob(f"maps/{folder}/*"))]


def tables(corpus: Path) -> Path:
    return corpus / "tilesets" / "remastered"


def load(corpus: Path, path: Path) -> mapkit.Map:
    return mapkit.load(path, tilesets=tables(corpus))


def expected(corpus: Path, path: Path) -> Any:
    return json.loads((corpus / "expected" / f"{path.name}.json").read_text(encoding="utf-8"))


def print_table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (heading, ["---"] * len(heading), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print()
