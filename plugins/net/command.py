"""The command `engine serve`."""

import argparse
import asyncio
import gc
import logging
import signal
import sys
from contextlib import closing, suppress
from dataclasses import fields
from pathlib import Path

import engine
from engine import EngineError
from plugins.net.protocol import DEFAULT_PORT, server_url
from plugins.net.referee import Referee
from plugins.net.server.limits import Limits


def serve(argv: list[str]) -> int:
    """Serve a turn-based game's rooms over WebSocket, with no display."""
    flags = _parser().parse_args(argv)
    limits = Limits(**{limit.name: getattr(flags, limit.name) for limit in fields(Limits)})
    rules = _find_referee(flags.game)
    logging.basicConfig(format="%(asctime)s %(message)s")
    _allow_open_files(limits.connections + 100)
    # Games only grow, so the usual frequent collections find little, at a twelfth of our time.
    gc.set_threshold(20_000, 1, 3)
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve_until_stopped(rules, flags.db, flags.bind, flags.port, limits))
    return 0


async def _serve_until_stopped(
    rules: type[Referee], db: Path, bind: str, port: int, limits: Limits
) -> None:
    from plugins.net.server.listener import Listener
    from plugins.net.server.store import Store

    loop, stopped = asyncio.get_running_loop(), asyncio.Event()
    signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(stopped.set))
    with closing(Store(db, rules)) as store:
        async with Listener(store, limits).listening(bind, port) as bound:
            print(f"listening on {server_url(bind, bound)}", flush=True)
            await stopped.wait()


def _find_referee(name: str) -> type[Referee]:
    game = engine.find_game(name)
    rules = getattr(game.module, "REFEREE", None)
    if not (isinstance(rules, type) and issubclass(rules, Referee)):
        raise EngineError(
            f"{game.name} has no rules to serve; set REFEREE to a subclass of "
            "plugins.net.Referee, beside its plugin"
        )
    return rules


def _allow_open_files(count: int) -> None:
    """Raise the soft limit on open files, often 1,024, since each connection is one."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = count if hard == resource.RLIM_INFINITY else min(count, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="engine serve",
        description=serve.__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    parser.add_argument("game", help="a folder, a .py file or a bundled game that sets REFEREE")
    parser.add_argument("--port", type=int, default=DEFAULT_PORT, help="0 takes any free port")
    parser.add_argument("--bind", default="127.0.0.1", metavar="ADDRESS", help="where to listen")
    parser.add_argument(
        "--db", type=Path, default="rooms.sqlite", metavar="FILE", help="where games are kept"
    )
    group = parser.add_argument_group("limits")
    for limit in fields(Limits):
        group.add_argument(
            f"--max-{limit.name.replace('_', '-')}",
            dest=limit.name,
            type=_positive,
            default=limit.default,
            metavar="N",
            help=limit.metadata["help"],
        )
    return parser
