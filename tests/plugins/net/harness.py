"""A small game to serve, and servers and clients of it on the loopback address."""

import asyncio
import json
import socket
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from unittest.mock import patch

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from plugins.net import Referee, Refusal
from plugins.net.server.limits import Limits
from plugins.net.server.listener import Listener
from plugins.net.server.store import Store

ROOT = Path(__file__).parents[3]
PATIENCE = 20  # seconds; only a failing test waits this long
ENGINE = [sys.executable, "-c", "import sys, engine.cli.main as cli; sys.exit(cli.main())"]


@dataclass(frozen=True)
class Words(Referee):
    """Players name words in turn, until one says "stop". `undo` takes a word back."""

    sides = ("left", "right")

    padding: int = 0
    nudges: int = 0

    @classmethod
    def start(cls, settings):
        return cls(padding=settings.get("padding", 0))

    def play(self, move, now):
        if move == "crash":
            raise ZeroDivisionError
        if not move.isalpha():
            raise Refusal("illegal_move", f"{move} is no word")
        return replace(self, moves=(*self.moves, move), result="over" if move == "stop" else "*")

    def act(self, side, message, now):
        if message["type"] == "undo":
            return replace(self, moves=self.moves[:-1])
        if message["type"] == "nudge":
            return replace(self, nudges=self.nudges + 1)
        return super().act(side, message, now)

    def view(self, now):
        return {**super().view(now), "padding": "." * self.padding}


def eventually(condition, step=lambda: None):
    """Call `step` until the condition holds."""
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        step()
        time.sleep(0.003)


@dataclass
class Served:
    port: int
    listener: Listener
    store: Store

    @property
    def url(self):
        return f"ws://127.0.0.1:{self.port}"


@contextmanager
def serving(rules=Words, db=None, port=0, **limits):
    """Run a server on a thread. It looks for quiet rooms more often than a real one."""
    loop, stop, ready = asyncio.new_event_loop(), asyncio.Event(), []

    async def run():
        with closing(Store(db, rules)) as store:
            listener = Listener(store, Limits(**limits))
            async with listener.listening("127.0.0.1", port) as bound:
                ready.append(Served(bound, listener, store))
                await stop.wait()

    def work():
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(run())

    thread = threading.Thread(target=work, daemon=True)
    with patch("plugins.net.server.listener.ROUND_SECONDS", 0.05):
        thread.start()
        eventually(lambda: ready)
        try:
            yield ready[0]
        finally:
            loop.call_soon_threadsafe(stop.set)
            thread.join()


class ServerProcess:
    """A real `engine serve`."""

    def __init__(self, game=None, db=None, *flags, port=0):
        rooms = [game, "--db", str(db)] if game else []  # with no game, it is a relay
        command = [*ENGINE, "serve", *rooms, "--port", str(port), *flags]
        self.process = subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True)
        self.greeting = self.process.stdout.readline()
        self.url = self.greeting.removeprefix("listening on ").strip()
        self.port = int(self.url.rpartition(":")[2])

    def close(self):
        """As `kill -9`."""
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


class Stranger:
    """A client written from docs/protocol.md alone."""

    def __init__(self, stack, url, **options):
        self.socket = stack.enter_context(connect(url, proxy=None, close_timeout=0.2, **options))

    def send(self, **message):
        self.socket.send(json.dumps(message))

    def hear(self, *types):
        """Return the next message, passing over `seats` unless asked for."""
        while True:
            message = json.loads(self.socket.recv(PATIENCE))
            if message["type"] in types or (not types and message["type"] != "seats"):
                return message

    def ask(self, **message):
        self.send(**message)
        return self.hear()

    def join(self, side, **extra):
        joined = self.ask(type="join", version=1, side=side, **extra)
        assert (joined["type"], joined.get("side")) == ("joined", side), joined
        self.token, self.state = joined["token"], self.hear()
        return self

    def move(self, move, ply, **extra):
        return self.ask(type="move", move=move, ply=ply, **extra)

    def close_code(self):
        try:
            self.hear("nothing")
        except ConnectionClosed as closed:
            return closed.rcvd and closed.rcvd.code


class Relay:
    """A stretch of network before a server, which a test can make lose data and then cut."""

    def __init__(self, port):
        self._port, self._sockets = port, []
        self._door = socket.create_server(("127.0.0.1", 0))
        self.url = f"ws://127.0.0.1:{self._door.getsockname()[1]}"
        self.lose = lambda towards, data: False
        self.lost = []
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        ends, self._sockets = self._sockets, []
        for end in ends:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
            end.close()

    def close(self):
        with suppress(OSError):
            self._door.shutdown(socket.SHUT_RDWR)
        self._door.close()
        self.cut()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._door.accept()
                try:
                    far = socket.create_connection(("127.0.0.1", self._port))
                except ConnectionError:  # the server is down, and may be back
                    near.close()
                    continue
                self._sockets += [near, far]
                for route in (near, far, "server"), (far, near, "client"):
                    threading.Thread(target=self._carry, args=route, daemon=True).start()

    def _carry(self, source, target, towards):
        with suppress(OSError):
            while data := source.recv(65536):
                if self.lose(towards, data):
                    self.lost.append(data)
                else:
                    target.sendall(data)
            target.shutdown(socket.SHUT_WR)
