"""Ground tiles, plants, water and backdrops, each for a day and a dusk theme."""

from collections.abc import Callable
from math import sin, tau
from random import Random
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from scripts.art.platformer.pixels import INK, blank, outlined, paint, sheet, stack

Shades = tuple[str, str, str]
"""Light, middle and dark."""


class Theme(NamedTuple):
    grass: Shades
    soil: Shades
    leaves: Shades
    water: Shades
    sky: tuple[str, ...]
    clouds: tuple[str, str]
    peaks: Shades
    woods: tuple[str, str]


DAY = Theme(
    grass=("#c2ec5e", "#6cc24a", "#35884a"),
    soil=("#b97c52", "#96593f", "#703d38"),
    leaves=("#8fd455", "#4da34d", "#2c7050"),
    water=("#e8fbff", "#4fb4ec", "#3a8fd9"),
    sky=("#58aef0", "#6cbdf5", "#84ccf7", "#a0dbf7", "#c0e9f5", "#dff5ee"),
    clouds=("#ffffff", "#d3ebfa"),
    peaks=("#f2faff", "#9dbfe6", "#86a8d9"),
    woods=("#7fc2b0", "#5fa89b"),
)
DUSK = Theme(
    grass=("#9fe8c0", "#45b5a0", "#2a7580"),
    soil=("#7d6a9c", "#5d4c7d", "#43365e"),
    leaves=("#ffb3b8", "#e3739c", "#9c4a87"),
    water=("#ffe0c2", "#7468c4", "#5650a8"),
    sky=("#33295e", "#4f3575", "#7a4485", "#b3598a", "#e87d82", "#ffb385"),
    clouds=("#f5a3a0", "#b86894"),
    peaks=("#ffcfb8", "#94598f", "#784a85"),
    woods=("#5f3f78", "#473366"),
)
SCREEN = 384, 216
FRINGE = (5, 6, 6, 5, 4, 5, 6, 7, 6, 5, 4, 4, 5, 6, 5, 4)
"""How deep the grass hangs in each column of a tile."""
PEBBLES = ((2, 9, 3), (10, 12, 3), (11, 3, 2), (5, 2, 1), (7, 7, 1), (4, 14, 1))


def ground(theme: Theme, surface: Callable[[int], int] | None, bare: str = "") -> Image.Image:
    """Soil under grass that begins at row `surface(x)`. `bare` has the open sides, of "ESW"."""
    image = Image.new("RGBA", (16, 16), theme.soil[1])
    draw = ImageDraw.Draw(image)
    for x, y, width in PEBBLES:
        draw.line((x, y, x + width - 1, y), theme.soil[0 if width > 1 else 2])
        if width > 1:
            draw.line((x, y + 1, x + width - 1, y + 1), theme.soil[2])
    edges = {"E": (14, 0, 15, 15), "S": (0, 13, 15, 15), "W": (0, 0, 1, 15)}
    for side in bare:
        draw.rectangle(edges[side], theme.soil[2])
    for x in range(16 if surface else 0):
        top = surface(x) if surface else 0
        depth = top + FRINGE[x]
        bands = (depth + 1, theme.soil[2]), (depth, theme.grass[2]), (depth - 2, theme.grass[1])
        for bottom, color in (*bands, (top + 1, theme.grass[0]), (top, INK), (top - 1, "#0000")):
            if bottom >= 0:
                draw.line((x, 0, x, bottom), color)
    rims = {"E": (15, 0, 15, 15), "S": (0, 15, 15, 15), "W": (0, 0, 0, 15)}
    for side in bare:
        draw.line(rims[side], INK)
    for x, y in ((0, 0), (15, 0), (0, 15), (15, 15)):
        if ("E" if x else "W") in bare and ("S" in bare if y else surface):
            draw.point((x, y), "#0000")
            draw.point((abs(x - 1), abs(y - 1)), INK)
    return image


def blocks(theme: Theme) -> list[Image.Image]:
    """A tile for each set of open sides. Bits 0 to 3 of its number are north, east, south, west."""
    return [
        ground(
            theme,
            (lambda _: 0) if sides & 1 else None,
            "".join(side for bit, side in enumerate("ESW", 1) if sides >> bit & 1),
        )
        for sides in range(16)
    ]


def slopes(theme: Theme) -> list[Image.Image]:
    """Rising to the right: a steep one and the two halves of a gentle one, then what is beneath."""
    surfaces: list[Callable[[int], int]] = [
        lambda x: 15 - x,
        lambda x: 15 - x // 2,
        lambda x: 7 - x // 2,
        lambda x: -1 - x,
        lambda x: -1 - x // 2,
    ]
    return [ground(theme, surface) for surface in surfaces]


