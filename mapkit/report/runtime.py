"""The `runtime` part of `mapkit analyze`."""

from dataclasses import dataclass, fields

from mapkit.analysis import MapAnalysis, Passage
from mapkit.analysis.runtime import RuntimeTables, make_runtime_tables
from mapkit.report.encode import to_json
from mapkit.report.text import columns, dumps


@dataclass(frozen=True, slots=True)
class Report:
    runtime: RuntimeTables  #: What the C++ and Java readers look up in a game.

    def table(self) -> str:
        sizes = ((f.name, len(dumps(to_json(getattr(self.runtime, f.name))))) for f in fields(self.runtime))
        return columns(["runtime table", "bytes"], sizes)


def report(analysis: MapAnalysis, passages: tuple[Passage, ...]) -> Report:
    return Report(make_runtime_tables(analysis, passages))
