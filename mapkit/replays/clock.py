"""Game time at the fastest speed, which is the one that everybody plays at."""

_FRAME_MS = 42
SECONDS_PER_FRAME = _FRAME_MS / 1000


def clock_time(frame: int) -> str:
    """What the game's clock shows.

    >>> clock_time(7142), clock_time(7143)
    ('4:59', '5:00')
    """
    minutes, seconds = divmod(frame * _FRAME_MS // 1000, 60)
    return f"{minutes}:{seconds:02}"


def first_frame_at(seconds: float) -> int:
    """The frame at which the clock reaches `seconds`.

    >>> first_frame_at(300)
    7143
    """
    return -(-round(seconds * 1000) // _FRAME_MS)
