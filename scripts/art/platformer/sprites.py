"""The fox, and the things that it meets."""

from math import sin, tau

from PIL import Image, ImageDraw

from scripts.art.platformer.pixels import INK, blank, outlined, paint, sheet, stack

PALETTE = {
    "k": INK,
    "w": "#fff6e6",
    "o": "#f58a2e",
    "O": "#cf5b26",
    "d": "#6b3430",
    "b": "#3fb8e8",
    "B": "#2a74c4",
    "p": "#a65ad6",
    "P": "#6d3aa3",
    "l": "#e2a9f7",
    "g": "#c9d3e3",
    "G": "#7d87a8",
    "y": "#ffd84a",
    "Y": "#e8962a",
    "r": "#e8434f",
}

HEAD = """
    .d.....d...
    .oO...oO...
    .owO.oow...
    .oooooooo..
    Oooookook..
    Oooookookoo
    wwoowwwwwwk
    .wwwwwwwww.
"""
BODY = """
    BbbbbbbB
    .Ooobww.
    .Ooooww.
    .OOoooo.
"""
TAILS = [
    "ww.... wwo... wooo.. .oooo. .OOooo ...OOO",
    "...... ww.... wwoo.. wwooo. .OOooo ..OOOO",
    "...... ...... .woo.. wwoooo wwOooo ..OOO.",
]
LEGS = {
    "stand": "..O...o... ..dd..dd..",
    "reach": "dO......od .......... ",
    "land": ".dO....o.. .......dd.",
    "pass": "...Odo.... .....dd...",
    "push": "..O...ood. .dd.......",
    "jump": "..O....od. .d........",
    "fall": ".dO....od. ..........",
}


def fox(legs: str, tail: int, bob: int = 0, *, blink: bool = False) -> Image.Image:
    head = HEAD.replace("Oooookook..", "Ooooooooo..") if blink else HEAD
    parts = (TAILS[tail], 1, 9 + bob), (LEGS[legs], 5, 17), (BODY, 6, 13), (head, 5, 5 + bob)
    placed = ((paint(drawing, PALETTE), x, y) for drawing, x, y in parts)
    return outlined(stack(*placed, size=(20, 20)))


def fox_frames() -> list[Image.Image]:
    """Four idle frames, four of running, a jump and a fall."""
    idle = [fox("stand", 0), fox("stand", 1, 1), fox("stand", 0), fox("stand", 1, 1, blink=True)]
    run = [fox("reach", 2), fox("land", 1, 1), fox("pass", 2, 1), fox("push", 2)]
    return [*idle, *run, fox("jump", 2), fox("fall", 0)]


def beetle(step: int) -> Image.Image:
    """It faces right."""
    shell = """
        ...pppp.......
        .ppllppPp...y.
        .plllpppPp.d..
        ppllppPppPdd..
        pppppPPpPddwwd
        pPPppppPPddwkd
        PPPpPPPPPddddd
        .PPPPPPPP.ddd.
    """
    feet = ("..d..d...d....", "...d..d.d.....", ".d...d....d...", "...d..d.d.....")[step]
    return outlined(stack((paint(feet, PALETTE), 1, 14), (paint(shell, PALETTE), 1, 6 + step % 2)))


def coin(width: int) -> Image.Image:
    image = blank()
    draw, left, right = ImageDraw.Draw(image), 8 - width // 2, 7 + width // 2
    draw.rounded_rectangle((left, 3, right, 12), min(width // 2, 3), PALETTE["Y"])
    draw.rounded_rectangle((left, 3, right - 1, 11), min(width // 2 - 1, 3), PALETTE["y"])
    if width > 4:
        draw.line((8, 5, 8, 9), PALETTE["Y"])
        draw.line((left + 1, 5, left + 1, 7), PALETTE["w"])
    return outlined(image, "#7a3f24")


def spikes() -> Image.Image:
    one = paint(".w.. .w.. .w.. .wG. .wG. .gG. wgG. wgGG wgGG ggGG", PALETTE)
    return outlined(stack(*((one, x, 6) for x in (1, 6, 11))))


def lantern(lit: bool) -> Image.Image:
    """The checkpoint."""
    post = paint(" ".join(["Odddddddd", "Od.d....d", "Odd.....d", *["Od......."] * 23]), PALETTE)
    glass = "..ddd.. .ddddd. .dyyyd. .dywyd. .dywyd. .dYyYd. .ddddd."
    colors = PALETTE if lit else PALETTE | {"y": "#566080", "w": "#7d87a8", "Y": "#454c6b"}
    return outlined(stack((post, 3, 6), (paint(glass, colors), 8, 9), size=(16, 32)))


def flag(phase: float) -> Image.Image:
    image = blank(16, 32)
    draw = ImageDraw.Draw(image)
    for x in range(11):
        wave = sin(x * 0.6 - phase * tau)
        top = 5 + round(wave * min(x / 4, 1.2))
        for y in range(9):
            light = (x // 3 + y // 3) % 2
            shades = ("#e8434f", "#fff6e6") if wave < 0.4 else ("#b82d4a", "#d9cfd6")
            draw.point((4 + x, top + y), shades[light])
    draw.line((2, 3, 2, 31), PALETTE["g"])
    draw.line((3, 3, 3, 31), PALETTE["G"])
    draw.rectangle((2, 1, 3, 2), PALETTE["y"])
    return outlined(image)


def lift() -> Image.Image:
    image = blank(48, 8)
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle((1, 1, 46, 6), 1, "#a8683c")
    draw.line((2, 1, 45, 1), "#e6b06a")
    draw.line((2, 6, 45, 6), PALETTE["d"])
    for x in (4, 22, 40):
        draw.rectangle((x, 1, x + 3, 6), PALETTE["G"])
        draw.line((x, 1, x + 3, 1), PALETTE["g"])
        draw.point((x + 1, 3), PALETTE["y"])
    return outlined(image)


def images() -> dict[str, Image.Image]:
    """Each file's picture, by name."""
    coins = [coin(width) for width in (10, 8, 4, 2, 4, 8)]
    start = fox("stand", 0).crop((2, 4, 18, 20))
    return {
        "fox": sheet(fox_frames()),
        "things": sheet([*coins, spikes(), start, *map(beetle, range(4))], 8),
        "posts": sheet([lantern(False), lantern(True), *(flag(i / 4) for i in range(4))]),
        "lift": lift(),
    }
