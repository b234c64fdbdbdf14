"""Sprites and tiles. Sprites are written as Aseprite exports them: a PNG with a JSON file."""

import json
from collections.abc import Iterator
from math import cos, pi, sin
from random import Random

from PIL import Image, ImageChops, ImageColor, ImageDraw

from scripts.art.topdown import ASSETS

TILE = 24
INK = "#1a1426"

Palette = dict[str, str]

WIZARD = """
    ...hhh..........
    ..h.hHh.........
    ....hHHh.....oo.
    ...hHHHHh...oOOo
    ...hHHHHHh..oOOo
    ..hyyyyYyh...oo.
    hhHHHHHHHHhh.w..
    .hhhhhhhhhh..w..
    ...sSSeSSe...w..
    ...sSSeSSe...w..
    ...bbSSSSb...w..
    ..hHbbbbbbh..w..
    .hHHHbbbbHHHSS..
    .hHHHHbbHHh.SS..
    .ShHHHHHHHh..w..
    ..hyyyyYyyh..w..
    ..hHHHHHHHh..w..
    .hhHHHHHHHHh.w..
"""
ROBES = [
    ("#4f8dff", "#3358c4"),
    ("#ff6262", "#bd3550"),
    ("#ffc93c", "#d1802a"),
    ("#f2f0ff", "#a5a3cf"),
]
SKIN_AND_STAFF = {"S": "#ffd6ae", "s": "#e0a184", "e": INK, "b": "#ffffff", "w": "#a56b3c"}
TRIM = {"y": "#6b4426", "Y": "#ffe680", "o": "#ffb23e", "O": "#fffbe0"}

GOLEM = """
    .........aaAAAAAa.........
    ........aAAAAAAAAa........
    ........aAAEEAAEEa........
    ...aAAa.aAAEEAAEEa.aAAa...
    ..aAAAAaaaAAAAAAaaaAAAAa..
    .aAAmmAAadaaaaaadaAAAAAAa.
    .aAAAmAAaAAAAAAAAaAAAAmAa.
    .aaAAAAaAAAAAEAAAAaAAAmaa.
    ..daaaadAAAAEEEAAAdaaaad..
    ..aAAad.aAAEEFEEAa.daAAa..
    ..aAAad.aAAAEEEAAa.daAAa..
    .aAAAAa.aAAAAEAAAa.aAAAAa.
    aAAAAAAa.aAAAAAAa.aAAAAAAa
    aAAAAAAa.daaaaaad.aAAAAAAa
    aaAAAAaa.aAAAAAAa.aaAAAAaa
    .daaaad.aaAAAAAAaa.daaaad.
"""
STONE = {
    "A": "#c9a98a",
    "a": "#96735f",
    "d": "#5f4649",
    "m": "#78b85a",
    "E": "#ff6a2b",
    "F": "#ffe9a0",
}

HEART = """
    .RRr.RRr.
    RWRRRRRRr
    RWRRRRRRr
    RRRRRRRRr
    .RRRRRRr.
    ..RRRRr..
    ...RRr...
    ....r....
"""
GEM = """
    ..WCC..
    .WWCCc.
    WWCCCcc
    CCCCccc
    .CCccc.
    ..Ccc..
    ...c...
"""
BONES = """
    .WWWW........
    WWWWWw.......
    WeWeWw...W..W
    WWWWw....wWWw
    .WwW.....W..w
"""


def blank(width: int, height: int) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("RGBA", (width, height))
    return image, ImageDraw.Draw(image)


def stamp(image: Image.Image, rows: str, palette: Palette, left: int, top: int) -> None:
    """Draw a picture that is given as one letter for each pixel."""
    for y, row in enumerate(rows.split(), top):
        for x, letter in enumerate(row, left):
            if letter != ".":
                image.putpixel((x, y), ImageColor.getrgb(palette[letter]))


def finished(image: Image.Image, shadow: tuple[int, int, int, int]) -> Image.Image:
    """The picture with a dark outline, over an oval shadow."""
    result, draw = blank(*image.size)
    draw.ellipse(shadow, (10, 6, 24, 90))
    for step in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        result.paste(INK, mask=ImageChops.offset(image.getchannel("A"), *step))
    result.alpha_composite(image)
    return result


