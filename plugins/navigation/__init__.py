"""Paths round walls, and entities that follow them."""

from engine import App, Stage
from plugins import movement
from plugins.navigation.components import Navigate
from plugins.navigation.paths import find_path
from plugins.navigation.steering import navigate

__all__ = ["Navigate", "find_path", "navigate", "plugin"]


def plugin(app: App) -> None:
    """Steer each entity with a `Navigate`, after the game has chosen its targets for the tick."""
    app.use(movement)
    app.add(Stage.UPDATE, navigate, place="last")
