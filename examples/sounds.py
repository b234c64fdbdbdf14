"""A button for each bundled sound, and two for the music."""

from engine import App, Stage, Window, World
from plugins import audio, ui
from plugins.audio import PlayMusic, PlaySound, StopMusic
from plugins.ui import Button, Menu, Row, Theme, Title

SOUNDS = [
    ("shoot", "hit", "explosion"),
    ("pickup", "win", "lose"),
    ("move", "capture", "alert"),
]


def open_board(world: World) -> None:
    effects = [Row(*(Button(name, PlaySound(f"{name}.wav")) for name in row)) for row in SOUNDS]
    play = Button("Play music", PlayMusic("theme.wav", fade=1))
    stop = Button("Fade out", StopMusic(fade=1))
    world.spawn(Menu(Title("Sounds"), *effects, Row(play, stop), width=480))


def plugin(app: App) -> None:
    app.use(audio, ui)
    app.insert(Window(title="Sounds", background=(52, 78, 120)), Theme(sound=None))
    app.add(Stage.START, open_board)
