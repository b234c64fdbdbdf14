"""Write the maze game's bundled levels: `uv run -m scripts.art.maze_levels`.

Best times are kept by a level's contents, so changing a level starts its records afresh.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from math import cos, radians, sin, sqrt
from pathlib import Path
from random import Random

from games.maze.levels import Level, Point, read_level, to_json
from scripts import ROOT

FOLDER = ROOT / "games/maze/assets/levels"
SIZE = 704, 664

Side = tuple[Point, ...]
"""The line between two rooms, or between a room and the outside."""
Room = Sequence[Side]

WARM_UP = """
o---o---o---o---o---o---o---o---o
|           |               | G |
o   o---o   o   o---o---o   o   o
|   |       |   |       |   |   |
o   o   o---o   o   o   o   o   o
|   |           |   |   |       |
o   o---o---o---o   o   o---o---o
|       |           |           |
o---o   o   o---o---o---o---o   o
|       |       |               |
o   o---o---o   o   o---o---o---o
| S             |               |
o---o---o---o---o---o---o---o---o
"""

CITADEL = """
o---o---o---o---o---o---o---o---o---o---o---o---o
|                       |                       |
o   o---o---o---o   o---o---o---o---o   o---o   o
|   |       |                   |           |   |
o   o   o   o---o---o---o---o   o---o---o   o   o
|   |   |               |               |   |   |
o   o   o   o---o---o   o   o---o---o   o---o   o
|   |   |   |           |           |   |       |
o   o---o   o   o---o---o---o   o   o   o   o   o
|       |   |   |               |   |   |   |   |
o   o   o   o   o   o---o---o---o   o   o   o   o
|   |       |   |   | G   G |   |   |   |   |   |
o   o   o---o   o   o   o   o   o   o---o   o---o
|   |   |   |   |   | G   G     |   |   |   |   |
o   o---o   o   o   o---o---o   o---o   o   o   o
|   |   |   |   |               |   |   |   |   |
o   o   o   o   o---o---o---o---o   o   o   o   o
|   |   |   |                       |   |   |   |
o   o   o   o---o---o---o---o---o---o   o   o   o
|   |   |                                   |   |
o   o   o---o---o---o---o   o---o---o---o---o   o
|   |                   |                   |   |
o   o---o---o   o---o---o---o---o---o---o   o   o
| S                 |                           |
o---o---o---o---o---o---o---o---o---o---o---o---o
"""


def drawn(text: str) -> Level:
    return read_level(text.encode(), Path("a bundled level"))


def slalom() -> Level:
    """No wrong turns: two lanes of slanting gates, where the time is all in the line taken."""
    walls = [(32, 32, 872, 32), (872, 32, 872, 568), (872, 568, 32, 568), (32, 568, 32, 32)]
    walls.append((32, 300, 760, 300))
    for gate in range(6):
        x, lean = 150 + 115 * gate, 45 if gate % 3 else -45
        for top in (32, 300):
            y, reach = (top, 185) if gate % 2 else (top + 268, -185)
            walls.append((x, y, x + lean, y + reach))
            lean = -lean
    strokes = tuple((*wall, 6) for wall in walls)
    return Level((904, 600), (68, 520), 16, 10, "glide", ((38, 38, 70, 70),), strokes)


def carved(rooms: Sequence[Room], start: Point, goal: Point, radius: float, seed: int) -> Level:
    """A maze with one way between any two rooms, made by a depth-first search from the first."""
    dice, owners = Random(seed), defaultdict(list)
    for number, room in enumerate(rooms):
        for side in room:
            owners[side].append(number)
    trail, seen = [0], {0}
    while trail:
        sides = rooms[trail[-1]]
        if ways := [(s, n) for s in sides for n in owners.get(s, []) if n not in seen]:
            side, there = dice.choice(ways)
            del owners[side]
            seen.add(there)
            trail.append(there)
        else:
            trail.pop()
    walls = tuple((*a, *b, 4) for side in owners for a, b in pairwise(side))
    box = round(goal[0] - 14), round(goal[1] - 14), 28, 28
    return Level(SIZE, start, radius, 10, "glide", (box,), walls)


def side(*points: Point) -> Side:
    """The same for both rooms, whichever way round they list it."""
    rounded = tuple((round(x + 1e-6, 1), round(y + 1e-6, 1)) for x, y in points)
    return min(rounded, rounded[::-1])


def polar(distance: float, degrees: float, centre: Point = (SIZE[0] / 2, SIZE[1] / 2)) -> Point:
    angle = radians(degrees)
    return centre[0] + distance * cos(angle), centre[1] + distance * sin(angle)


def honeycomb() -> Level:
    edge, span = 30, range(-6, 7)

    def middle(q: int, r: int) -> Point:
        return SIZE[0] / 2 + edge * sqrt(3) * (q + r / 2), SIZE[1] / 2 + edge * 1.5 * r

    centres = [middle(q, r) for q in span for r in span if abs(q + r) <= 6]
    outlines = [[polar(edge, 30 + 60 * n, centre) for n in range(7)] for centre in centres]
    rooms = [[side(*pair) for pair in pairwise(outline)] for outline in outlines]
    return carved(rooms, side(middle(-6, 0))[0], middle(6, 0), radius=9, seed=5)


def rings() -> Level:
    depth, counts = 37, (8, 16, 16, 32, 32, 32, 32)

    def arc(ring: int, part: int, parts: int) -> Side:
        steps = 64 // parts if ring > 1 else 32 // parts
        angles = (360 * (part + step / steps) / parts for step in range(steps + 1))
        return side(*(polar(depth * (ring + 1) + 6, angle) for angle in angles))

    def spoke(ring: int, part: int) -> Side:
        return side(*(polar(depth * (ring + n) + 6, 360 * part / counts[ring]) for n in (1, 2)))

    rooms = []
    for ring, count in reversed(list(enumerate(counts))):
        outer = counts[min(ring + 1, len(counts) - 1)]
        for part in range(count):
            outside = range(part * outer // count, (part + 1) * outer // count)
            walls = [arc(ring, part, count), spoke(ring, part), spoke(ring, part + 1)]
            rooms.append(walls + [arc(ring + 1, each, outer) for each in outside])
    rooms.append([arc(0, part, counts[0]) for part in range(counts[0])])
    start = side(polar(depth * (len(counts) + 0.5) + 6, 360 * 8.5 / 32))[0]
    return carved(rooms, start, polar(0, 0), radius=9, seed=11)


def main() -> None:
    levels = {
        "warm-up": replace(drawn(WARM_UP), radius=20),
        "slalom": slalom(),
        "citadel": drawn(CITADEL),
        "honeycomb": honeycomb(),
        "rings": rings(),
    }
    FOLDER.mkdir(parents=True, exist_ok=True)
    for name, level in levels.items():
        (FOLDER / f"{name}.json").write_bytes(to_json(level))


if __name__ == "__main__":
    main()
