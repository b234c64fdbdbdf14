"""Copies of the whole state of a world, in memory and as files."""
