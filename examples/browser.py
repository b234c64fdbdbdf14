"""The ready file browser: pick a file, and see its size."""

from engine import App, EngineError, Events, Outside, Query, Stage, Window, World
from plugins import ui
from plugins.ui import Button, Clicked, FileChosen, Label, Menu


def setup(world: World) -> None:
    world.spawn(Menu(Label("No file yet", name="result", lines=3), Button("Choose"), width=560))


def open_browser(clicks: Events[Clicked], world: World) -> None:
    if any(click.name == "Choose" for click in clicks):
        ui.browse_files(world, "Choose a file")


def show_size(choices: Events[FileChosen], menus: Query[Menu], outside: Outside) -> None:
    for choice in choices:
        try:
            result = f"{choice.path} has {len(outside.read(choice.path)):,} bytes"
        except EngineError as error:
            result = str(error)
        menus.single()["result"].text = result


def plugin(app: App) -> None:
    app.use(ui)
    app.insert(Window(title="File browser", background=(52, 78, 120)))
    app.add(Stage.START, setup)
    app.add(Stage.UPDATE, open_browser, show_size)
