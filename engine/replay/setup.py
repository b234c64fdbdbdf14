"""All that decides a run, but for its input and what comes from outside."""

from dataclasses import dataclass
from typing import Any

from engine.loading.game import Game, find_game
from engine.resources.outside import Outside
from engine.runtime.app import App


@dataclass(frozen=True)
class Setup:
    """A game as named on the command line, with its options as typed there."""

    name: str
    options: dict[str, Any]
    seed: int
    tick_rate: float
    checked: bool = False
    """Whether the run is held to the standards of `engine check`."""

    @property
    def game(self) -> Game:
        return find_game(self.name)

    def sealed_app(self) -> App:
        """An app, with no game in it yet, that reaches no socket, program or saved file."""
        app = App(self.seed, self.tick_rate)
        app.checking = self.checked
        app.world.resource(Outside).sealed = True
        return app

    def install(self, app: App) -> None:
        self.game.install(app, self.options)
