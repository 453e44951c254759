"""Fuzz one reader with atheris. Options after the target's name go to libFuzzer.

pip install atheris
python tests/fuzz/long_run.py archive -max_total_time=600
"""

import sys
import tempfile
from pathlib import Path


def main():
    import atheris

    root = Path(__file__).resolve().parents[2]
    sys.path[:0] = [str(root / "tests"), str(root / "sample_maps")]
    with atheris.instrument_imports(include=["mapkit"]):
        from fuzz.targets import TARGETS, seeds

    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"usage: long_run.py {'|'.join(TARGETS)} [LIBFUZZER_OPTIONS]")
    name, *options = sys.argv[1:]
    folder = Path(tempfile.mkdtemp(prefix=f"mapkit-fuzz-{name}-"))
    for number, seed in enumerate(seeds()[name]):
        (folder / f"seed-{number}").write_bytes(seed)
    print(f"Inputs and faults are kept in {folder}", file=sys.stderr)
    defaults = ["-timeout=20", "-rss_limit_mb=1024", f"-artifact_prefix={folder}/"]
    atheris.Setup([sys.argv[0], *defaults, *options, str(folder)], TARGETS[name])
    atheris.Fuzz()


if __name__ == "__main__":
    main()