def wizard(robe: tuple[str, str], bob: int, stride: int) -> Image.Image:
    image, draw = blank(24, 26)
    for x, lift in ((8 + stride, stride > 0), (12 - stride, stride < 0)):
        draw.rectangle((x, 20 - lift, x + 2, 22 - lift), "#6b4426")
    stamp(image, WIZARD, {"H": robe[0], "h": robe[1], **SKIN_AND_STAFF, **TRIM}, 5, 2 + bob)
    return finished(image, (4, 20, 19, 25))


def slime(phase: float) -> Image.Image:
    image, draw = blank(24, 24)
    squash, hop = round(1.6 * cos(phase)), round(3 * max(-cos(phase), 0))
    left, right, top, bottom = 4 - squash, 19 + squash, 8 + squash - hop, 19 - hop
    draw.rounded_rectangle((left, top + 5, right, bottom), 3, "#2f9e63")
    draw.ellipse((left, top, right, bottom), "#2f9e63")
    draw.ellipse((left + 1, top, right - 1, bottom - 2), "#6fe07a")
    draw.line((left + 4, top + 3, left + 6, top + 2), "#e4ffd0", 2)
    for x in (11, 16):
        draw.rectangle((x, top + 4, x + 1, top + 6), INK)
        draw.point((x, top + 4), "white")
    return finished(image, (3, 16, 20, 22))


