import io
import json
import struct
import zlib
from dataclasses import dataclass
from random import Random

import pygame
import pytest
from PIL import Image

from engine import EngineError
from plugins.movement import Transform
from plugins.render import Animation, ImageSource, Sprite, read_image
from plugins.render.sprites.images import Images
from tests.plugins.render.pixels import BLUE, GREEN, RED, block, box, color_at, shot


def png(path, bits, color_type, key, row):
    chunks = (
        b"IHDR" + struct.pack(">IIBB3x", 2, 1, bits, color_type),
        b"tRNS" + struct.pack(f">{len(key)}H", *key),
        b"IDAT" + zlib.compress(b"\0" + row),
        b"IEND",
    )
    body = (struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(body))
    return path


@pytest.mark.parametrize(
    ("bits", "color_type", "key", "row"),
    [
        (1, 0, [1], b"\x80"),
        (1, 0, [0], b"\x40"),
        (2, 0, [2], b"\x90"),
        (4, 0, [7], b"\x78"),
        (8, 0, [7], b"\x07\x08"),
        (16, 0, [0x7530], b"\x75\x30\x75\x31"),
        (16, 0, [0x0030], b"\x00\x30\x30\x30"),
        (8, 2, [1, 2, 3], bytes([1, 2, 3, 1, 2, 4])),
        (16, 2, [0x0102, 0x0304, 0x0506], bytes([1, 2, 3, 4, 5, 6, 1, 2, 3, 4, 5, 7])),
        (16, 2, [1, 2, 3], bytes([0, 1, 0, 2, 0, 3, 1, 1, 2, 2, 3, 3])),
    ],
)
def test_a_colour_key_clears_its_pixel_and_not_a_near_one(tmp_path, bits, color_type, key, row):
    surface = read_image(png(tmp_path / "keyed.png", bits, color_type, key, row))
    assert [surface.get_at((x, 0)).a for x in (0, 1)] == [0, 255]


@pytest.mark.parametrize("flags", [0, pygame.SRCALPHA])
def test_a_surfaces_overall_alpha_and_colour_key_both_apply(world, flags):
    glass = pygame.Surface((2, 1), flags)
    glass.fill(RED)
    glass.set_at((1, 0), GREEN)
    glass.set_colorkey(GREEN)
    glass.set_alpha(128)
    premultiplied = world.resource(Images).source(glass).surface
    assert tuple(premultiplied.get_at((0, 0))) == pytest.approx((128, 0, 0, 128), abs=1)
    assert premultiplied.get_at((1, 0)).a == 0
    assert glass.get_alpha() == 128


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "suffix", ["png", "gif", "bmp", "jpeg", "tga", "tiff", "webp", "pcx", "dds"]
)
def test_a_damaged_image_loads_or_is_refused_by_name(world, tmp_path, suffix):
    rng, file, refused = Random(1), io.BytesIO(), 0
    image = Image.frombytes("RGB", (8, 8), rng.randbytes(192))
    frames = {"save_all": True, "append_images": [image.rotate(90)]}
    image.save(file, suffix, **frames if suffix in ("png", "gif", "webp") else {})
    for attempt in range(20):
        data = bytearray(file.getvalue()[: rng.randrange(1, file.tell())])
        data[rng.randrange(len(data))] ^= attempt % 2
        (path := tmp_path / f"{attempt}.{suffix}").write_bytes(data)
        try:
            world.resource(Images).source(path)
        except EngineError as error:
            refused += path.name in str(error) or -100
    assert refused > 0


def test_a_list_of_files_plays_in_order_with_each_centred(app, world, assets):
    colors = {"a.png": (RED, 10), "b.png": (GREEN, 4), "c.png": (BLUE, 6)}
    for name, (color, side) in colors.items():
        pygame.image.save(block((side, side), color), assets / name)
    world.spawn(Sprite(list(colors)), Animation(fps=60, played=2), Transform(100, 100))
    for color, side in [*colors.values()] * 2:
        app.step()
        assert color_at(app, 100, 100) == color
        assert box(shot(app)) == (100 - side / 2,) * 2 + (100 + side / 2,) * 2


@dataclass(frozen=True)
class Swatch(ImageSource):
    color: tuple

    def load(self, world):
        return block((6, 6), self.color)


