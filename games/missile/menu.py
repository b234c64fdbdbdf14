"""The pause menu, where the player chooses the mode and the missiles."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from engine import App, Enter, Entity, Events, Input, Query, Quit, Stage, State, Window, World
from plugins import saves, ui
from plugins.collision import Wall
from plugins.movement import Transform
from plugins.render import Text
from plugins.timers import During
from plugins.ui import Button, Changed, Choice, Clicked, Focus, Menu, Row, Slider, Title, Toggle

from . import chase, survival, swarm
from .options import Options
from .pieces import HEIGHT, WIDTH
from .survival import attack
from .survival.rounds import Phase

MODES = "Chase", "Survive"
NO_LIMIT = "No limit"
TURN_RATES = 60.0, 90.0, 130.0, 200.0, 300.0, 500.0, 1000.0
SWARMS = 1, 10, 100, 1000, 5000, 20_000
SALVOS = 1, 2, 3, 5, 10
PAUSE_KEYS = "p", "pad_start", "mouse_right"
SWARM_PRESET = 1000


class Screen(Enum):
    """Whether the menu is open, which pauses the game."""

    PLAY = auto()
    MENU = auto()


@dataclass
class Profile:
    """The settings that last from one run to the next."""

    spread: bool = True
    """Whether a swarm keeps its spacing. If not, it piles up on the mouse."""


def plugin(app: App) -> None:
    """Start the mode that the options ask for, with a way to the menu."""
    app.use(ui)
    saves.keep(app, Profile)
    app.insert(Screen.PLAY, Phase.READY if app.world.resource(Options).survive else Phase.CHASING)
    app.pause(Screen.MENU)
    app.add(Stage.START, start_game)
    app.add(Stage.INPUT, swarm.move_orbits, pause, use_toolbar)
    app.add(Enter(Screen.MENU), open_menu)
    app.add(Stage.INPUT, change_mode, close_menu, when=Screen.MENU)
    app.add(Stage.REACT, show_cursor, always=True)


def start_game(options: Options, profile: Profile, phase: State[Phase], world: World) -> None:
    """Clear the scene, and set up the one that the options describe."""
    for kind in (Transform, Wall, Text):
        for entity, _ in world.query(Entity, kind):
            world.despawn(entity)
    phase.set(Phase.READY if options.survive else Phase.CHASING)
    if options.survive:
        world.run(survival.build_arena)
        world.run(survival.show_ready_screen)
        hint = "P or right click: pause and options"
        world.spawn(
            Text(hint, at=(WIDTH / 2, HEIGHT - 10), size=14, color="gray55", anchor=(0.5, 1))
        )
        return
    world.run(chase.launch)
    if profile.spread:
        world.run(swarm.spread_out)
    if not any(not menu.modal for menu in world.query(Menu)):
        buttons = Row(Button("Survive"), Button("Swarm"), Button("Options (P)", Screen.MENU))
        toolbar = Menu(
            buttons, y=8, anchor=(0.5, 0), width=480, scale=0.7, panel=False, modal=False
        )
        world.spawn(toolbar, During(Phase.CHASING))


def pause(keys: Input, screen: State[Screen]) -> None:
    """Open the menu."""
    if any(map(keys.pressed, PAUSE_KEYS)):
        screen.set(Screen.MENU)


def use_toolbar(clicks: Events[Clicked], options: Options, world: World) -> None:
    """Switch to one of the two ready-made games."""
    for click in clicks:
        if click.name in ("Survive", "Swarm"):
            survive = click.name == "Survive"
            world.insert(replace(_defaults(options, survive), count=1 if survive else SWARM_PRESET))
            world.run(start_game)


def open_menu(options: Options, profile: Profile, world: World) -> None:
    """Show the settings of the game that is being played."""
    world.spawn(_menu(options, profile, focus="Play"), During(Screen.MENU))


def change_mode(changes: Events[Changed], options: Options, profile: Profile, world: World) -> None:
    """Each mode has settings of its own. The button says whether it will start a new game."""
    for change in changes:
        menu = world.get(change.menu, Menu)
        if change.name == "Mode":
            survive = change.value == "Survive"
            shown = options if survive == options.survive else _defaults(options, survive)
            world.add(change.menu, menu := _menu(shown, profile, focus="Mode"))
        menu["Play"].text = "Start" if _has_changed(menu, options, profile) else "Resume"


def close_menu(
    clicks: Events[Clicked], menus: Query[Menu], options: Options, profile: Profile, world: World
) -> None:
    """Start a new game if the settings have changed. The button itself ends the pause."""
    if any(click.name == "Play" for click in clicks):
        menu = next(each for each in menus if each.modal)
        if _has_changed(menu, options, profile):
            profile.spread = menu["Spread"].value
            world.insert(_chosen(menu, options))
            world.run(start_game)


def show_cursor(focus: Focus, window: Window) -> None:
    """The system's pointer shows over the menus only."""
    window.cursor = focus.pointer


def _defaults(options: Options, survive: bool) -> Options:
    return Options(survive=survive, collision=options.collision, menu=options.menu)


def _usual(survive: bool) -> tuple[float, float | None]:
    """The speed and turn rate that a mode has when the options give none."""
    return (attack.SPEED, attack.TURN_RATE) if survive else (chase.SPEED, None)


def _menu(options: Options, profile: Profile, focus: str) -> Menu:
    speed, turn_rate = _usual(options.survive)
    speed = speed if options.speed is None else options.speed
    turn_rate = turn_rate if options.turn_rate is None else options.turn_rate
    given = [] if turn_rate is None else [turn_rate]
    rates = [_spelt(each) for each in sorted({*TURN_RATES, *given})]
    rates += [] if options.survive else [NO_LIMIT]
    counts = sorted({*(SALVOS if options.survive else SWARMS), options.count})
    fastest = max(600 if options.survive else 2000, speed)
    return Menu(
        Title("Paused"),
        Choice("Mode", MODES, int(options.survive)),
        Slider("Speed", speed, low=min(50, speed), high=fastest, step=10),
        Choice("Turn rate", rates, rates.index(_spelt(turn_rate))),
        Choice(
            "Per salvo" if options.survive else "Missiles",
            counts,
            counts.index(options.count),
            name="Count",
        ),
        Toggle("Aim ahead", options.lead),
        Toggle(
            "Keep a swarm spread out", profile.spread, name="Spread", visible=not options.survive
        ),
        Row(
            Button("Resume", Screen.PLAY, name="Play", keys=("escape", *PAUSE_KEYS)),
            Button("Quit", Quit()),
        ),
        width=460,
        focus=focus,
    )


def _spelt(turn_rate: float | None) -> str:
    return NO_LIMIT if turn_rate is None else f"{turn_rate:.12g}°/s"


def _chosen(menu: Menu, options: Options) -> Options:
    """The options that the menu shows. A usual value is None, so that it counts for that record."""
    survive, spelt = menu["Mode"].value == "Survive", menu["Turn rate"].value
    speed, turn_rate = float(menu["Speed"].value), None
    if spelt != NO_LIMIT:
        turn_rate = float(spelt.removesuffix("°/s"))
    usual_speed, usual_turn_rate = _usual(survive)
    return replace(
        _defaults(options, survive),
        speed=None if speed == usual_speed else speed,
        turn_rate=None if turn_rate == usual_turn_rate else turn_rate,
        count=menu["Count"].value,
        lead=menu["Aim ahead"].value,
    )


def _has_changed(menu: Menu, options: Options, profile: Profile) -> bool:
    current = _chosen(_menu(options, profile, focus="Play"), options)
    return _chosen(menu, options) != current or menu["Spread"].value != profile.spread
