"""Terrain and the objects on it: where units stand, walk and appear, and what may be built."""
