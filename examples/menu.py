"""A menu with each kind of widget. Work it with the mouse, the keyboard or a gamepad."""

from engine import App, Events, Quit, Stage, Window, World
from plugins import audio, ui
from plugins.audio import PlayMusic, Volume
from plugins.ui import Button, Changed, Choice, Clicked, Label, Menu, Row, TextField, Title

LOUDNESS = {"Off": 0.0, "Quiet": 0.3, "Loud": 1.0}


def open_menu(world: World) -> None:
    world.spawn(
        Menu(
            Title("Welcome"),
            Label("Who goes there?", name="greeting", lines=2),
            TextField("Name", hint="Type it here", limit=40),
            Choice("Music", list(LOUDNESS), index=1),
            Row(Button("Greet", enabled=False), Button("Quit", Quit(), keys="escape")),
        )
    )
    world.insert(Volume(music=LOUDNESS["Quiet"]))
    world.send(PlayMusic("theme.wav"))


def apply_changes(changes: Events[Changed], volume: Volume, world: World) -> None:
    for change in changes:
        if change.name == "Music":
            volume.music = LOUDNESS[change.value]
        else:
            world.get(change.menu, Menu)["Greet"].enabled = bool(change.value)


def greet(clicks: Events[Clicked], world: World) -> None:
    for click in clicks:
        if click.name == "Greet":
            menu = world.get(click.menu, Menu)
            menu["greeting"].text = f"Hello, {menu['Name'].value}!"


def plugin(app: App) -> None:
    app.use(ui, audio)
    app.insert(Window(title="Menu", background=(52, 78, 120)))
    app.add(Stage.START, open_menu)
    app.add(Stage.UPDATE, apply_changes, greet)
