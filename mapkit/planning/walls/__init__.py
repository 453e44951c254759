"""Walls: search for a chain of sealed contacts, then prove it with code that knows nothing of chains."""
