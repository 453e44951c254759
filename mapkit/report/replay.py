"""What `mapkit replay` prints."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import get_args

from mapkit.arguments import clock_position
from mapkit.errors import MapError
from mapkit.game import rules_for, spoken
from mapkit.planning.walls import Wall
from mapkit.replays import Grade, Player, Replay, Review, clock_time, misplaced_spawns
from mapkit.report.header import MapHeader
from mapkit.report.text import cell, columns, printable


@dataclass(frozen=True, slots=True)
class Report:
    """The players of a game."""

    frames: int  #: The game's length. A frame is 42 ms.
    until_frame: int  #: The moment of the players' `buildings` and `walls`.
    players: tuple[Player, ...]  #: In the order of their slots.
    _replay: Replay = field(repr=False)

    def table(self) -> str:
        lines = (f"{p.name} ({_match_up(p)}): {verdict(self._replay, p)}" for p in self.players)
        return "\n".join(map(printable, lines)) or "no players"


def required(replay: Replay | None) -> Replay:
    if replay is None:
        raise MapError("not_a_replay", "not a replay: it holds a map and no game")
    return replay


def report(replay: Replay, until_seconds: float, review_seconds: float | None, name: str | None) -> Report:
    players = replay.players(until_seconds, review_seconds=review_seconds, name=name)
    return Report(replay.frames, replay.frame_at(until_seconds), players, replay)


def verdict(replay: Replay, player: Player) -> str:
    """A player's review as one sentence."""
    review = player.review
    if review is None:
        return "a computer, whose buildings a replay does not record." if player.computer else "an observer."
    if review.wall is None or review.frame is None:
        return "no wall."
    wall, enemy = review.wall, f"{spoken(review.wall.against)}s"
    if review.plugs_needed is None:
        cause = f" ({wall.reason.message})" if wall.status != "open" and wall.reason else ""
        grade = f"is loose and cannot be closed against {enemy}{cause}"
    elif review.grade == "tight":
        grade = f"is tight against {enemy}"
    else:
        usual = replay.usual_wall(wall)
        grade = "is loose and " * (review.grade == "loose") + f"needs {plugs_of(wall)} against {enemy}"
        grade += f" (mapkit's needs {plugs_of(usual)})" if usual.buildings else " (mapkit finds no wall here)"
    parts = [f"the {review.at} wall at {clock_time(review.frame)} {grade}"]
    if wall.open_chokes:
        parts.append("another way in is left open")
    if fix := review.fix:
        gain = f"needs {plugs_of(fix.wall)}" if fix.plugs_needed else "is tight"
        parts.append(f"with {'the ' if fix.from_tile else ''}{fix.description} it {gain}")
    parts += _hindrances(wall)
    doubts = {b.tile: b.doubt for b in replay.buildings(player.slot, review.frame) if b.doubt}
    parts += [
        f"the {spoken(b.type)} may have been {doubts[b.tile]}" for b in wall.buildings if b.tile in doubts
    ]
    return "; ".join(dict.fromkeys(parts)) + "."


def plugs_of(wall: Wall) -> str:
    """Such as "2 zealots"."""
    plugs = wall.plugs
    return f"{len(plugs)} {spoken(plugs[0].type)}{'s' * (len(plugs) > 1)}" if plugs else "no plug"


def _hindrances(wall: Wall) -> Iterator[str]:
    if wall.walled_in:
        yield f"{spoken(rules_for(wall.race).large_unit)}s cannot get out"
    for index, side in misplaced_spawns(wall).items():
        yield f"the {spoken(wall.buildings[index].type)} puts its units {side}"


def _mistakes(review: Review) -> Iterator[str]:
    """In words that name no tile, so that one mistake on different maps is counted together."""
    if review.wall:
        yield from _hindrances(review.wall)
    if fix := review.fix:
        yield f"the {spoken(fix.type)} is out of place" if fix.from_tile else "the wall lacks a building"
    elif review.grade == "loose":
        yield "the wall is loose"


def _match_up(player: Player) -> str:
    return f"{player.race} vs {player.vs}" if player.vs and player.start_tile else player.race


class Totals:
    """The grades and the mistakes over many games."""

    def __init__(self) -> None:
        self.games = 0
        self._grades: defaultdict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
        self._mistakes: Counter[str] = Counter()

    def add(self, about: MapHeader, players: Sequence[Player]) -> None:
        self.games += 1
        for player in players:
            if (review := player.review) and (tile := player.start_tile):
                start = f"{clock_position(tile, about.size_tiles)} o'clock ({cell(tile)})"
                where = about.name, start, _match_up(player)
                self._grades[where][review.grade] += 1
        self._mistakes.update(sorted({each for p in players if p.review for each in _mistakes(p.review)}))

    def table(self) -> str:
        grades = get_args(Grade)
        rows = [(*where, *(counts[g] for g in grades)) for where, counts in sorted(self._grades.items())]
        rows.append(("all", "", "", *(sum(counts[g] for counts in self._grades.values()) for g in grades)))
        headings = ["map", "start", "match-up", *(grade.replace("_", " ") for grade in grades)]
        last = "No mistake was found."
        for mistake, count in self._mistakes.most_common(1):
            last = f"The mistake made most often, in {count} of {self.games} games: {mistake}."
        return f"Totals\n\n{columns(headings, rows)}\n\n{printable(last)}"
