"""Tasks for worker processes, which must be able to import them by name."""

import os


def die():
    os._exit(1)


def die_the_first_time(marker):
    if not marker.exists():
        marker.touch()
        die()
    return "survived"
