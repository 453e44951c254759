"""Facts of the game: coordinates, boxes and unit types. No grids."""
