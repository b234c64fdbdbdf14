"""Decoding image files, with Pillow: pygame gets CMYK colours wrong and ignores EXIF rotation."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, ImageSequence

from engine import EngineError

MAX_PIXELS = 8192 * 8192
MAX_FRAMES = 4096

_ANIMATED_FORMATS = ("GIF", "PNG", "WEBP", "AVIF")
"""In other formats a second image is a page or a preview, not a frame."""
_GREY_KEY_SCALE = {"L;2": 85, "L;4": 17}
"""Pillow stretches 2-bit and 4-bit samples to 8 bits, but not the colour key."""


def decode_image(path: Path) -> Image.Image:
    """The file's picture, or its first frame, as RGBA."""
    with _opened(path) as file:
        return _rgba(file, path)


def decode_frames(path: Path) -> tuple[list[Image.Image], list[float]]:
    """Each frame of the file as RGBA, and if there are several, the seconds that each lasts."""
    with _opened(path) as file:
        if file.format not in _ANIMATED_FORMATS or not getattr(file, "is_animated", False):
            return [_rgba(file, path)], []
        frames: list[Image.Image] = []
        seconds = []
        for frame in ImageSequence.Iterator(file):
            check_size(path, frame.size, len(frames) + 1)
            frames.append(frame.convert("RGBA"))
            milliseconds = frame.info.get("duration", 0)
            seconds.append(milliseconds / 1000 if milliseconds > 10 else 0.1)  # as browsers do
        poster = int(file.info.get("default_image", False))  # an APNG's image for old viewers
        return frames[poster:], seconds[poster:]


def check_size(name: object, size: tuple[int, int], frames: int = 1) -> None:
    """Refuse an image past the limits, before its pixels are decoded."""
    if frames > MAX_FRAMES:
        raise EngineError(f"the image {name} has over {MAX_FRAMES:,} frames; split it up")
    if size[0] * size[1] * frames > MAX_PIXELS:
        raise _too_large(name)


def _too_large(name: object) -> EngineError:
    return EngineError(f"the image {name} is over {MAX_PIXELS:,} pixels; shrink it")


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    try:
        with Image.open(path) as file:
            check_size(path, file.size)
            yield file
    except EngineError:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise _too_large(path) from None
    except Exception as error:  # on damaged data Pillow's decoders raise almost any type
        raise EngineError(f"cannot read the image {path}: {error}; save it as a PNG") from None


def _rgba(file: Image.Image, path: Path) -> Image.Image:
    """8-bit RGBA, with the colour key applied at the file's own depth."""
    key = file.info.get("transparency")
    layout = getattr(file, "tile", [])[0].args if file.format == "PNG" else None
    if key is not None and layout in _GREY_KEY_SCALE:
        file.info["transparency"] = key * _GREY_KEY_SCALE[layout]
    image = ImageOps.exif_transpose(file)
    if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
        samples = np.asarray(image).clip(0, 65535)[..., None]
        image = Image.fromarray((samples[..., 0] // 257).astype(np.uint8))
    elif key is not None and layout == "RGB;16B":
        samples = np.asarray(image).astype(np.uint16) << 8 | _low_bytes(path)
        del image.info["transparency"]
    else:
        return image.convert("RGBA")
    image = image.convert("RGBA")
    if key is not None:
        image.putalpha(Image.fromarray((samples != key).any(axis=2)))
    return image


def _low_bytes(path: Path) -> np.ndarray:
    """Pillow keeps the high byte of 16-bit colour. Read as little-endian, it keeps the other."""
    with Image.open(path) as file:
        file.tile = [tile._replace(args="RGB;16L") for tile in file.tile]
        return np.asarray(ImageOps.exif_transpose(file))
