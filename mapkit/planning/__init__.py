"""Plans made on an analysed map: walls, base layouts and threat."""
