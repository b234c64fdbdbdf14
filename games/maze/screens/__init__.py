"""What surrounds play when a person is at the window: the menu, records, hints and more tools."""

from enum import Enum, auto

from engine import App, Enter, Query, Stage, State
from plugins import saves, ui
from plugins.input import Actions
from plugins.ui import Menu

from .. import editing, race
from ..race import Phase
from . import choosing, gallery, hint, marks, panel, records, session
from .profile import Profile


class Screen(Enum):
    """Whether a dialog or the menu has the keyboard, which pauses the game."""

    PLAY = auto()
    PAUSED = auto()


def plugin(app: App) -> None:
    """Add to the game that `maze.plugin` has set up."""
    app.use(ui)
    saves.keep(app, Profile)
    app.insert(Screen.PLAY)
    app.pause(Screen.PAUSED)
    app.world.resource(Actions).bind(
        hint=("h", "pad_y"), menu=("tab", "p", "pad_back"), leave_menu=("p", "pad_back", "pad_b")
    )
    app.world.on_close(lambda: app.world.run(session.keep_unsaved_work))

    app.add(Stage.START, panel.spawn_panel, choosing.begin, before=editing.build_walls)
    app.add(Stage.INPUT, marks.place_marks, gallery.choose_picture)
    app.add(Stage.INPUT, panel.use_panel, panel.toggle_keyboard, choosing.choose, always=True)
    app.add(Stage.REACT, records.record_run, after=race.run_stopwatch, when=Phase.PLAYING)
    app.add(Stage.REACT, session.follow_edits, hint.update_hint, panel.update_panel, always=True)
    app.add(Stage.REACT, pause_for_dialogs, always=True)
    app.add(Enter(Phase.WON), records.finish_run)
    app.add(Stage.DRAW, marks.draw_guides, hint.draw_hint, records.draw_ghost)
    app.add(Stage.DRAW, panel.draw_background, gallery.draw_gallery)


def pause_for_dialogs(menus: Query[Menu], screen: State[Screen]) -> None:
    """The clock stops while a modal menu is open."""
    screen.set(Screen.PAUSED if any(menu.modal for menu in menus) else Screen.PLAY)
