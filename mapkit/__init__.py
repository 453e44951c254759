"""Analyse StarCraft: Brood War maps without the game."""
