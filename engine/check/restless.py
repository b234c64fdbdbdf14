"""A player who tries everything: each hand is a generator that yields once a tick."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from itertools import repeat
from random import Random

from engine.resources.keys import PAD_AXES, keys_meant_by
from engine.resources.window import Window
from engine.runtime.app import App

Hand = Iterator[None]
Point = tuple[float, float]

_MOOD_TICKS = 300
"""How long the player favours the same keys."""
_TEXTS = ("a", "Q", "7", " ", "0", "-1", "Hello, world", "é", "將帥", "%s {} \\ '\"", "x" * 80)


class RestlessPlayer:
    """Holds, taps and chords the keys that the game has been seen to read, and clicks and drags."""

    def __init__(self, seed: int) -> None:
        self.known: dict[str, list[str]] = {}
        """Each name that the game reads, with the keys that were down when it first did."""
        self._random = Random(f"player {seed}")
        self._untried: deque[str] = deque()
        self._liking: dict[str, float] = {}
        self._trust: dict[str, float] = {}
        """Below 1 for a key that may have made the game quit."""

    def sit_down(self, app: App) -> None:
        """Begin a new run, knowing all that the earlier ones have taught."""
        self._app, self._input = app, app.input
        self._down: list[str] = []
        self._latest: list[str] = []
        self._hands = [self._keys(rests=0.2), self._keys(rests=0.7), self._mouse(), self._dials()]

    def act(self, tick: int) -> None:
        """Make the input of the next tick."""
        for name in sorted(self._input._asked.keys() - self.known.keys()):
            self.known[name] = self._down
            if not name.startswith("mouse_") and name not in PAD_AXES:
                self._untried.append(name)
        if tick % _MOOD_TICKS == 0:
            self._liking.clear()
        for hand in self._hands:
            next(hand)
        self._down = sorted(self._input._held)
        self._latest = sorted(self._input._pressed) or self._latest

    def regret(self) -> None:
        """The game has quit, so be slow to press the latest keys again."""
        for key in self._latest:
            self._trust[key] = self._trust.get(key, 1) * (0.05 if len(self._latest) == 1 else 0.4)

    def _keys(self, rests: float) -> Hand:
        random = self._random
        while True:
            if self._untried:
                name = self._untried.popleft()
                yield from self._hold(
                    self._trusted([*self.known[name], name]), random.randint(1, 6)
                )
            elif random.random() < rests or not (chord := self._chord()):
                yield from repeat(None, self._duration())
            elif random.random() < 0.15:
                for _ in range(random.randint(2, 25)):
                    yield from self._hold(chord, 1)
            else:
                yield from self._hold(chord, self._duration())

    def _chord(self) -> list[str]:
        random = self._random
        names = [n for n in self.known if not n.startswith("mouse_") and n not in PAD_AXES]
        if not names:
            return []
        if random.random() < 0.1:
            return self._trusted(random.sample(names, random.randint(1, min(len(names), 8))))
        liking = [self._liking.setdefault(name, random.random() ** 2 + 0.02) for name in names]
        chord = random.choices(names, liking, k=random.choice((1, 1, 1, 2, 2, 3)))
        return self._trusted([*self._context(chord[0]), *chord])

    def _context(self, name: str) -> list[str]:
        """Now and then, what was held when the game first read this name: it may be needed."""
        return self.known.get(name, []) if self._random.random() < 0.5 else []

    def _trusted(self, names: list[str]) -> list[str]:
        keys = (self._random.choice(keys_meant_by(name)) for name in dict.fromkeys(names))
        return [key for key in keys if self._random.random() < self._trust.get(key, 1)]

    def _hold(self, keys: list[str], ticks: int) -> Hand:
        one_by_one = self._random.random() < 0.3
        for key in keys:
            self._input._queue(("press", key))
            yield from repeat(None, one_by_one)
        yield from repeat(None, ticks)
        for key in keys:
            self._input._queue(("release", key))
        yield

    def _mouse(self) -> Hand:
        random = self._random
        while True:
            yield from repeat(None, random.choice((1, 2, 5, 10, self._duration())))
            self._input._queue(("mouse", *self._point()))
            buttons = [name for name in self.known if name.startswith("mouse_")]
            if not buttons or random.random() < 0.1:
                continue
            button = random.choices(buttons, [4 if b == "mouse_left" else 1 for b in buttons])[0]
            keys = [*self._trusted(self._context(button)), button]
            for key in keys:
                self._input._queue(("press", key))
            yield from repeat(None, self._duration() if random.random() < 0.1 else 1)
            for _ in range(random.choice((0, 0, 0, 1, 1, 4))):
                self._input._queue(("mouse", *self._point()))
                yield from repeat(None, random.randint(1, 3))
            for key in keys:
                self._input._queue(("release", key))

    def _point(self) -> Point:
        """Anywhere; on an entity; in line with the pointer, as on a board; or at an edge."""
        random, (x, y) = self._random, self._input.mouse
        width, height = self._app.world.resource(Window).size
        anywhere = random.randrange(width), random.randrange(height)
        reach = random.randint(-width // 4, width // 4)
        x, y = random.choices(
            [
                anywhere,
                self._on_an_entity() or anywhere,
                random.choice([(x + reach, y), (x, y + reach), (x, y)]),
                (random.choice((0, anywhere[0], width)), random.choice((0, anywhere[1], height))),
            ],
            (5, 2, 3, 0.6),
        )[0]
        return min(max(x, 0), width - 1), min(max(y, 0), height - 1)

    def _on_an_entity(self) -> Point | None:
        entities = list(self._app.world._entities.values())
        for component in self._random.choice(entities or [{}]).values():
            x, y = getattr(component, "x", None), getattr(component, "y", None)
            if isinstance(x, int | float) and isinstance(y, int | float) and abs(x) + abs(y) < 1e9:
                return round(float(x), 2), round(float(y), 2)
        return None

    def _dials(self) -> Hand:
        """Sticks, the wheel and typing. Whether a game reads the last two cannot be seen."""
        random = self._random
        while True:
            yield from repeat(None, random.randint(1, 40))
            axes = [name for name in self.known if name in PAD_AXES]
            if axes and random.random() < 0.5:
                axis = random.choice(axes)
                tilt = random.choice((0, 0, 0, 1, -1, round(random.uniform(-1, 1), 3)))
                self._input._queue(("tilt", axis, abs(tilt) if "trigger" in axis else tilt))
            elif random.random() < 0.5:
                self._input._queue(("wheel", random.choice((1, -1, 3, -3))))
            else:
                self._input._queue(("text", random.choice(_TEXTS)))

    def _duration(self) -> int:
        """Ticks: mostly a few, and now and then seconds."""
        longest = self._random.choices((2, 12, 60, 400), (30, 35, 29, 6))[0]
        return self._random.randint(1, longest)
