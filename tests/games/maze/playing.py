"""Reading a running maze, and playing it by its keys."""

from collections import deque
from pathlib import Path

from engine.testing import tap
from games.maze import Token
from plugins.collision import Wall
from plugins.movement import Transform
from plugins.render import Rectangle, Text

SAMPLES = Path(__file__).with_name("samples")
WAYS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


def token(app):
    app.step(0)
    return app.world.query(Token, Transform).single()[1]


def place(app):
    return token(app).x, token(app).y


def walls(app):
    app.step(0)
    return [(w.x1, w.y1, w.x2, w.y2, w.width) for w in app.world.query(Wall)]


def words(app):
    return "\n".join(text.text for text in app.world.query(Text))


def press(app, key, times=1):
    for _ in range(times):
        tap(app, key)


class Cells:
    """The grid of a running maze, worked out from its entities alone."""

    def __init__(self, app):
        strokes = walls(app)
        self.left, self.top = min(w[0] for w in strokes), min(w[1] for w in strokes)
        self.side = max(w[2] - w[0] for w in strokes)
        self.columns = round((max(w[2] for w in strokes) - self.left) / self.side)
        self.rows = round((max(w[3] for w in strokes) - self.top) / self.side)
        # In half cells: a cell's middle is odd in both, and a wall's middle in one.
        self.walls = {self.halves((w[0] + w[2]) / 2, (w[1] + w[3]) / 2) for w in strokes}
        self.start = tuple(half // 2 * 2 + 1 for half in self.halves(*place(app)))
        floors = app.world.query(Transform, Rectangle)
        self.goals = {self.halves(at.x + r.width / 2, at.y + r.height / 2) for at, r in floors}

    def halves(self, x, y):
        return round(2 * (x - self.left) / self.side, 6), round(2 * (y - self.top) / self.side, 6)

    def picture(self):
        """The maze as micromouse text."""
        marks = {self.start: " S "} | dict.fromkeys(self.goals, " G ")

        def part(x, y):
            if (x, y) in self.walls:
                return "---" if x % 2 else "|"
            return marks.get((x, y), "   ") if x % 2 else "o "[y % 2]

        across, down = range(2 * self.columns + 1), range(2 * self.rows + 1)
        return ["".join(part(x, y) for x in across) for y in down]

    def routes(self):
        """The shortest list of keys to each cell that can be reached."""
        routes, queue = {self.start: []}, deque([self.start])
        while queue:
            x, y = here = queue.popleft()
            assert 0 < x < 2 * self.columns and 0 < y < 2 * self.rows, "the maze leaks"
            for key, (dx, dy) in WAYS.items():
                there = x + 2 * dx, y + 2 * dy
                if (x + dx, y + dy) not in self.walls and there not in routes:
                    routes[there] = [*routes[here], key]
                    queue.append(there)
        return routes


def solve(app):
    """Glide to the nearest goal, turning as soon as the token is well inside each cell."""
    cells = Cells(app)
    routes = cells.routes()
    x, y = cells.start
    for key in min((routes[goal] for goal in cells.goals if goal in routes), key=len):
        dx, dy = WAYS[key]
        x, y = x + 2 * dx, y + 2 * dy
        app.input.press(key)
        for _ in range(40):
            app.step()
            now = cells.halves(*place(app))
            if (x - now[0]) * dx + (y - now[1]) * dy < 0.6:
                break
        app.input.release(key)
    app.step()
