"""Playing an app from a test."""

from collections.abc import Callable
from typing import TypeVar

from engine.resources.input import Input
from engine.runtime.app import App
from engine.runtime.runner import Observer

E = TypeVar("E")
Point = tuple[float, float]


def tap(app: App, *keys: str, ticks: int = 1, player: int | None = None) -> None:
    """Hold keys together for `ticks` ticks, then let them go for one."""
    controls = _input_of(app, player)
    for key in keys:
        controls.press(key)
    app.step(ticks)
    for key in keys:
        controls.release(key)
    app.step()


def click(
    app: App, x: float, y: float, button: str = "mouse_left", *, player: int | None = None
) -> None:
    """Click at a point, which takes two ticks."""
    _input_of(app, player).move_mouse(x, y)
    tap(app, button, player=player)


def drag(
    app: App,
    start: Point,
    end: Point,
    *,
    ticks: int = 4,
    button: str = "mouse_left",
    player: int | None = None,
) -> None:
    """Press at `start`, move to `end` in `ticks` even steps, and let go, a tick for each."""
    controls = _input_of(app, player)
    controls.move_mouse(*start)
    controls.press(button)
    app.step()
    for left in reversed(range(ticks)):
        controls.move_mouse(*(b - (b - a) * left / ticks for a, b in zip(start, end, strict=True)))
        app.step()
    controls.release(button)
    app.step()


def _input_of(app: App, player: int | None) -> Input:
    return app.input if player is None else app.players[player]


def collect(app: App, kind: type[E]) -> list[E]:
    """A list that receives, after each tick, the events of this type sent from now on."""
    queue = app.world.data.queues[kind]
    events: list[E] = []

    class Collector(Observer):
        seen = queue.end

        def after_tick(self) -> None:
            events.extend(queue.read(self.seen, queue.end))
            self.seen = queue.end

        def after_restore(self) -> None:
            self.seen = queue.end

    app.observers.append(Collector())
    return events


def step_until(app: App, condition: Callable[[], object], limit: int = 600) -> int:
    """Step until `condition()` is true, and return the ticks it took. Fails after `limit` ticks."""
    __tracebackhide__ = True
    app.step(0)
    ticks = 0
    while not condition():
        if ticks >= limit:
            raise AssertionError(f"the condition is still false after {limit} ticks")
        app.step()
        ticks += 1
    return ticks
