"""Reading Tiled's TMX and JSON files. Nothing here needs a world or a window."""