def bat(phase: float) -> Image.Image:
    image, draw = blank(26, 26)
    y, tip = 10 + round(sin(phase)), round(-5 * sin(phase))
    for side in (-1, 1):
        wing = [
            (2, -1),
            (6, tip // 2 - 3),
            (11, tip),
            (9, tip + 3),
            (7, tip // 2 + 2),
            (5, 4),
            (2, 3),
        ]
        draw.polygon([(13 + side * dx, y + dy) for dx, dy in wing], "#8d4fd6")
        draw.line([(13 + side * dx, y + dy) for dx, dy in wing[:3]], "#d39bff")
        draw.polygon([(13 + side * 3, y - 6), (13 + side * 3, y), (13, y - 2)], "#b878f5")
    draw.ellipse((10, y - 3, 16, y + 4), "#b878f5")
    draw.point([(x, y + dy) for x in (12, 15) for dy in (-1, 0)], "#fff36b")
    draw.point([(12, y + 3), (14, y + 3)], "white")
    return finished(image, (8, 21, 18, 24))


def golem(phase: float) -> Image.Image:
    image, draw = blank(32, 30)
    for x, lift in ((10, sin(phase) > 0.5), (17, sin(phase) < -0.5)):
        draw.rectangle((x, 18, x + 4, 25 - 2 * lift), STONE["a"])
        draw.rectangle((x, 23 - 2 * lift, x + 5, 25 - 2 * lift), STONE["A"])
    stamp(image, GOLEM, STONE, 3, 4 - (abs(sin(phase)) > 0.5))
    return finished(image, (4, 22, 27, 29))


def pickup(rows: str, palette: Palette, phase: float) -> Image.Image:
    image, _ = blank(15, 16)
    stamp(image, rows, palette, (15 - len(rows.split()[0])) // 2, 3 + round(1.4 * sin(phase)))
    return finished(image, (4, 13, 10, 15))


def brazier(phase: float) -> Image.Image:
    image, draw = blank(24, 32)
    draw.rectangle((10, 20, 13, 26), "#58506e")
    draw.rectangle((7, 26, 16, 27), "#7d7596")
    draw.pieslice((5, 12, 18, 22), 0, 180, "#7d7596")
    draw.line((5, 17, 18, 17), "#b8b0cf")
    image = finished(image, (4, 24, 19, 30))
    draw = ImageDraw.Draw(image)
    for half, height, color in ((5, 13, "#ff5a2b"), (3.5, 9, "#ffb23e"), (2, 5, "#fffbe0")):
        tall = round(height + 1.5 * sin(2 * phase + half))
        for up in range(tall):
            width = half * cos((up / tall - 0.2) * pi / 1.65)
            middle = 12 + 2 * sin(phase - up / 3) * up / 13
            draw.line((round(middle - width), 16 - up, round(middle + width) - 1, 16 - up), color)
    return image


def gate(phase: float) -> Image.Image:
    image, draw = blank(40, 32)
    draw.ellipse((1, 3, 38, 29), "#4a3f6b", INK)
    draw.ellipse((4, 5, 35, 26), "#1d0b33", "#b878f5")
    for arm in range(3):
        for step in range(6, 44):
            angle, reach = arm * 2 * pi / 3 + step / 13 - phase / 3, step / 46
            place = 19.5 + 15 * reach * cos(angle), 15.5 + 10 * reach * sin(angle)
            draw.point(tuple(map(round, place)), "#f3d1ff" if step < 20 else "#b05cff")
    return image


def bolt() -> Image.Image:
    image, draw = blank(16, 7)
    draw.polygon([(0, 3), (11, 0), (11, 6)], "#ff7a2b")
    draw.ellipse((8, 0, 15, 6), "#ffb23e")
    draw.polygon([(5, 3), (12, 1), (14, 3), (12, 5)], "#fffbe0")
    return image


def shade(color: str, amount: int) -> tuple[int, ...]:
    return tuple(min(max(channel + amount, 0), 255) for channel in ImageColor.getrgb(color))


def stones(color: str, joints: list[tuple[int, int, int, int]], rng: Random) -> Image.Image:
    """A tile of bevelled stones, each given by its left, top, right and bottom."""
    image, draw = blank(TILE, TILE)
    draw.rectangle((0, 0, TILE, TILE), shade(color, -30))
    for left, top, right, bottom in joints:
        tone = rng.randint(-6, 6)
        draw.rectangle((left, top, right - 2, bottom - 2), shade(color, tone))
        draw.line((left, top, right - 2, top), shade(color, tone + 13))
        for _ in range((right - left) * (bottom - top) // 60):
            x, y = rng.randint(left + 1, right - 4), rng.randint(top + 2, bottom - 3)
            draw.line((x, y, x + rng.randint(0, 1), y), shade(color, tone + rng.choice((-9, 8))))
    return image


def floor_tiles(rng: Random) -> Iterator[Image.Image]:
    """Five of grey stone, one cracked, and two of the sandstone in the middle."""
    whole, halves = [(0, 0, 24, 24)], [(0, 0, 24, 12), (0, 12, 24, 24)]
    quarters = [(x, y, x + 12, y + 12) for x in (0, 12) for y in (0, 12)]
    for joints in (whole, whole, halves, quarters, [(0, 0, 12, 24), *quarters[2:]]):
        yield stones("#858aa3", joints, rng)
    cracked = stones("#858aa3", whole, rng)
    ImageDraw.Draw(cracked).line([(5, 0), (9, 7), (8, 11), (15, 15), (17, 22)], "#62667f")
    yield cracked
    yield stones("#ad9a86", quarters, rng)
    inlaid = stones("#ad9a86", whole, rng)
    ImageDraw.Draw(inlaid).regular_polygon((11, 11, 8), 4, 45, "#c7ab6e", "#85705c")
    yield inlaid


def wall_face(rng: Random, banner: bool = False) -> Image.Image:
    rows = [(x - y % 12, y, x - y % 12 + 12, y + 6) for y in range(0, 24, 6) for x in (0, 12, 24)]
    image = stones("#8c7c9e", rows, rng)
    draw = ImageDraw.Draw(image)
    draw.line((0, 23, 23, 23), "#453b5c")
    if banner:
        draw.polygon([(6, 1), (17, 1), (17, 20), (12, 16), (11, 16), (6, 20)], "#bd3550", "#6e2040")
        draw.regular_polygon((12, 9, 4), 4, 45, "#ffc93c")
        draw.line((4, 1, 19, 1), "#ffc93c")
    return image


def details(rng: Random) -> Iterator[Image.Image]:
    """Laid over the floor: the shadow under a wall, two kinds of moss, bones and pebbles."""
    image, draw = blank(TILE, TILE)
    for y, alpha in enumerate((110, 110, 80, 80, 45, 45, 20)):
        draw.line((0, y, TILE, y), (16, 10, 36, alpha))
    yield image
    for tufts in (4, 8):
        image, draw = blank(TILE, TILE)
        for _ in range(tufts):
            x, y = rng.randint(3, 19), rng.randint(5, 21)
            draw.line([(x - 2, y - 2), (x, y), (x + 2, y - 3)], "#4f8f62")
            draw.line((x, y - 1, x, y - 3), "#78b878")
        yield image
    image, _ = blank(TILE, TILE)
    stamp(image, BONES, {"W": "#e6e0d4", "w": "#aaa39e", "e": "#453b5c"}, 5, 10)
    yield image
    image, draw = blank(TILE, TILE)
    for x, y in ((5, 14), (14, 7), (16, 17)):
        draw.ellipse((x, y + 1, x + 3, y + 3), "#565a73")
        draw.ellipse((x, y, x + 3, y + 2), "#a9aec4")
    yield image


def wall_top(open_sides: int, rng: Random) -> Image.Image:
    """Seen from above. Bits 0 to 3 say whether it has a rim to the north, east, south and west."""
    image, draw = blank(TILE, TILE)
    draw.rectangle((0, 0, TILE, TILE), "#4b4468")
    draw.point([(rng.randrange(TILE), rng.randrange(TILE)) for _ in range(14)], "#57507a")
    rims = [(0, 0, 23, 2), (21, 0, 23, 23), (0, 21, 23, 23), (0, 0, 2, 23)]
    shown = [rim for side, rim in enumerate(rims) if open_sides >> side & 1]
    for left, top, right, bottom in shown:
        draw.rectangle((left - 1, top - 1, right + 1, bottom + 1), "#383252")
    for rim in shown:
        draw.rectangle(rim, "#b3a6cc")
    return image


def tileset() -> Image.Image:
    """Eight tiles to a row: floors, wall faces and details, and two rows of wall tops."""
    rng = Random(1)
    faces = wall_face(rng), wall_face(rng), wall_face(rng, banner=True)
    tiles = [*floor_tiles(rng), *faces, *details(rng), *(wall_top(n, rng) for n in range(16))]
    sheet, _ = blank(8 * TILE, 4 * TILE)
    for index, tile in enumerate(tiles):
        sheet.paste(tile, (index % 8 * TILE, index // 8 * TILE))
    return sheet


def export(name: str, **clips: tuple[int, list[Image.Image]]) -> None:
    """Write a sheet with a tag for each clip, given as milliseconds a frame and the frames."""
    timed = [(duration, image) for duration, images in clips.values() for image in images]
    width, height = timed[0][1].size
    sheet, _ = blank(width * len(timed), height)
    frames, tags, first = [], [], 0
    for index, (duration, image) in enumerate(timed):
        sheet.paste(image, (index * width, 0))
        area = {"x": index * width, "y": 0, "w": width, "h": height}
        frames.append({"frame": area, "duration": duration})
    for tag, (_, images) in clips.items():
        tags.append({"name": tag, "from": first, "to": first + len(images) - 1})
        first += len(images)
    sheet.save(ASSETS / f"{name}.png")
    data = {"frames": frames, "meta": {"image": f"{name}.png", "frameTags": tags}}
    (ASSETS / f"{name}.json").write_text(json.dumps(data) + "\n", "utf-8")


def write_images() -> None:
    ASSETS.mkdir(parents=True, exist_ok=True)
    phases = [2 * pi * step / 6 for step in range(6)]
    for player, robe in enumerate(ROBES):
        run = [wizard(robe, bob, stride) for bob, stride in ((0, 2), (1, 0), (0, -2), (1, 0))]
        export(f"hero{player}", idle=(400, [wizard(robe, bob, 0) for bob in (0, 1)]), run=(90, run))
    for draw, duration in ((slime, 100), (bat, 55), (golem, 150), (brazier, 90), (gate, 90)):
        export(draw.__name__, loop=(duration, list(map(draw, phases))))
    for name, rows, palette in (
        ("heart", HEART, {"R": "#ff4d6d", "r": "#bd2550", "W": "#ffd9df"}),
        ("gem", GEM, {"C": "#4de3ff", "c": "#2394d6", "W": "#e8fdff"}),
    ):
        export(name, loop=(120, [pickup(rows, palette, phase) for phase in phases]))
    bolt().save(ASSETS / "bolt.png")
    tileset().save(ASSETS / "crypt.png")
