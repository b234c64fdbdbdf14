"""Gathering: reading the world once a frame, into a `DrawList`."""
