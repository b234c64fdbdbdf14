"""Where the board and its points lie in the window."""

from math import dist

from .rules import Side

Pixel = tuple[float, float]

WINDOW = (1080, 760)
BOARD = (24, 20, 648, 720)  # left, top, width and height
PITCH = 68  # from one line to the next
RADIUS = 31  # of a piece
LEFT = BOARD[0] + (BOARD[2] - 8 * PITCH) // 2
TOP = BOARD[1] + (BOARD[3] - 9 * PITCH) // 2


def spot_of(point: int, near: Side) -> Pixel:
    """Return a point's place in the window, with the side `near` at the foot of the board."""
    rank, file = divmod(point if near is Side.RED else 89 - point, 9)
    return LEFT + file * PITCH, TOP + (9 - rank) * PITCH


def point_at(spot: Pixel, near: Side, reach: float = RADIUS) -> int | None:
    """Return the nearest point, if it is within `reach`: by default, inside a piece's circle."""
    point = min(range(90), key=lambda point: dist(spot, spot_of(point, near)))
    return point if dist(spot, spot_of(point, near)) <= reach else None
