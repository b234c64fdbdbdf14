"""From circles, rectangles, polygons and lines to stamps."""
