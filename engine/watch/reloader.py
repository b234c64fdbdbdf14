"""Bringing an app up to date with its source: in place if possible, and else from the start."""

from __future__ import annotations

from typing import Any

from engine.ecs.time import Time
from engine.loading.game import Game, find_game
from engine.resources.outside import Outside
from engine.runtime.app import App
from engine.watch.sources import CannotKeepWorldError, Sources


class Reloader:
    """Holds what it takes to set the game up again."""

    def __init__(self, app: App, game: Game, options: dict[str, Any], seed: int) -> None:
        self.app = app
        self.sources = Sources(game)
        self._game, self._options, self._seed = game, options, seed
        self._tick_rate = 1 / app.world.resource(Time).dt
        self._opening = self._steady_opening()
        self._must_restart = ""

    def reload(self) -> str:
        """Take in the saved source, and say what was done. `app` may be another afterwards."""
        if self.app.world.resource(Time).tick == 0:
            self._must_restart = self._must_restart or "the game had not started"
        if not self._must_restart:
            try:
                self.sources.rerun()
                self._swap_systems()
            except CannotKeepWorldError as reason:
                self._must_restart = str(reason)
            else:
                return "Reloaded; the world is kept"
        self._restart()  # if this fails, the next save tries it again
        message, self._must_restart = f"Restarted, because {self._must_restart}", ""
        return message

    def _swap_systems(self) -> None:
        with self._rehearsal() as rehearsal:
            if self._opening is not None and rehearsal.state() != self._opening:
                raise CannotKeepWorldError("the opening scene changed")
            self.app.take_systems(rehearsal)

    def _restart(self) -> None:
        self.sources.forget()
        self._game = find_game(self._game.path)
        self.sources = Sources(self._game)
        self._opening = self._steady_opening()
        self.app.close()
        fresh = App(self._seed, self._tick_rate)
        fresh.observers += self.app.observers
        self.app = self._game.install(fresh, self._options, player=True)

    def _rehearsal(self) -> App:
        """A second copy of the game, which touches nothing outside."""
        app = App(self._seed, self._tick_rate)
        app.world.resource(Outside).sealed = True
        return self._game.install(app, self._options)

    def _steady_opening(self) -> dict[str, Any] | None:
        """The state after `START`; None if that fails or never repeats, so cannot show an edit."""
        with self._rehearsal() as first, self._rehearsal() as second:
            try:
                return first.state() if first.state() == second.state() else None
            except Exception:  # the game itself will meet the error, and show it
                return None