def plank(end: bool) -> Image.Image:
    image = blank()
    draw = ImageDraw.Draw(image)
    draw.rectangle((int(end), 1, 15, 4), "#b8763f")
    draw.line((int(end), 1, 15, 1), "#f0c078")
    draw.line((int(end), 4, 15, 4), "#85492f")
    draw.line((8, 2, 8, 4), "#85492f")
    draw.point([(3, 2), (12, 3)], "#6b3430")
    if end:
        draw.rectangle((4, 5, 6, 7), "#85492f")
    return outlined(image)


def water(theme: Theme, phase: float | None) -> Image.Image:
    """The surface, or with no phase the depths."""
    image = Image.new("RGBA", (16, 16), theme.water[2])
    draw = ImageDraw.Draw(image)
    for x in range(16 if phase is not None else 0):
        top = 4 + round(1.2 * sin((x / 16 + (phase or 0)) * tau))
        for bottom, color in ((top + 6, theme.water[1]), (top, theme.water[0]), (top - 1, "#0000")):
            draw.line((x, 0, x, bottom), color)
    return image


def plants(theme: Theme) -> list[Image.Image]:
    """Grass, two flowers, a mushroom, a rock, a fence, a signpost and a vine."""
    colors = dict(zip("abc", theme.grass, strict=True)) | {
        "w": "#fff6e6",
        "y": "#ffd84a",
        "r": "#e8434f",
        "p": "#ff9ec4",
        "g": "#c9d3e3",
        "G": "#8f99b8",
        "n": "#d99c5b",
        "N": "#96593f",
    }

    def standing(drawing: str) -> Image.Image:
        image = paint(drawing, colors)
        return stack((image, (16 - image.width) // 2, 16 - image.height))

    rail, gap = "nnnnnnnnnnnnnnnn NNNnNNNNNNNnNNNN ", "...nN......nN... "
    arrow = "nnnnnnnnnn.. nnnnnnwnnnn. nnwwwwwwnnnn nnnnnnwnnnN. NNNNNNNNNN.. "
    vine = "..c.. ..cb. .bc.. bbc.. ..c.. ..cbb ..cb. ..c.. .bc.. ..c.. ..a.."
    return [
        standing("..a......... ..b...a...a. a.b...b..b.. .bc.b.c.bc.. .cc.cbc.cc.b"),
        standing(".w...... wyw..... .w....w. .c...wyw .cb...w. bc....c. .c...bc."),
        standing("..p.p.. ..ppp.. ..rpr.. ...c... .b.c.b. ..bcb.. ...c..."),
        outlined(standing("..rrrr.. .rwrrrr. rrrrrwrr rwrrrrrr ...ww... ...wg...")),
        outlined(standing("...gggg.... .ggwgggGG.. .gggggGGGG. gggGgGGGGGG gGGGGGGGGGG")),
        standing(gap * 2 + rail + gap * 2 + rail + gap * 2),
        outlined(standing(arrow + "....nN...... " * 6)),
        stack((paint(vine, colors), 5, 0)),
    ]


def foliage(theme: Theme, size: tuple[int, int], clumps: list[tuple[int, int, int]]) -> Image.Image:
    """Round clumps, each at x and y with a radius, lit from the upper left."""
    image, random = blank(*size), Random(1)
    draw = ImageDraw.Draw(image)
    for x, y, radius in clumps:
        for shade, shift, shrink in ((2, 0, 0), (1, 1, 2), (0, 3, radius // 2 + 2)):
            draw.circle((x - shift, y - shift - (shade < 2)), radius - shrink, theme.leaves[shade])
        for _ in range(radius):
            left, top = (at + random.randint(-radius // 2, radius // 2) for at in (x, y))
            draw.line((left, top, left + 1, top), theme.leaves[1 if left + top < x + y else 2])
    return image


def tree(theme: Theme) -> Image.Image:
    trunk = blank(64, 80)
    draw = ImageDraw.Draw(trunk)
    draw.polygon([(29, 40), (35, 40), (35, 73), (39, 79), (24, 79), (28, 73)], "#85492f")
    draw.line((30, 44, 29, 76), "#b8763f")
    draw.line((34, 44, 34, 77), "#5e3230", 2)
    draw.line((33, 58, 43, 45), "#5e3230", 2)
    clumps = [(32, 16, 14), (18, 27, 12), (46, 26, 13), (13, 39, 10), (50, 39, 10), (31, 36, 14)]
    return outlined(stack((trunk, 0, 0), (foliage(theme, (64, 80), clumps), 0, 0), size=(64, 80)))


def sky(theme: Theme) -> Image.Image:
    """Bands with dithered edges, and at dusk stars."""
    rows, columns = np.mgrid[: SCREEN[1], : SCREEN[0]]
    band = (rows + 3 * ((rows + columns) % 2)) * len(theme.sky) // 170
    colors = np.array([ImageColor.getcolor(each, "RGBA") for each in theme.sky], np.uint8)
    image, random = Image.fromarray(colors[band.clip(0, len(colors) - 1)]), Random(2)
    draw = ImageDraw.Draw(image)
    for _ in range(50 if theme is DUSK else 0):
        draw.point((random.randrange(SCREEN[0]), int(random.random() ** 2 * 80)), "#d9c2f0")
    sun = (290, 104) if theme is DUSK else (310, 40)
    draw.circle(sun, 17, "#ffc9a0" if theme is DUSK else "#b8e4fa")
    draw.circle(sun, 13, "#fff3cf")
    return image


def clouds(theme: Theme) -> Image.Image:
    image, random = blank(SCREEN[0], 100), Random(5)
    for left, base, puffs in ((20, 44, 5), (140, 78, 4), (215, 28, 3), (300, 66, 5)):
        cloud = blank(SCREEN[0], base)
        draw = ImageDraw.Draw(cloud)
        for puff in range(puffs):
            radius = 5 + 4 * min(puff, puffs - 1 - puff) + random.randint(0, 3)
            draw.circle((left + 11 * puff, base - 3), radius, theme.clouds[0])
        pixels = np.array(cloud)
        pixels[-3:][pixels[-3:, :, 3] > 0] = ImageColor.getcolor(theme.clouds[1], "RGBA")
        image.alpha_composite(Image.fromarray(pixels))
    return image


def peaks(theme: Theme) -> Image.Image:
    """Each is drawn three times, so that the picture repeats without a seam."""
    image = blank(SCREEN[0], 200)
    draw = ImageDraw.Draw(image)
    for middle, top in ((150, 34), (345, 26), (60, 4), (240, 14)):
        for x in (middle - SCREEN[0], middle, middle + SCREEN[0]):
            ridge = [
                (x, top),
                (x - 4, top + 18),
                (x + 7, top + 34),
                (x + 2, top + 56),
                (x + 30, 200),
            ]
            draw.polygon([(x, top), (x - 200, top + 200), (x + 200, top + 200)], theme.peaks[1])
            draw.polygon([*ridge, (x + 200, top + 200)], theme.peaks[2])
            snow = [(0, 0), (-15, 15), (-9, 13), (-5, 19), (-1, 12), (5, 16), (7, 11), (12, 12)]
            draw.polygon([(x + across, top + down) for across, down in snow], theme.peaks[0])
    return image


def woods(theme: Theme) -> Image.Image:
    """Two rows of hills with firs."""
    image, random = blank(SCREEN[0], 200), Random(3)
    draw = ImageDraw.Draw(image)
    for row, color in enumerate(theme.woods):
        turns = np.arange(SCREEN[0]) / SCREEN[0] * tau
        tops = (34 + 26 * row + 9 * np.sin(2 * turns + 2 * row) + 4 * np.sin(5 * turns)).astype(int)
        for x, top in enumerate(tops.tolist()):
            draw.line((x, top, x, 200), color)
        for x in random.sample(range(8, SCREEN[0] - 8), 34):
            height = random.randint(12, 20 + 6 * row)
            for down in range(height + 4):
                half, y = down // 4 + down % 4 // 2, int(tops[x]) - height + down
                draw.line((x - half, y, x + half, y), color)
    return image


def images() -> dict[str, Image.Image]:
    """Each file's picture, by name."""
    found = {}
    for name, theme in (("day", DAY), ("dusk", DUSK)):
        waves = [water(theme, phase) for phase in (0, 0.25, 0.5, 0.75, None)]
        bush = outlined(foliage(theme, (32, 16), [(16, 10, 8), (8, 14, 6), (24, 14, 6)]))
        tiles = [*blocks(theme), *slopes(theme), plank(True), plank(False), blank()]
        tiles += [*plants(theme), *waves, bush.crop((0, 0, 16, 16)), bush.crop((16, 0, 32, 16))]
        found[f"{name}_tiles"] = sheet(tiles, 8)
        found |= {
            f"{name}_{draw.__name__}": draw(theme) for draw in (tree, sky, clouds, peaks, woods)
        }
    return found


def cave() -> Image.Image:
    """The floor, soil and rock of `examples/digging.py`."""
    floor = DUSK._replace(soil=("#352a45", "#2c2239", "#251c31"))
    return sheet([ground(floor, None), ground(DAY, None, "ES"), ground(DUSK, None, "ES")])
