"""What the player means: named actions with key repeat, clicks and drags, key-driven movement."""

from engine import App, Stage
from plugins import movement
from plugins.input.actions import Actions, read_actions
from plugins.input.bindings import binding_label, binding_strength
from plugins.input.driving import KeyMovement, drive_by_keys
from plugins.input.gestures import Drag, Dropped, Gestures, MouseClicked, read_gestures

__all__ = [
    "Actions",
    "Drag",
    "Dropped",
    "Gestures",
    "KeyMovement",
    "MouseClicked",
    "binding_label",
    "binding_strength",
    "drive_by_keys",
    "plugin",
    "read_actions",
    "read_gestures",
]


def plugin(app: App) -> None:
    """Read actions and gestures ahead of the game's systems, and drive each `KeyMovement`."""
    app.use(reading, movement)
    app.add(Stage.INPUT, drive_by_keys)


def reading(app: App) -> None:
    """A separate plugin, so that a paused game still reads the key that resumes it."""
    app.add(Stage.INPUT, read_actions, read_gestures, place="first", always=True)
