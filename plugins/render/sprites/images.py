"""Reading images."""

from pathlib import Path
from typing import TypeAlias

import pygame
from pygame import Surface

from engine import Assets, EngineError

Image: TypeAlias = str | Path | Surface


def read_image(image: Image, assets: Assets) -> Surface:
    """The image with an alpha for each pixel, whatever its format was. It needs no display."""
    if not isinstance(image, Image):
        raise EngineError(f"a Sprite's image is {image!r}; give a file's name or a pygame.Surface")
    if not isinstance(image, Surface):
        path = assets.find(image)
        try:
            image = pygame.image.load(path)
        except (pygame.error, OSError) as error:
            raise EngineError(f"cannot read the image {path}: {error}; save it as a PNG") from None
    copy = Surface(image.size, pygame.SRCALPHA)
    copy.blit(image)  # which applies a colour key or an overall alpha
    return copy
