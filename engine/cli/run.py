"""`engine run`."""

from __future__ import annotations

import argparse
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from engine.cli.arguments import program
from engine.cli.running import GameCommand
from engine.collector import collector_paused
from engine.errors import EngineError
from engine.loading.game import Game
from engine.resources.outside import Outside
from engine.runtime.app import App
from engine.runtime.warnings import Warnings

if TYPE_CHECKING:
    from engine.cli.headless import Headless
    from engine.window.loop import Loop


def run(argv: list[str]) -> int:
    """Play a game in a window, or run it without one."""
    command = GameCommand("run", run.__doc__)
    watch = argparse.SUPPRESS if program.get() else "reload the game's code and assets on save"
    add = command.parser.add_argument
    add("--watch", action="store_true", help=watch)
    add("--profile", action="store_true", help="print the time by system at the end")
    with command.parsed(argv) as (game, options):
        flags = command.flags
        if flags.watch and (flags.headless or flags.record):
            raise EngineError("--watch needs a window and cannot be recorded; leave one flag out")
        _play(command, game, options)
    return command.status


def _play(command: GameCommand, game: Game, options: dict[str, Any]) -> None:
    flags = command.flags
    seed = flags.seed or 0
    app, profile, recorder = App(seed, flags.tick_rate), None, None
    app.world.resource(Outside).seed_given = flags.seed is not None
    loop = None if flags.headless else _window(app, flags)
    driver = loop or _headless(app, flags)

    def stop() -> None:
        driver.running = False

    with ExitStack() as stack:
        stack.callback(lambda: driver.app.close())
        keeps_crashes = not flags.headless or game.built_as is not None
        if flags.record or (keeps_crashes and not flags.watch):
            with collector_paused():
                from engine.replay.recorder import Recorder
                from engine.replay.setup import Setup

            setup = Setup(flags.game, options, seed, flags.tick_rate)
            recorder = Recorder(app, setup, flags.record)
            stack.callback(recorder.close)
        game.install(app, options, player=not flags.headless)
        app.observers.append(Warnings(lambda: driver.app))
        if flags.profile:
            from engine.runtime.profile import Profile

            app.observers.append(profile := Profile())
        if flags.watch and loop is not None:
            from engine.watch.watcher import Watcher

            loop.tools.append(stack.enter_context(Watcher(loop, game, options, seed)))
        try:
            with command.interruptible(stop):
                driver.run()
        except SystemExit:  # the way that many pygame games end
            command.write_results(driver.app)
            raise
        except Exception as error:
            if recorder and keeps_crashes:
                recorder.leave_crash_replay(error)
            raise
        command.write_results(driver.app)
    if profile is not None:
        from engine.cli.listing import print_profile

        print_profile(profile)


def _headless(app: App, flags: argparse.Namespace) -> Headless:
    from engine.cli.headless import Headless

    return Headless(app, flags.ticks)


def _window(app: App, flags: argparse.Namespace) -> Loop:
    with collector_paused():
        from engine.window.loop import Loop
        from engine.window.screen import connect

    connect()
    return Loop(app, flags.ticks, renderer=flags.renderer)
