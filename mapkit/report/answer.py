"""What a command has to show for one map."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, Protocol

from mapkit.errors import Notice

if TYPE_CHECKING:
    from PIL.Image import Image


class Report(Protocol):
    """The dataclass that a command's module in this package defines."""

    def table(self) -> str: ...


class Answer(NamedTuple):
    """`draw` is called only when a picture is wanted."""

    report: Report
    draw: Callable[[], Image]
    warnings: tuple[Notice, ...]

    def with_warnings(self, more: tuple[Notice, ...]) -> Answer:
        return self._replace(warnings=self.warnings + more)
