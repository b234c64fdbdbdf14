"""Frames into an animated GIF, one at a time, so that a long one needs little memory."""

import pygame
from PIL import GifImagePlugin, Image, ImageChops

_TRAILER = b";"


class Animation:
    """A looping GIF. Each frame stores only the box that has changed, in colours of its own."""

    def __init__(self, scale: float) -> None:
        self.frames = 0
        self._scale = scale
        self._pieces: list[bytes] = []
        self._last: Image.Image | None = None
        self._seconds = 0.0

    def add(self, surface: pygame.Surface, seconds: float) -> None:
        """Show this for so long. All frames take the size of the first."""
        image = Image.frombytes("RGB", surface.get_size(), pygame.image.tobytes(surface, "RGB"))
        width, height = (max(round(side * self._scale), 1) for side in image.size)
        image = image.resize(self._last.size if self._last else (width, height))
        if self._last is None:
            self._pieces += GifImagePlugin.getheader(image.quantize(2), info={"loop": 0})[0]
            box = (0, 0, *image.size)
        else:
            box = ImageChops.difference(image, self._last).getbbox() or (0, 0, 1, 1)
        # GIF counts in hundredths of a second. Rounding the total keeps the pace true.
        hundredths = round((self._seconds + seconds) * 100) - round(self._seconds * 100)
        patch = image.crop(box).quantize(method=Image.Quantize.MAXCOVERAGE)
        self._pieces += GifImagePlugin.getdata(
            patch, box[:2], duration=10 * min(hundredths, 65_535), include_color_table=True
        )
        self._last, self._seconds, self.frames = image, self._seconds + seconds, self.frames + 1

    def data(self) -> bytes:
        """The whole file."""
        return b"".join([*self._pieces, _TRAILER])
