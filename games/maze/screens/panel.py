"""The menu beside the canvas."""

from dataclasses import dataclass

from engine import Events, Query, Window, World
from plugins import ui
from plugins.input import Actions
from plugins.render import Pen
from plugins.ui import Button, Changed, Choice, Clicked, Label, Menu, Row, Title, Toggle

from .. import race, saving
from ..editing import History
from ..levels import Level
from ..tools import Editor, Tool
from .catalog import NAMES, SIZES, Kind, Play, bundled_key
from .hint import Hint
from .profile import Profile
from .session import PANEL_WIDTH, Session, panel_zoom

BACKGROUND = (24, 28, 42)
FAINT = (150, 159, 184)
SCALE = 0.74
MARGIN = 14
SNAPS = "Off", "Grid", "Wall ends", "Both"


@dataclass
class Panel:
    """Tags the menu beside the canvas."""


def spawn_panel(profile: Profile, world: World) -> None:
    """It is a toolbar, so the arrow keys still steer the token."""
    levels = [Button(name, Play(Kind.BUNDLED, name)) for name in NAMES]
    levels.append(Button("Empty canvas", Play(Kind.CANVAS)))
    menu = Menu(
        Title("Maze", size=34),
        Label("", name="status", lines=1),
        Button("New maze (N)", Play(Kind.NEW_MAZE), name="New maze", keys="n"),
        Choice("Size", SIZES, SIZES.index(profile.size) if profile.size in SIZES else 0),
        *(Row(*levels[first : first + 2]) for first in range(0, len(levels), 2)),
        Row(Button("Last level"), Button("Open...", name="Open", keys=("ctrl+o", "meta+o"))),
        Toggle("Show the way (H)", name="Show the way"),
        Toggle("Ghost of the best run", profile.show_ghost, name="Ghost"),
        Label("Editor", color=FAINT),
        Choice("Place", [tool.value for tool in Tool]),
        Choice("Snap", SNAPS, SNAPS.index(profile.snap) if profile.snap in SNAPS else 0),
        Row(Button("Undo"), Button("Redo", keys="ctrl+y"), Button("Save")),
        Label("", name="keys", size=16, color=FAINT, lines=1),
        anchor=(0, 0),
        width=(PANEL_WIDTH - 2 * MARGIN) / SCALE,
        panel=False,
        modal=False,
    )
    world.spawn(Panel(), menu)


def use_panel(
    clicks: Events[Clicked], changes: Events[Changed], profile: Profile, world: World
) -> None:
    """Act on the controls that do not simply send an event."""
    for change in changes:
        match change.name:
            case "Size":
                profile.size = change.value
            case "Snap":
                profile.snap = change.value
            case "Ghost":
                profile.show_ghost = change.value
            case "Show the way":
                world.resource(Hint).shown = change.value
            case "Place":
                world.resource(Editor).tool = Tool(change.value)
    for click in clicks:
        in_panel = world.has(click.menu, Panel)
        match click.name:
            case "Undo":
                world.resource(History).undo(world)
            case "Redo":
                world.resource(History).redo(world)
            case "Save" if in_panel:
                world.run(saving.save)
            case "Run again":
                world.run(race.return_to_start)
            case "Last level" if profile.last:
                world.send(profile.last)
            case "Open" if in_panel:
                zoom = panel_zoom(world.resource(Level))
                ui.browse_files(world, "Open a level", suffixes=[".json", ".txt"], scale=zoom)
        if in_panel and click.name not in ("Undo", "Redo", "Save"):
            _give_keys(world.get(click.menu, Menu), False)


def toggle_keyboard(panels: Query[Panel, Menu], menus: Query[Menu], actions: Actions) -> None:
    """Hand the keyboard and gamepad to the panel, and take them back."""
    _, panel = panels.single()
    if panel.modal:
        if actions.pressed("leave_menu") or actions.pressed("cancel"):
            _give_keys(panel, False)
    elif actions.pressed("menu") and not any(menu.modal for menu in menus):
        _give_keys(panel, True)


def _give_keys(panel: Menu, modal: bool) -> None:
    panel.modal, panel.focus = modal, "New maze" if modal else None


def update_panel(
    panels: Query[Panel, Menu], level: Level, session: Session, profile: Profile, world: World
) -> None:
    """Bring the panel, and the editor's settings, up to date."""
    _, menu = panels.single()
    zoom, history, editor = panel_zoom(level), world.resource(History), world.resource(Editor)
    menu.x, menu.y, menu.scale = level.size[0] + MARGIN * zoom, MARGIN * zoom, SCALE * zoom
    status = [session.source.name or "Canvas", "edited" * session.unsaved]
    status.append(f"best {profile.best[session.key]:.2f} s" if session.key in profile.best else "")
    menu["status"].text = ", ".join(filter(None, status))
    menu["keys"].text = (
        "Paused. Escape resumes." if menu.modal else "Tab: pause, and use this menu by keys"
    )
    for name in NAMES:
        best = profile.best.get(bundled_key(name)) if profile.best else None
        menu[name].text = name if best is None else f"{name}  {best:.1f}"
    last = profile.last
    menu["Last level"].text = f"Last: {last.name[:14]}" if last else "Last level"
    menu["Last level"].enabled = last is not None
    menu["Place"].index = list(Tool).index(editor.tool)
    menu["Show the way"].value = world.resource(Hint).shown
    menu["Undo"].enabled, menu["Redo"].enabled = bool(history.edits), history.can_redo
    editor.grid = session.grid if profile.snap in ("Grid", "Both") else None
    editor.snap_to_ends = profile.snap in ("Wall ends", "Both")


def draw_background(level: Level, window: Window, pen: Pen) -> None:
    """Cover the part of the window that is not canvas."""
    width, height = level.size
    pen.rectangle(width, 0, window.width - width, window.height, BACKGROUND, hud=True)
    if window.height > height:
        pen.rectangle(0, height, width, window.height - height, BACKGROUND, hud=True)
