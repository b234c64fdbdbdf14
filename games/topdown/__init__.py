"""Last Light: up to four wizards hold a crypt against waves of monsters, on one sofa or online."""

from engine import App, Enter, Exit, Quit, Stage, Window, World
from plugins import input, navigation, netplay, particles, tiles, ui
from plugins.audio import PlayMusic
from plugins.input import Actions
from plugins.render import Ambient, Animation, Camera, Light, Sprite, YSort
from plugins.tiles import Prefabs, TileMap, Tiles
from plugins.ui import Button, Label, OpenSettings, Row, Title

from . import heroes, monsters, screens
from .model import Battle, Hero, Pause, Phase, Powers

KEYS = {
    "Up": "key_w",
    "Down": "key_s",
    "Left": "key_a",
    "Right": "key_d",
    "Cast": "mouse_left",
    "Dash": "space",
}
PREFABS = Prefabs(
    brazier=lambda _: [Sprite("brazier.json", (0.5, 0.7)), Animation(), Light(110, "#94500f")],
    gate=lambda _: [Sprite("gate.json", layer=-1), Animation(), Light(90, "#7030b0")],
)


def build_arena(world: World) -> None:
    world.spawn(TileMap("arena.tmx", solid="Walls"))
    world.insert(
        Camera(
            zoom=1.25,
            follow=Hero,
            lag=0.12,
            zoom_range=(1.1, 2),
            bounds=world.resource(Tiles).bounds,
        )
    )
    world.send(PlayMusic("crypt.wav", volume=0.6))


def start_battle(world: World) -> None:
    world.insert(Battle(), Powers())


def add_menus(app: App) -> None:
    settings, leave = Button("Settings", OpenSettings()), Button("Quit", Quit())
    ui.add_settings(app, KEYS)
    ui.add_menu(
        app,
        Phase.TITLE,
        Title("Last Light"),
        Label("WASD runs, the mouse casts, Space dashes.\nFriends join with gamepads.", size=16),
        Button("Play", Phase.PLAYING),
        Row(Button("Host", netplay.Host()), Button("Join", netplay.Join())),
        Row(settings, leave),
        width=420,
    )
    pause = Button("Pause", Pause.MENU, keys=["escape", "pad_start"])
    ui.add_menu(
        app, Phase.PLAYING, pause, x=905, y=28, width=110, scale=0.7, panel=False, modal=False
    )
    resume = Button("Resume", Pause.OFF, keys=["escape", "pad_start"])
    ui.add_menu(app, Pause.MENU, Title("Paused"), resume, settings, leave)


def plugin(app: App) -> None:
    app.use(input, tiles, navigation, particles, netplay, add_menus)
    app.insert(
        Window(960, 540, "Last Light", "#4b4468", pixel_art=True),
        Ambient("#62629a"),
        YSort(0),
        PREFABS,
    )
    app.insert(
        Phase.TITLE, Pause.OFF, Actions(dash=["space", "pad_left_trigger", "pad_left_shoulder"])
    )
    app.pause(Pause.MENU, Pause.UPGRADE)
    app.add(Stage.START, build_arena)
    app.add(Enter(Phase.PLAYING), start_battle, monsters.begin_wave)
    app.add(
        Stage.UPDATE,
        heroes.seat_players,
        heroes.dash,
        heroes.animate_heroes,
        heroes.cast_bolts,
        monsters.run_wave,
        monsters.hunt_nearest_hero,
        when=Phase.PLAYING,
    )
    app.add(
        Stage.REACT,
        monsters.land_bolts,
        monsters.slay_monsters,
        heroes.collect_pickups,
        heroes.take_damage,
        monsters.end_wave,
        when=Phase.PLAYING,
    )
    app.add(Stage.DRAW, screens.draw_hud, when=Phase.PLAYING)
    app.add(Enter(Pause.UPGRADE), screens.offer_upgrades)
    app.add(Stage.REACT, screens.take_upgrade, when=Pause.UPGRADE)
    app.add(Exit(Pause.UPGRADE), monsters.begin_wave)
    app.add(Enter(Phase.OVER), screens.show_result)
