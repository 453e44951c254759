"""The `runtime` part of `mapkit analyze`."""

from dataclasses import dataclass, fields

from mapkit.analysis.runtime import RuntimeTables, make_runtime_tables
from mapkit.map import Map
from mapkit.report.encode import to_json
from mapkit.report.text import columns, dumps


@dataclass(frozen=True, slots=True)
class Report:
    runtime: RuntimeTables

    def table(self) -> str:
        sizes = ((f.name, len(dumps(to_json(getattr(self.runtime, f.name))))) for f in fields(self.runtime))
        return columns(["runtime table", "bytes"], sizes)


def report(game_map: Map) -> Report:
    return Report(make_runtime_tables(game_map.analysis, game_map.passages))
