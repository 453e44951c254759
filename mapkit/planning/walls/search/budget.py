"""A bound on the search's work, counted in steps rather than time so that results repeat."""


class OutOfWorkError(Exception):
    """Stops the making of a table part way, since one table can cost more than a whole search may."""


class Budget:
    """A step is about 20 microseconds. Tables are made only while more than `floor` steps are `left`."""

    def __init__(self, steps: int) -> None:
        self.left, self.floor = steps, 0

    def spend(self, steps: int) -> None:
        self.left -= steps

    def spend_or_stop(self, steps: int) -> None:
        """Pay for work that is about to be done, or raise `OutOfWorkError` if it costs too much."""
        if self.left - steps < self.floor:
            raise OutOfWorkError
        self.left -= steps
