"""Draw the images in assets/images: `uv run -m scripts.art.images`."""

from collections.abc import Callable, Iterable
from math import cos, pi, radians, sin

from PIL import Image, ImageDraw

from scripts import ROOT

IMAGES = ROOT / "assets/images"
OVERSAMPLING = 8
"""Everything is drawn this many times too large and then reduced, which smooths its edges."""

Point = tuple[float, float]
INK, PALE, WHITE = "#1b2238", "#dfe7f5", "#ffffff"
RED, ORANGE, YELLOW, BLUE, SKY = "#ef4b55", "#ff9636", "#ffd84d", "#3d8bfd", "#a5e8ff"


class Drawing:
    """A clear image to draw on, with the origin in its middle."""

    def __init__(self, width: int, height: int) -> None:
        self._image = Image.new("RGBA", (width * OVERSAMPLING, height * OVERSAMPLING))
        self._draw = ImageDraw.Draw(self._image)

    def polygon(self, color: str, points: Iterable[Point]) -> None:
        self._draw.polygon([self._to_pixels(*point) for point in points], color)

    def mirrored(self, color: str, *half: Point) -> None:
        """A polygon that is the same above and below the x axis."""
        self.polygon(color, [*half, *((x, -y) for x, y in reversed(half))])

    def oval(self, color: str, x: float, y: float, across: float, down: float = 0) -> None:
        down = down or across
        self._draw.ellipse(
            [self._to_pixels(x - across, y - down), self._to_pixels(x + across, y + down)], color
        )

    def box(self, color: str, start: Point, end: Point, corner: float = 0) -> None:
        self._draw.rounded_rectangle(
            [self._to_pixels(*start), self._to_pixels(*end)], corner * OVERSAMPLING, color
        )

    def finished(self) -> Image.Image:
        return self._image.reduce(OVERSAMPLING)

    def _to_pixels(self, x: float, y: float) -> Point:
        return x * OVERSAMPLING + (self._image.width - 1) / 2, y * OVERSAMPLING + (
            self._image.height - 1
        ) / 2


def ring(radii: list[float], start: float = 0) -> list[Point]:
    """Points at even angles around the origin."""
    angles = (radians(start + 360 * i / len(radii)) for i in range(len(radii)))
    return [(r * cos(angle), r * sin(angle)) for r, angle in zip(radii, angles, strict=True)]


def ship(art: Drawing) -> None:
    art.mirrored(ORANGE, (-20, 0), (-13, 4))
    art.mirrored(YELLOW, (-17, 0), (-13, 2.2))
    art.mirrored(BLUE, (8, 3), (-9, 15.5), (-15, 15.5), (-11, 4))
    art.mirrored("#2a63c8", (-4, 4), (-12.5, 15.5), (-15, 15.5), (-11, 4))
    for side in (-1, 1):
        art.box(PALE, (-16, side * 14.5 - 1.2), (-3, side * 14.5 + 1.2), 1.2)
    art.mirrored(PALE, (20, 0), (13, 3.2), (2, 5.8), (-10, 5.8), (-13, 4))
    art.polygon("#b9c5dd", [(20, 0), (13, 3.2), (2, 5.8), (-10, 5.8), (-13, 4), (-13, 0)])
    art.oval(INK, 4, 0, 6.5, 3.2)
    art.oval(SKY, 5, -0.4, 4.5, 1.9)


def missile(art: Drawing) -> None:
    art.mirrored(ORANGE, (-16, 0), (-10, 2.4))
    art.mirrored(YELLOW, (-13.5, 0), (-10, 1.3))
    art.mirrored(RED, (-3, 2), (-8, 5), (-11.5, 5), (-9.5, 2))
    art.mirrored(RED, (16, 0.3), (13, 1.8), (9, 2.6))
    art.box(PALE, (-10, -2.6), (9, 2.6))
    art.box("#b9c5dd", (-10, 0.8), (9, 2.6))
    art.box(INK, (5, -2.6), (6.5, 2.6))


def enemy(art: Drawing) -> None:
    art.mirrored("#a82c56", (-14, 5), (-11, 12), (-2, 15.5), (8, 14), (16, 8), (6, 9.5), (0, 6))
    art.mirrored(RED, (-12, 5), (-9, 10.5), (-1.5, 13.5), (8, 12.7), (16, 8), (6, 9.5), (0, 6))
    art.oval("#6f2150", -3, 0, 11, 9)
    art.oval(RED, -2.5, 0, 9, 7.2)
    art.oval(INK, 0, 0, 5)
    art.oval(YELLOW, 0.6, 0, 3.4)
    art.oval(INK, 1.6, 0, 1.1, 2.4)


def bullet(art: Drawing) -> None:
    art.mirrored("#ff963690", (-8, 0), (5, 3))
    art.oval(ORANGE, 3.5, 0, 4.5, 3)
    art.oval(YELLOW, 3, 0, 4.4, 2)
    art.oval(WHITE, 4.5, 0, 2.4, 1.1)


