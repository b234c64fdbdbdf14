"""Foxtrot: run, jump and stomp through two Tiled levels, against the clock."""

from engine import App, Enter, Stage, Window
from plugins import audio, character, particles, saves, tiles, timers, tween, ui

from . import actors, rules, screens
from .state import Options, Pause, Phase, Record, Run

__all__ = ["Options", "Phase", "plugin"]


def plugin(app: App) -> None:
    level = app.world.resource(Options).level
    app.use(tiles, character, timers, tween, particles, audio, ui)
    app.insert(Window(384, 216, title="Foxtrot", pixel_art=True), actors.PREFABS, screens.THEME)
    app.insert(Phase.PLAYING if level else Phase.TITLE, Pause.OFF, Run(level or 1))
    app.pause(Pause.ON)
    saves.keep(app, Record)
    ui.add_settings(app, keys={}, width=420, scale=0.6)
    ui.add_menu(app, Pause.ON, *screens.PAUSE_MENU, width=300, scale=0.5)

    app.add(Enter(Phase.TITLE), screens.show_title)
    app.add(Enter(Phase.PLAYING), rules.start_level, screens.announce_level)
    app.add(Enter(Phase.CLEARED), screens.celebrate)
    app.add(Enter(Phase.LEAVING), rules.next_level)
    app.add(Enter(Phase.WON), rules.keep_record, screens.show_result)

    app.add(Stage.UPDATE, rules.count_time, screens.pause_on_escape, when=Phase.PLAYING)
    app.add(Stage.REACT, rules.handle_touches, rules.respawn, when=Phase.PLAYING)
    app.add(Stage.REACT, actors.patrol, actors.animate_hero, actors.sound_jumps)
    app.add(Stage.DRAW, screens.draw_hud, when=rules.IN_LEVEL)
