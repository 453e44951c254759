"""What a player sees in a map: areas, chokes, bases, starts and features."""