def ball(art: Drawing) -> None:
    art.oval("#aab4c8", 0, 0, 8)
    art.oval(PALE, -0.7, -0.7, 6.8)
    art.oval(WHITE, -2.4, -2.4, 3)


def brick(art: Drawing) -> None:
    art.box("#9a9a9a", (-32, -12), (32, 12), 4)
    art.box("#e4e4e4", (-32, -12), (32, 9), 4)
    art.box(WHITE, (-28, -9.5), (28, -6.5), 1.5)


def paddle(art: Drawing) -> None:
    art.box("#2a63c8", (-48, -8), (48, 8), 8)
    art.box(BLUE, (-47, -8), (47, 5), 6.5)
    art.box("#b9c5dd", (-32, -8), (32, 8))
    art.box(PALE, (-32, -8), (32, 4.5))
    art.box(WHITE, (-28, -5.5), (28, -3), 1.2)


def rock(art: Drawing) -> None:
    radii = [30, 31, 25, 30, 31.5, 27, 31, 29, 23, 30, 31.5, 28]
    art.polygon("#565d73", ring(radii, 10))
    art.polygon("#838ba3", [(x - 1.8, y - 1.8) for x, y in ring([r * 0.87 for r in radii], 10)])
    for x, y, radius in ((-10, 7, 7), (9, -11, 5), (11, 9, 3.5), (-9, -10, 2.5)):
        art.oval("#9da5bc", x + 0.9, y + 0.9, radius)
        art.oval("#646b82", x, y, radius)


def star(art: Drawing) -> None:
    points = [(x, y + 1) for x, y in ring([12.4, 5.6] * 5, -90)]
    art.polygon(YELLOW, points)
    for tip, notch in zip(points[::2], points[1::2], strict=True):
        art.polygon("#f5ae2b", [(0, 1), tip, notch])


def heart(art: Drawing) -> None:
    turns = [i * pi / 40 for i in range(80)]
    heights = (13 * cos(t) - 5 * cos(2 * t) - 2 * cos(3 * t) - cos(4 * t) for t in turns)
    art.polygon(
        RED, [(11.6 * sin(t) ** 3, -1.8 - 0.74 * y) for t, y in zip(turns, heights, strict=True)]
    )
    art.oval("#ffb3b8", -6, -5.5, 2.4, 2)


def coin(art: Drawing, phase: float = 0) -> None:
    face, edge = max(abs(cos(phase * pi)), 0.1), 1.5 * sin(phase * pi)
    side = 1 if phase < 0.5 else -1
    art.oval("#c9821a", side * edge, 0, 11.5 * face, 11.5)
    art.box("#c9821a", (-edge, -11.5), (edge, 11.5))
    for color, radius in ((YELLOW, 11.5), ("#e9a726", 8.8), ("#ffcb3d", 7.6)):
        art.oval(color, -side * edge, 0, radius * face, radius)
    art.polygon("#fff3b8", [(x * face - side * edge, y) for x, y in ring([6, 2.7] * 5, -90)])


def explosion(art: Drawing, phase: float) -> None:
    spread = (phase + 0.125) ** 0.5
    puffs = ring([19 * spread * reach for reach in (1, 0.8, 1, 0.9, 0.75, 1, 0.85, 0.95, 0.8)])
    for color, size, until in (
        (RED, 1, 1.25),
        (ORANGE, 0.8, 1),
        (YELLOW, 0.55, 0.75),
        (WHITE, 0.3, 0.5),
    ):
        if phase < until:
            radius = 15 * size * min(1, 0.5 + 2 * phase, 1.5 * (until - phase))
            for x, y in puffs:
                art.oval(color, x * (0.4 + 0.6 * size), y * (0.4 + 0.6 * size), radius)
            if phase < 0.45:
                art.oval(color, 0, 0, 20 * size * spread)


def save_sheet(name: str, draw: Callable[[Drawing, float], None], side: int, frames: int) -> None:
    """Square frames in one row."""
    sheet = Image.new("RGBA", (side * frames, side))
    for frame in range(frames):
        draw(art := Drawing(side, side), frame / frames)
        sheet.paste(art.finished(), (side * frame, 0))
    sheet.save(IMAGES / f"{name}.png", optimize=True)


def main() -> None:
    """Write the images."""
    sizes: dict[Callable[[Drawing], None], tuple[int, int]] = {
        ship: (40, 32),
        missile: (32, 10),
        enemy: (32, 32),
        bullet: (16, 6),
        ball: (16, 16),
        brick: (64, 24),
        paddle: (96, 16),
        rock: (64, 64),
        star: (24, 24),
        heart: (24, 24),
        coin: (24, 24),
    }
    for draw, size in sizes.items():
        draw(art := Drawing(*size))
        art.finished().save(IMAGES / f"{draw.__name__}.png", optimize=True)
    save_sheet("coin_spin", coin, 24, 8)
    save_sheet("explosion", explosion, 64, 8)


if __name__ == "__main__":
    main()
