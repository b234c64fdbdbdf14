"""Small tools for pixel art."""

from collections.abc import Mapping, Sequence

import numpy as np
from PIL import Image, ImageColor

INK = "#2b1b2e"
"""The colour of every outline."""


def blank(width: int = 16, height: int = 16) -> Image.Image:
    return Image.new("RGBA", (width, height))


def paint(drawing: str, palette: Mapping[str, str]) -> Image.Image:
    """An image from rows of letters, which white space separates. A dot is clear."""
    colors = {key: ImageColor.getcolor(value, "RGBA") for key, value in palette.items()}
    rows = [[colors.get(key, (0, 0, 0, 0)) for key in row] for row in drawing.split()]
    return Image.fromarray(np.array(rows, np.uint8))


def stack(*parts: tuple[Image.Image, int, int], size: tuple[int, int] = (16, 16)) -> Image.Image:
    """Images at their places, the last on top."""
    whole = blank(*size)
    for image, x, y in parts:
        whole.paste(image, (x, y), image)
    return whole


def outlined(image: Image.Image, color: str = INK) -> Image.Image:
    """With a line of one pixel round it."""
    pixels = np.array(image)
    solid = np.pad(pixels[..., 3] > 0, 1)
    near = solid[:-2, 1:-1] | solid[2:, 1:-1] | solid[1:-1, :-2] | solid[1:-1, 2:]
    pixels[near & ~solid[1:-1, 1:-1]] = ImageColor.getcolor(color, "RGBA")
    return Image.fromarray(pixels)


def sheet(frames: Sequence[Image.Image], columns: int = 0) -> Image.Image:
    """Frames of one size, row by row. By default they make one row."""
    (width, height), columns = frames[0].size, columns or len(frames)
    whole = blank(width * columns, height * -(-len(frames) // columns))
    for index, frame in enumerate(frames):
        whole.paste(frame, (index % columns * width, index // columns * height))
    return whole
