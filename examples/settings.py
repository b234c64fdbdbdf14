"""A pause menu with the ready settings screen. Change the keys or the volume, and run it again."""

from enum import Enum, auto

from engine import App, Input, Stage, State, Window, World
from plugins import input, ui
from plugins.audio import PlayMusic
from plugins.input import KeyMovement
from plugins.movement import Transform, Velocity
from plugins.render import Sprite, Text
from plugins.ui import Button, OpenSettings, Title

KEYS = {"Up": "key_w", "Down": "key_s", "Left": "key_a", "Right": "key_d"}


class Pause(Enum):
    OFF = auto()
    ON = auto()


def setup(world: World) -> None:
    world.spawn(Sprite("ship.png"), KeyMovement(), Transform(400, 300), Velocity())
    world.spawn(Text("Fly about · Escape pauses", at=(16, 12), size=18))
    world.send(PlayMusic("theme.wav"))


def pause_on_escape(keys: Input, pause: State[Pause]) -> None:
    if keys.pressed("escape"):
        pause.set(Pause.ON)


def plugin(app: App) -> None:
    app.use(input, ui)
    app.insert(Window(title="Settings", background=(52, 78, 120)), Pause.OFF)
    app.pause(Pause.ON)
    app.add(Stage.START, setup)
    app.add(Stage.INPUT, pause_on_escape)
    ui.add_settings(app, KEYS)
    resume = Button("Resume", Pause.OFF, keys="escape")
    ui.add_menu(app, Pause.ON, Title("Paused"), resume, Button("Settings", OpenSettings()))
