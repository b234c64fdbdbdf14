"""Menus, banners and the HUD."""

from engine import Input, Quit, World
from plugins.render import Camera, Pen, Text
from plugins.tiles import TileMap
from plugins.timers import During, Lifetime, Timer
from plugins.ui import Button, Label, Menu, OpenSettings, Theme, Title

from .state import Pause, Phase, Record, Run

FONT = "pixel.ttf"
THEME = Theme(font=FONT, panel="#2b1b2e", control="#54405e", veil=(43, 27, 46, 60), corner=2)


def clock(seconds: float | None) -> str:
    return "-:--" if seconds is None else f"{int(seconds // 60)}:{seconds % 60 // 0.1 / 10:04.1f}"


def open_menu(world: World, state: Phase | Pause, title: str, text: str, *buttons: Button) -> None:
    world.spawn(Menu(Title(title), Label(text), *buttons, width=300, scale=0.5), During(state))


def show_title(world: World, record: Record) -> None:
    world.insert(Run())
    world.insert(Pause.OFF)
    world.insert(Camera(192, 116))
    world.spawn(TileMap("title.tmx"), During(Phase.TITLE))
    buttons = (
        Button("Play", Phase.PLAYING),
        Button("Settings", OpenSettings()),
        Button("Quit", Quit()),
    )
    open_menu(world, Phase.TITLE, "Foxtrot", f"Best time {clock(record.best_seconds)}", *buttons)


def pause_on_escape(keys: Input, world: World) -> None:
    if keys.pressed("escape") or keys.pressed("pad_start"):
        world.insert(Pause.ON)


def show_pause(world: World) -> None:
    resume = Button("Resume", Pause.OFF, keys=("escape", "pad_start"))
    buttons = resume, Button("Settings", OpenSettings()), Button("Give up", Phase.TITLE)
    open_menu(world, Pause.ON, "Paused", "Arrows run, Space jumps", *buttons)


def announce_level(world: World, run: Run) -> None:
    world.spawn(banner(f"Level {run.level}"), Lifetime(1.5), During(Phase.PLAYING))


def celebrate(world: World) -> None:
    world.spawn(banner("Well done!"), Timer(1.5, Phase.LEAVING), During(Phase.CLEARED))


def banner(text: str) -> Text:
    return Text(text, (192, 56), size=18, anchor=(0.5, 0.5), font=FONT)


def show_result(world: World, run: Run, record: Record) -> None:
    world.insert(Camera(192, 116))
    world.spawn(TileMap("title.tmx"), During(Phase.WON))
    text = f"{run.coins} coins in {clock(run.seconds)}\nBest time {clock(record.best_seconds)}"
    open_menu(world, Phase.WON, "You win!", text, Button("Continue", Phase.TITLE))


def draw_hud(pen: Pen, run: Run) -> None:
    pen.rectangle(4, 4, 96, 16, THEME.panel, corner=2, opacity=0.7, hud=True)
    pen.image("things.png", 6, 4, area=(0, 0, 16, 16), hud=True)
    pen.text(f"{run.coins:02}   {clock(run.seconds)}", 24, 7, size=9, font=FONT, hud=True)
