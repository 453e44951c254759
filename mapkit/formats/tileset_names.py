"""What the tilesets and their tables are called. Kept apart because it needs no numpy."""

#: In the order of a scenario's tileset number.
TILESETS = ("badlands", "platform", "install", "ashworld", "jungle", "desert", "ice", "twilight")


def file_names(tileset: str) -> tuple[str, str]:
    """The table of tile groups, and the table of their walk cells."""
    return f"{tileset}.cv5", f"{tileset}.vf4"


def member_name(file_name: str) -> str:
    """The name of a table inside an archive."""
    return f"tileset\\{file_name}"
