"""The player's profile, which switches on the study tools, chat and the computer's menu.

A test, a headless run and a replay from release 0.1.0 have none. They get the board, the panel and
the menus alone, with exactly the state that those had in that release.
"""

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

from engine import App, Outside

if TYPE_CHECKING:
    from _typeshed import DataclassInstance


@dataclass
class Profile:
    """What is remembered about the player. Systems ask for `Profile | None`."""

    name: str = ""
    level: int = 2
    """The computer's level that was last chosen."""


def has_profile(app: App) -> bool:
    """Tell whether this run has a player's folder."""
    outside = app.world.resource(Outside)
    return bool(outside.fetch("profile", lambda: outside.user_folder and True))


def state_without_defaults(thing: "DataclassInstance", *added: str) -> dict[str, Any]:
    """For `__state__`: the public fields, less those of `added` that have their defaults.

    A replay compares every field of a game's own classes, and an older one lacks the added fields.
    """
    return {
        field.name: getattr(thing, field.name)
        for field in fields(thing)
        if not field.name.startswith("_")
        and not (field.name in added and getattr(thing, field.name) == field.default)
    }