def test_an_image_source_is_drawn_and_is_data(app, world):
    entity = world.spawn(Sprite(Swatch(GREEN)), Transform(50, 50))
    assert color_at(app, 50, 50) == GREEN
    assert app.state()["entities"][str(entity)]["Sprite"]["image"] == {"color": [0, 255, 0]}


def rectangle(x, y, w, h):
    return {"x": x, "y": y, "w": w, "h": h}


@pytest.fixture
def export(assets):
    """Twelve frames of 8x8, each trimmed to a 2x3 block whose red tells its number."""
    image = Image.new("RGBA", (36, 3))
    frames = {}
    for n in range(12):
        image.paste((10 + 10 * n, 0, 0, 255), (3 * n, 0, 3 * n + 2, 3))
        frames[f"hero {n}.aseprite"] = {
            "frame": rectangle(3 * n, 0, 2, 3),
            "rotated": False,
            "trimmed": True,
            "spriteSourceSize": rectangle(5, 1, 2, 3),
            "sourceSize": {"w": 8, "h": 8},
            "duration": 50 if n else 100,
        }
    image.save(assets / "hero sheet.png")
    tags = [{"name": "walk", "from": 0, "to": 2, "direction": "forward"}]
    return {"frames": frames, "meta": {"image": "hero sheet.png", "frameTags": tags}}


def load(world, assets, data):
    (assets / "hero.json").write_bytes(data if type(data) is bytes else json.dumps(data).encode())
    return world.resource(Images).source("hero.json")


SAVINGS = {
    "hash": json.dumps,
    "array": lambda data: json.dumps(data | {"frames": list(data["frames"].values())}),
    "sorted keys": lambda data: json.dumps(data, sort_keys=True),
    "BOM and CRLF": lambda data: "\ufeff" + json.dumps(data, indent=1).replace("\n", "\r\n"),
    "full path": lambda data: json.dumps(data).replace('"hero sheet', r'"C:\\art\\hero sheet'),
    "one name": lambda data: json.dumps(data).replace("hero 11", "x").replace("hero 10", "x"),
}


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
def test_aseprite_frames_keep_their_order_and_place(app, world, assets, export, save):
    assert load(world, assets, save(export).encode()).count == 12
    world.spawn(sprite := Sprite("hero.json", (0, 0)), Transform())
    for sprite.frame in (0, 2, 10, 11):
        assert color_at(app, 5, 1) == (10 + 10 * sprite.frame, 0, 0)
        assert box(shot(app)) == (5, 1, 7, 4)


@pytest.mark.parametrize(
    ("tag", "frames", "loop"),
    [
        ({"direction": "reverse"}, (2, 1, 0), True),
        ({"direction": "pingpong"}, (0, 1, 2, 1), True),
        ({"direction": "pingpong_reverse"}, (2, 1, 0, 1), True),
        ({"direction": "pingpong", "to": 0}, (0,), True),
        ({"repeat": "2"}, (0, 1, 2, 0, 1, 2), False),
        ({"direction": "pingpong", "repeat": "3"}, (0, 1, 2, 1, 0, 1, 2), False),
    ],
)
def test_a_tag_is_a_clip(world, assets, export, tag, frames, loop):
    export["meta"]["frameTags"][0] |= tag
    clip = load(world, assets, export).clips["walk"]
    assert (clip.frames, clip.loop) == (frames, loop)


def test_a_tag_plays_with_the_durations_of_its_frames(app, world, assets, export):
    load(world, assets, export)
    world.spawn(sprite := Sprite("hero.json"), Animation(clip="walk"), Transform())
    for frame in [0] * 5 + [1] * 3 + [2] * 3 + [0]:
        app.step()
        assert sprite.frame == frame


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("hero sheet.png", "gone.png", "needs the image 'gone.png'"),
        ('"to": 2', '"to": 12', "spans frames 0 to 12"),
        ('"to": 2', '"to": 2, "repeat": "999999999"', "repeats to over"),
        ('"x": 33', '"x": 35', "outside its 36x3 image"),
        ('"w": 8, "h": 8', '"w": 60000, "h": 60000', "over 67,108,864 pixels"),
        ('"duration": 100', '"duration": 0', "duration"),
        ('"frames"', '"layers"', "frames"),
        ("}}", "", "cannot read the sheet"),
    ],
)
def test_a_bad_sheet_is_refused_by_name(world, assets, export, old, new, message):
    with pytest.raises(EngineError, match=message) as refusal:
        load(world, assets, json.dumps(export).replace(old, new).encode())
    assert "hero.json" in str(refusal.value)
