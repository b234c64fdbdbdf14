"""Side-view characters that walk, jump and ride platforms."""

from engine import App, Stage
from plugins import collision
from plugins.character.components import Character, Jumped, Landed
from plugins.character.controller import accelerate_characters, land_characters
from plugins.character.keys import CharacterKeys, drive_characters

__all__ = [
    "Character",
    "CharacterKeys",
    "Jumped",
    "Landed",
    "accelerate_characters",
    "drive_characters",
    "land_characters",
    "plugin",
]


def plugin(app: App) -> None:
    """Turn each `Character`'s intent into a move, and report what it met."""
    app.use(collision)
    app.add(Stage.INPUT, drive_characters)
    app.add(Stage.MOVE, accelerate_characters, place="first")
    app.add(Stage.COLLIDE, land_characters, after=collision.detect_touches, place="first")
