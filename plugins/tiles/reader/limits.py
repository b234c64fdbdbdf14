"""The largest input that the reader accepts."""

MAX_BYTES = 64 * 2**20
"""Of a map's file, its tilesets and its templates together."""
MAX_ELEMENTS = 500_000
"""XML elements other than cells, or JSON objects and arrays, in one file."""
MAX_DEPTH = 100
"""Of nested XML elements, groups or properties."""
MAX_CELLS = 2**25
"""In all tile layers together. At four bytes each, this also bounds decompressed data."""
MAX_LAYERS = 1000
MAX_OBJECTS = 100_000
MAX_TILE_SIZE = 8192
MAX_COORDINATE = 10_000_000
