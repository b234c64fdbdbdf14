"""Random input for `engine check`. Each strategy is a generator that yields once per tick."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from itertools import repeat
from random import Random

from engine.resources.feed import MAX_PLAYERS, Change, for_player
from engine.resources.keys import PAD_AXES, keys_meant_by
from engine.resources.players import Players
from engine.resources.window import Window
from engine.runtime.app import App

Strategy = Iterator[None]
Point = tuple[float, float]

_PHASE_TICKS = 300
"""How long the fuzzer favours the same keys."""
_TEXTS = ("a", "Q", "7", " ", "0", "-1", "Hello, world", "é", "將帥", "%s {} \\ '\"", "x" * 80)


class InputFuzzer:
    """Holds, taps and chords the keys that the game has been seen to read, and clicks and drags."""

    def __init__(self, seed: int) -> None:
        self.known: dict[str, list[str]] = {}
        """Each name that the game reads, with the keys that were down when it first did."""
        self._random = Random(f"player {seed}")
        self._pointing = False
        """Whether this phase is to leave the keys alone and be quick with the mouse."""
        self._names: list[str] = []
        """Those known that are for the keyboard or a gamepad's buttons."""
        self._untried: deque[str] = deque()
        self._weights: dict[str, float] = {}
        self._trust: dict[str, float] = {}
        """Below 1 for a key that may have made the game quit."""

    def attach(self, app: App) -> None:
        """Begin a new run. What earlier runs have shown of the keys is kept."""
        self._app, self._input = app, app.input
        self._down: list[str] = []
        self._latest: list[str] = []
        self._strategies = [self._keys(rests=0.2), self._keys(rests=0.7), self._mouse()]
        self._strategies += [self._analog(), self._other_players()]
        self._player = 0
        """Whose input the running strategy makes."""

    def act(self, tick: int) -> None:
        """Make the input of the next tick."""
        for name in sorted(self._input.local.names_read.keys() - self.known.keys()):
            self.known[name] = self._down
            if not name.startswith("mouse_") and name not in PAD_AXES:
                self._names.append(name)
                self._untried.append(name)
        if tick % _PHASE_TICKS == 0:
            self._weights.clear()
            self._pointing = "mouse_left" in self.known and self._random.random() < 0.35
        for strategy in self._strategies:
            next(strategy)
        self._down = sorted(self._input.feed.merged.held)
        self._latest = sorted(self._input.feed.merged.pressed) or self._latest

    def avoid_latest_keys(self) -> None:
        """The game has quit or paused, so be slow to press the latest keys again."""
        for key in self._latest:
            self._trust[key] = self._trust.get(key, 1) * (0.05 if len(self._latest) == 1 else 0.4)

    def _give(self, change: Change) -> None:
        self._input.feed.queue(for_player(self._player, change))

    def _other_players(self) -> Strategy:
        """In a game that tells players apart: the others come, press keys, tilt sticks and go."""
        while not self._input.local.players_read and not _asks_for_players(self._app):
            yield from repeat(None, 20)
        others = {n: (self._keys(0.4), self._analog()) for n in range(1, MAX_PLAYERS)}
        while True:
            playing = self._random.sample(sorted(others), self._random.randint(0, len(others)))
            for _ in range(_PHASE_TICKS):
                for self._player in playing:
                    for strategy in others[self._player]:
                        next(strategy)
                self._player = 0
                yield
            self._input.feed.queue(for_player(self._random.choice(sorted(others)), ("leave",)))

    def _keys(self, rests: float) -> Strategy:
        random = self._random
        while True:
            if self._untried:
                name = self._untried.popleft()
                yield from self._hold(
                    self._trusted([*self.known[name], name]), random.randint(1, 6)
                )
            elif self._pointing or random.random() < rests or not (chord := self._chord()):
                yield from repeat(None, self._duration())
            elif random.random() < 0.15:
                for _ in range(random.randint(2, 25)):
                    yield from self._hold(chord, 1)
            else:
                yield from self._hold(chord, self._duration())

    def _chord(self) -> list[str]:
        random, names = self._random, self._names
        if not names:
            return []
        if random.random() < 0.1:
            return self._trusted(random.sample(names, random.randint(1, min(len(names), 8))))
        weights = [self._weights.setdefault(name, random.random() ** 2 + 0.02) for name in names]
        chord = random.choices(names, weights, k=random.choice((1, 1, 1, 2, 2, 3)))
        return self._trusted([*self._context(chord[0]), *chord])

    def _context(self, name: str) -> list[str]:
        """Now and then, what was held when the game first read this name: it may be needed."""
        return self.known.get(name, []) if self._random.random() < 0.5 else []

    def _trusted(self, names: list[str]) -> list[str]:
        keys = (self._random.choice(keys_meant_by(name)) for name in dict.fromkeys(names))
        return [key for key in keys if self._random.random() < self._trust.get(key, 1)]

    def _hold(self, keys: list[str], ticks: int) -> Strategy:
        one_by_one = self._random.random() < 0.3
        for key in keys:
            self._give(("press", key))
            yield from repeat(None, one_by_one)
        yield from repeat(None, ticks)
        for key in keys:
            self._give(("release", key))
        yield

    def _mouse(self) -> Strategy:
        random = self._random
        while True:
            if self._names and not self._pointing:
                yield from repeat(None, random.choice((0, 2, 6, self._duration())))
            if random.random() < 0.4 and (start := self._on_an_entity()):
                path = [start, self._near(start)]  # as a piece is moved on a board
            else:
                path = [self._point() for _ in range(random.choice((1, 1, 1, 2, 2, 5)))]
            buttons = [name for name in self.known if name.startswith("mouse_")]
            if not buttons or random.random() < 0.1:
                yield from self._drag([], path)
                continue
            button = random.choices(buttons, [5 if b == "mouse_left" else 1 for b in buttons])[0]
            keys = [*self._trusted(self._context(button)), button]
            for stroke in [path] if random.random() < 0.6 else [[point] for point in path]:
                yield from self._drag(keys, stroke)

    def _drag(self, keys: list[str], path: list[Point]) -> Strategy:
        """With one point it is a click, and with no keys a move."""
        width, height = self._app.world.resource(Window).size
        for index, (x, y) in enumerate(path):
            self._give(("mouse", min(max(x, 0), width - 1), min(max(y, 0), height - 1)))
            for key in keys if index == 0 else ():
                self._give(("press", key))
            yield from repeat(None, self._duration() if self._random.random() < 0.04 else 1)
        for key in keys:
            self._give(("release", key))
        yield

    def _point(self) -> Point:
        """Anywhere, on an entity, close to the pointer, or at an edge."""
        random = self._random
        width, height = self._app.world.resource(Window).size
        x, y = anywhere = random.randrange(width), random.randrange(height)
        edge = random.choice((0, x, width)), random.choice((0, y, height))
        places = [anywhere, self._on_an_entity() or anywhere, self._near(self._input.mouse), edge]
        return random.choices(places, (6, 1, 2, 0.7))[0]

    def _near(self, point: Point) -> Point:
        """A short way off, mostly in a straight line."""
        reach = self._app.world.resource(Window).size[1] // 4
        dx, dy = (self._random.randint(-reach, reach) for _ in "xy")
        dx, dy = self._random.choices([(dx, 0), (0, dy), (dx, dy), (0, 0)], (3, 4, 3, 1))[0]
        return round(point[0] + dx, 2), round(point[1] + dy, 2)

    def _on_an_entity(self) -> Point | None:
        entities = list(self._app.world.data.entities.values())
        for component in self._random.choice(entities or [{}]).values():
            x, y = getattr(component, "x", None), getattr(component, "y", None)
            if isinstance(x, int | float) and isinstance(y, int | float) and abs(x) + abs(y) < 1e9:
                return round(float(x), 2), round(float(y), 2)
        return None

    def _analog(self) -> Strategy:
        """Sticks, the wheel and typing. Whether a game reads the last two cannot be seen."""
        random = self._random
        while True:
            yield from repeat(None, random.randint(1, 40))
            axes = [name for name in self.known if name in PAD_AXES]
            if axes and random.random() < 0.5:
                axis = random.choice(axes)
                tilt = random.choice((0, 0, 0, 1, -1, round(random.uniform(-1, 1), 3)))
                self._give(("tilt", axis, abs(tilt) if "trigger" in axis else tilt))
            elif random.random() < 0.5:
                self._give(("wheel", random.choice((1, -1, 3, -3))))
            else:
                self._give(("text", random.choice(_TEXTS)))

    def _duration(self) -> int:
        """Ticks: mostly a few, and now and then seconds."""
        longest = self._random.choices((2, 12, 60, 400), (30, 35, 29, 6))[0]
        return self._random.randint(1, longest)


def _asks_for_players(app: App) -> bool:
    """Whether one of the game's own systems takes `Players`."""
    own = (system for entry, system in app.runner.bound.items() if entry.rank is None)
    return any(system.asks_for(Players) for system in own)
