"""Bytes in, values out: archives, scenarios, replays and tile tables."""
