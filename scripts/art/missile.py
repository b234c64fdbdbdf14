"""Draw the missile game's images: `uv run -m scripts.art.missile`."""

from math import cos, radians, sin

from PIL import Image, ImageDraw

from scripts import ROOT

FOLDER = ROOT / "games/missile/assets"
SCALE = 8
"""Shapes are drawn this many times too large and then shrunk, which smooths their edges."""

Points = list[tuple[float, float]]


def mirrored(upper: Points) -> Points:
    """A whole outline, from the half of it that lies on one side of the x axis."""
    return upper + [(x, -y) for x, y in reversed(upper)]


def picture(width: int, height: int, shapes: list[tuple[str, Points]]) -> Image.Image:
    """Filled polygons, back to front, with y measured from the middle of the image."""
    image = Image.new("RGBA", (width * SCALE, height * SCALE))
    pen = ImageDraw.Draw(image)
    for colour, points in shapes:
        pen.polygon([(x * SCALE, (y + height / 2) * SCALE) for x, y in points], fill=colour)
    return image.reduce(SCALE)


def missile() -> Image.Image:
    """It points right, with its tip at the middle of the right edge. Only the target is red."""
    nose: Points = [(44 + step, 4.5 * (1 - (step / 12) ** 2) + 0.4) for step in range(13)]
    return picture(
        56,
        22,
        [
            ("#ff8a2a", mirrored([(0, 0), (7, 2.6), (12, 3.8), (16, 2.6)])),
            ("#fff1b8", mirrored([(6, 0), (12, 2), (16, 1.6)])),
            ("#2f8fd8", mirrored([(17, 4), (13, 11), (19, 11), (28, 4)])),
            ("#2f8fd8", mirrored([(37, 4), (36, 8), (38, 8), (43, 4)])),
            ("#59637a", mirrored([(14.5, 3.6), (18, 2.8)])),
            ("#eef2f8", mirrored([(17, 4.2), (19, 4.9), (44, 4.9)])),
            ("#b7c1d3", [(17, 1.8), (17, 4.2), (19, 4.9), (44, 4.9), (44, 1.8)]),
            ("#39435a", mirrored([(32, 4.9), (34, 4.9)])),
            ("#2f8fd8", mirrored([(15, 0.8), (27, 0.8)])),
            ("#ffc53d", mirrored(nose)),
        ],
    )


def dart() -> Image.Image:
    """One of a swarm: small, so that thousands are quick to draw and can be told apart."""
    return picture(
        16,
        8,
        [
            ("#ff8a2a", mirrored([(0, 0), (6, 1.4)])),
            ("#2f8fd8", mirrored([(5, 1), (3.5, 4), (10, 1)])),
            ("#eef2f8", mirrored([(5, 1.3), (12, 1.3)])),
            ("#ffc53d", mirrored([(12, 1.3), (16, 0.2)])),
        ],
    )


def asterisk() -> Image.Image:
    """A `*` whose middle is the image's. A font would hang it above the line."""
    arm = mirrored([(0, 0.9), (10, 2.2), (11.5, 1.2)])
    turns = [(cos(radians(angle)), sin(radians(angle))) for angle in range(30, 360, 60)]
    arms = [[(12 + x * c - y * s, x * s + y * c) for x, y in arm] for c, s in turns]
    return picture(24, 24, [("#fa0000", each) for each in arms])


def main() -> None:
    for draw in (missile, dart, asterisk):
        draw().save(FOLDER / f"{draw.__name__}.png", optimize=True)


if __name__ == "__main__":
    main()
