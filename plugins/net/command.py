"""The command `engine serve`."""

import argparse
import asyncio
import gc
import logging
import signal
import sys
from contextlib import AbstractAsyncContextManager, closing, suppress
from dataclasses import fields
from pathlib import Path

import engine
from engine import EngineError
from plugins.net.protocol import DEFAULT_PORT, server_url
from plugins.net.referee import Referee
from plugins.net.server.limits import Limits, RelayLimits

_LIMITS = {limit.name: limit for limit in (*fields(Limits), *fields(RelayLimits))}


def serve(argv: list[str]) -> int:
    """Serve a turn-based game's rooms, or with no GAME relay real-time games for `engine play`."""
    parser = _parser()
    flags = parser.parse_args(argv)
    chosen = {name: value for name in _LIMITS if (value := getattr(flags, name)) is not None}
    kind = Limits if flags.game else RelayLimits
    for name in chosen.keys() - {limit.name for limit in fields(kind)}:
        parser.error(f"{_flag(name)} is for {'the relay' if flags.game else 'a GAME'} only")
    limits = kind(**chosen)
    logging.basicConfig(format="%(asctime)s %(message)s")
    _allow_open_files(limits.connections + 100)
    # Games only grow, so the usual frequent collections find little, at a twelfth of our time.
    gc.set_threshold(20_000, 1, 3)
    with suppress(KeyboardInterrupt):
        if isinstance(limits, RelayLimits):
            from plugins.net.server.relay import Relay

            asyncio.run(_until_stopped(Relay(limits).listening(flags.bind, flags.port), flags.bind))
        else:
            from plugins.net.server.listener import Listener
            from plugins.net.server.store import Store

            with closing(Store(flags.db, _find_referee(flags.game))) as store:
                server = Listener(store, limits).listening(flags.bind, flags.port)
                asyncio.run(_until_stopped(server, flags.bind))
    return 0


async def _until_stopped(server: AbstractAsyncContextManager[int], bind: str) -> None:
    loop, stopped = asyncio.get_running_loop(), asyncio.Event()
    signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(stopped.set))
    async with server as port:
        print(f"listening on {server_url(bind, port)}", flush=True)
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


def _flag(limit: str) -> str:
    return f"--max-{limit.replace('_', '-')}"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="engine serve", description=serve.__doc__)
    add = parser.add_argument
    add("game", nargs="?", help="a folder, a .py file or a bundled game that sets REFEREE")
    add("--port", type=int, default=DEFAULT_PORT, help="0 takes any (default: %(default)s)")
    add(
        "--bind",
        default="127.0.0.1",
        metavar="ADDRESS",
        help="where to listen (default: %(default)s)",
    )
    add(
        "--db",
        type=Path,
        default="rooms.sqlite",
        metavar="FILE",
        help="where a GAME's rooms are kept (default: %(default)s)",
    )
    group = parser.add_argument_group("limits")
    for name, limit in _LIMITS.items():
        kinds = {"default": Limits, "relay": RelayLimits}.items()
        defaults = [f"{use}: {getattr(kind, name)}" for use, kind in kinds if hasattr(kind, name)]
        meaning = f"{limit.metadata['help']} ({', '.join(defaults)})"
        group.add_argument(_flag(name), dest=name, type=_positive, metavar="N", help=meaning)
    return parser
