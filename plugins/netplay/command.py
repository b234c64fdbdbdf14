"""The command `engine play`."""

from __future__ import annotations

import argparse
import logging
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing
from time import monotonic, sleep
from typing import Any

from engine import App, EngineError, Outside, Time, find_game, printable
from engine.tools import GameCommand, Loop
from plugins.net import DEFAULT_PORT, RelayClient
from plugins.netplay import messages
from plugins.netplay.compatibility import check_engine, reads_players
from plugins.netplay.guest import GuestSession
from plugins.netplay.host import HostSession
from plugins.netplay.lobby import Lobby
from plugins.netplay.messages import Ask, MatchInfo
from plugins.netplay.opening import Opening, Playback
from plugins.netplay.peer import DEFAULT_DELAY, DEFAULT_TIMEOUT, Peer
from plugins.netplay.recording import Recording


def play(argv: list[str]) -> int:
    """Play a game online with up to four players, each on their own machine."""
    command = GameCommand("play", play.__doc__)
    _add_flags(command.parser)
    logging.basicConfig(format="engine: %(message)s")
    with command.parsed(argv, flags_win=True) as (game, options), ExitStack() as stack:
        flags = command.flags
        if flags.host is None and flags.join is None and flags.relay is None:
            command.parser.error("give --host, --relay URL or --join URL")
        if not reads_players(game.path):
            raise EngineError(
                f"{game.name} does not read Players, so it cannot tell its players apart; "
                "use `players[n]`, `actions[n]` or keys with `player=n`, "
                "or play it with `engine run`"
            )
        start = _host if flags.join is None else _join
        peer, info = start(flags.game, options, flags, stack)
        peer.session.limit = flags.ticks
        if flags.record:
            recording = stack.enter_context(closing(Recording(flags.game, info, flags.record)))
            peer.session.on_frame, peer.session.after_advance = recording.add, recording.work
        _run(peer, command)
        peer.close()
        if peer.session.started:
            command.write_results(peer.session.app)
    return command.status


def _add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("online play").add_argument
    add(
        "--host",
        type=int,
        nargs="?",
        const=DEFAULT_PORT,
        metavar="PORT",
        help=f"host a match on this machine (default port: {DEFAULT_PORT}; 0 takes any)",
    )
    add("--relay", metavar="URL", help="host a match through the `engine serve` at URL")
    add("--join", metavar="URL", help="join the match at the address that its host shows")
    add("--players", type=int, default=2, metavar="N", help="how many to wait for (default: 2)")
    add("--spectate", action="store_true", help="with --join: watch, and take no seat")
    add(
        "--bind", default="0.0.0.0", metavar="ADDRESS", help="where to listen (default: everywhere)"
    )
    add(
        "--delay",
        type=int,
        default=DEFAULT_DELAY,
        metavar="N",
        help="ticks of input delay (default: %(default)s)",
    )
    add(
        "--timeout",
        type=float,
        default=DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help="how long to wait for a lost player (default: %(default)s)",
    )


def _host(
    name: str, options: dict[str, Any], flags: argparse.Namespace, stack: ExitStack
) -> tuple[Peer, MatchInfo]:
    app = stack.enter_context(App(flags.seed or 0, flags.tick_rate))
    app.world.resource(Outside).seed_given = flags.seed is not None
    Opening(app)
    find_game(name).install(app, options, player=not flags.headless)
    settings = {
        "bind": flags.bind,
        "relay": flags.relay,
        "delay": flags.delay,
        "timeout": flags.timeout,
    }
    peer = Peer.host(app, flags.players, flags.host or 0, **settings)
    assert isinstance(peer.session, HostSession)
    peer.session.info.seed = flags.seed or 0
    print(f"hosting for {flags.players} players at {peer.url}", flush=True)
    return peer, peer.session.info


def _join(
    name: str, options: dict[str, Any], flags: argparse.Namespace, stack: ExitStack
) -> tuple[Peer, MatchInfo]:
    if options or flags.host is not None or flags.relay:
        raise EngineError(
            "with --join, the host chooses the game's options and where to host it; leave them out"
        )
    info = _ask_host(flags.join, flags.timeout)
    check_engine(info)
    app = stack.enter_context(App(info.seed or 0, info.tick_rate))
    # The host's level files, but this player's own settings.
    files = tuple(answer for answer in info.opening.answers if answer.name.startswith("file "))
    app.world.resource(Outside).tape = Playback(files)
    try:
        find_game(name).install(app, info.options, player=not flags.headless)
    except EngineError as error:
        error.add_note(f"the host is playing {printable(info.game)}, with its own options")
        raise
    peer = Peer.join(
        app, flags.join, watch=flags.spectate, delay=flags.delay, timeout=flags.timeout
    )
    assert isinstance(peer.session, GuestSession)
    peer.session.wants_every_frame = flags.record is not None
    return peer, info


def _ask_host(url: str, timeout: float) -> MatchInfo:
    """Wait for the description of the match, which is needed before the game can be loaded."""
    deadline = monotonic() + timeout
    with closing(RelayClient(url)) as link:
        reason = f"there is no answer from {link.url}"
        while monotonic() < deadline:
            for event in link.receive():
                if event.kind == "failed":
                    raise EngineError(event.reason)
                reason = event.reason or reason
                if event.kind in ("connected", "arrived"):
                    link.send(link.HOST, messages.encode(Ask(with_opening=True)))
                from_host = event.kind == "message" and event.member == link.HOST
                if from_host and isinstance(message := messages.decode(event.data), MatchInfo):
                    return message
            sleep(0.01)
    raise EngineError(f"{reason}; check the address, and that the host is waiting")


def _run(peer: Peer, command: GameCommand) -> None:
    if command.flags.headless:
        with command.interruptible(lambda: None):
            _run_headless(peer, stopped=lambda: command.status != 0)
        return
    loop = Loop(peer.session.app, renderer=command.flags.renderer)

    def stop() -> None:
        loop.running = False

    Lobby(loop, lambda _: peer, "", from_menu=False)
    with command.interruptible(stop):
        loop.run()


def _run_headless(peer: Peer, stopped: Callable[[], bool]) -> None:
    session, due, notice = peer.session, monotonic(), ""
    session.paced = True
    while not (session.finished or stopped()):
        peer.advance()
        if peer.notice != notice and (notice := peer.notice):
            print(f"engine: {notice}", file=sys.stderr)
        period = session.app.world.resource(Time).dt / session.time_sync.speed
        due = max(due + period, monotonic() - 0.25)
        sleep(max(due - monotonic(), 0))
