"""Menus, banners and the HUD."""

from engine import Input, Quit, World
from plugins.render import Camera, Pen
from plugins.tiles import TileMap
from plugins.timers import During, Lifetime, Timer
from plugins.ui import Button, Label, Menu, OpenSettings, Theme, Title

from .state import Pause, Phase, Record, Run

THEME = Theme(
    font="pixel.ttf",
    font_step=9,
    panel="#2b1b2e",
    control="#54405e",
    faint="#e6dcf0",
    veil=(43, 27, 46, 40),
    corner=2,
)
PAUSE_MENU = (
    Title("Paused"),
    Button("Resume", Pause.OFF, keys=("escape", "pad_start")),
    Button("Settings", OpenSettings()),
    Button("Give up", Phase.TITLE),
)


def show_title(world: World, record: Record) -> None:
    world.insert(Run())
    world.insert(Pause.OFF)
    show_menu(
        world,
        Title("Foxtrot"),
        Label(f"Arrows run\nSpace jumps\nBest time {clock(record.best_seconds)}"),
        Button("Play", Phase.PLAYING),
        Button("Settings", OpenSettings()),
        Button("Quit", Quit()),
    )


def show_result(world: World, run: Run, record: Record) -> None:
    show_menu(
        world,
        Title("You win!"),
        Label(f"{run.coins} coins in {clock(run.seconds)}\nBest time {clock(record.best_seconds)}"),
        Button("Continue", Phase.TITLE),
    )


def show_menu(world: World, *widgets: Label | Button) -> None:
    """In front of a small map, for as long as the current phase lasts."""
    menu = Menu(*widgets, width=300, scale=0.5)
    world.spawn(menu, TileMap("title.tmx"), During(world.resource(Phase)))
    world.insert(Camera(192, 116))


def pause_on_escape(keys: Input, world: World) -> None:
    if keys.pressed("escape") or keys.pressed("pad_start"):
        world.insert(Pause.ON)


def announce_level(world: World, run: Run) -> None:
    world.spawn(banner(f"Level {run.level}"), Lifetime(1.5), During(Phase.PLAYING))


def celebrate(world: World) -> None:
    world.spawn(banner("Well done!"), Timer(1.5, Phase.LEAVING), During(Phase.CLEARED))


def banner(text: str) -> Menu:
    return Menu(Label(text, size=36), y=44, width=340, scale=0.5, modal=False)


def draw_hud(pen: Pen, run: Run) -> None:
    pen.rectangle(4, 4, 86, 16, THEME.panel, corner=2, opacity=0.7, hud=True)
    pen.image("things.png", 6, 4, area=(0, 0, 16, 16), hud=True)
    pen.text(f"{run.coins:02}   {clock(run.seconds)}", 24, 7, size=9, font=THEME.font, hud=True)


def clock(seconds: float | None) -> str:
    """Such as 1:05.3."""
    return "-:--" if seconds is None else f"{seconds // 60:.0f}:{int(seconds % 60 * 10) / 10:04.1f}"
