"""Weighing cached surfaces."""

from pygame import Surface

MEGABYTE = 2**20
_OVERHEAD = 500
"""Bytes that a cached surface costs beyond its pixels: its key, and pygame's and SDL's records."""


def bytes_of(surface: Surface) -> int:
    """The memory that a cache spends on a surface."""
    return 4 * surface.width * surface.height + _OVERHEAD
