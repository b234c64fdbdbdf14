"""Reading the JSON that Aseprite exports with a sprite sheet, as an array or as a hash."""

import json
import re
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from PIL import Image

from engine import EngineError
from plugins.render.clips import Clip
from plugins.render.sprites.image_files import MAX_FRAMES, check_size, decode_image

MAX_BYTES = 8 * 2**20
MAX_TAGS = 1024

_Pixels = Annotated[int, Meta(ge=0, le=2**16)]
_Offset = Annotated[int, Meta(ge=-(2**16), le=2**16)]


class _Rectangle(Struct):
    w: _Pixels
    h: _Pixels
    x: _Offset = 0
    y: _Offset = 0


class _Frame(Struct, rename="camel"):
    frame: _Rectangle
    """Its place on the sheet."""
    rotated: bool = False
    sprite_source_size: _Rectangle | None = None
    """Its place on the canvas, from which empty borders may have been trimmed."""
    source_size: _Rectangle | None = None
    duration: Annotated[float, Meta(ge=1, le=2**31)] = 100


class _Tag(Struct, rename={"first": "from", "last": "to"}):
    name: str
    first: Annotated[int, Meta(ge=0)]
    last: int
    direction: Literal["forward", "reverse", "pingpong", "pingpong_reverse"] = "forward"
    repeat: Annotated[int, Meta(ge=0)] = 0
    """0 is for ever. Each way of a ping-pong counts as one."""


class _Meta(Struct, rename="camel"):
    image: str = ""
    frame_tags: Annotated[list[_Tag], Meta(max_length=MAX_TAGS)] = []


class _Sheet(Struct):
    frames: Annotated[list[_Frame], Meta(min_length=1)]
    meta: _Meta = msgspec.field(default_factory=_Meta)


def read_aseprite(path: Path) -> tuple[list[Image.Image], list[float], dict[str, Clip]]:
    """The frames at their untrimmed size, the seconds that each lasts, and a clip for each tag."""
    sheet = _parse(path)
    sizes = [each.source_size or each.frame for each in sheet.frames]
    check_size(path, (max(s.w for s in sizes), max(s.h for s in sizes)), len(sizes))
    check_size(path, (sum(each.frame.w * each.frame.h for each in sheet.frames), 1))
    image = decode_image(_find_image(path, sheet.meta.image))
    frames = [_cut(image, each, path) for each in sheet.frames]
    seconds = [each.duration / 1000 for each in sheet.frames]
    clips: dict[str, Clip] = {}
    for tag in sheet.meta.frame_tags:
        clips.setdefault(tag.name, _clip(tag, seconds, path))
    return frames, seconds, clips


def _parse(path: Path) -> _Sheet:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise EngineError(f"the sheet {path} is over {MAX_BYTES // 2**20} MB; split it up")
        data = json.loads(path.read_bytes(), object_pairs_hook=_hash_as_array)
        return msgspec.convert(data, _Sheet, strict=False)  # Aseprite quotes a tag's `repeat`
    except EngineError:
        raise
    except (OSError, ValueError, RecursionError) as error:
        raise EngineError(
            f"cannot read the sheet {path}: {error}; "
            "export it from Aseprite with File > Export Sprite Sheet and JSON Data"
        ) from None


def _hash_as_array(pairs: list[tuple[str, Any]]) -> object:
    """A hash of frames becomes a list, so that frames with the same name are all kept."""
    if not pairs or not all(isinstance(value, dict) and "frame" in value for _, value in pairs):
        return dict(pairs)
    # Names that differ only in their last number go by it, in case a tool has sorted the keys.
    numbered = [re.fullmatch(r"(.{0,500}?)(\d{1,9})(\D*)", name) for name, _ in pairs]
    if all(numbered) and len({name.group(1, 3) for name in numbered if name}) == 1:
        pairs = sorted(pairs, key=lambda pair: int(re.findall(r"\d+", pair[0])[-1]))
    return [frame for _, frame in pairs]


def _find_image(path: Path, name: str) -> Path:
    """Older versions write the image's full path on the artist's machine."""
    given = PureWindowsPath(name or path.with_suffix(".png").name)
    for image in (path.parent / given.as_posix(), path.parent / given.name):
        try:
            if image.is_file():
                return image
        except OSError:  # a name that no file can have
            continue
    raise EngineError(f"the sheet {path} needs the image {given.name!r}; put it in that folder")


def _cut(image: Image.Image, frame: _Frame, path: Path) -> Image.Image:
    area = frame.frame
    width, height = (area.h, area.w) if frame.rotated else (area.w, area.h)
    if not (0 <= area.x <= image.width - width and 0 <= area.y <= image.height - height):
        raise EngineError(
            f"the sheet {path} has a frame at ({area.x}, {area.y}) that lies outside its "
            f"{image.width}x{image.height} image; export the two together again"
        )
    part = image.crop((area.x, area.y, area.x + width, area.y + height))
    size, place = frame.source_size or area, frame.sprite_source_size
    canvas = Image.new("RGBA", (max(size.w, 1), max(size.h, 1)))
    upright = part.transpose(Image.Transpose.ROTATE_90) if frame.rotated else part
    canvas.paste(upright, (place.x, place.y) if place else (0, 0))
    return canvas


def _clip(tag: _Tag, seconds: list[float], path: Path) -> Clip:
    if not tag.first <= tag.last < len(seconds):
        raise EngineError(
            f"the tag {tag.name!r} of {path} spans frames {tag.first} to {tag.last}, but the sheet "
            f"has {len(seconds)}; export all frames, with Ignore Empty off"
        )
    if tag.repeat * (tag.last - tag.first + 1) > MAX_FRAMES:
        raise EngineError(
            f"the tag {tag.name!r} of {path} repeats to over {MAX_FRAMES:,} frames; let it loop"
        )
    once = list(range(tag.first, tag.last + 1))[:: -1 if "reverse" in tag.direction else 1]
    if "pingpong" not in tag.direction:
        frames = once * max(tag.repeat, 1)
    elif not tag.repeat:
        frames = once + once[-2:0:-1]
    else:
        frames = once[:1]
        for turn in range(tag.repeat):
            frames += once[-2::-1] if turn % 2 else once[1:]
    return Clip(frames, loop=not tag.repeat, seconds=[seconds[frame] for frame in frames])
