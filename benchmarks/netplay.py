"""Online play: the cost of a rollback, and how many matches one relay carries.

The rollback is of 8 ticks of the top-down game among 200 monsters, as a peer does it: it restores
a snapshot, runs the ticks again and takes the snapshot for the next rollback.

The relay is a process of its own, in which two-player matches send what real ones do. Its capacity
is worked out from the processor time that it takes, beside that of a bare websockets echo server.
"""

import asyncio
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from time import monotonic, thread_time

from websockets.asyncio.client import ClientConnection, connect

from benchmarks.harness import Row, Times, at_most
from benchmarks.server import ECHO, ENGINE
from engine import App, Entity, load
from games.topdown.model import Health, Hero, Monster, Phase
from games.topdown.monsters import summon
from plugins.netplay.timeline import SNAPSHOT_TICKS, Timeline

MONSTERS, DEPTH, ROUNDS = 200, 8, 20
MATCHES, SECONDS, MESSAGE_BYTES = 20, 4, 32


def crowded_game() -> App:
    """The top-down game with two heroes who cannot fall, and the monsters on their way."""
    app = load("topdown")
    app.insert(Phase.PLAYING)
    app.players[1].press("right")
    app.step(2)
    for _, health in app.world.query(Hero, Health):
        health.points = health.full = 1e9
    hero, _ = next(iter(app.world.query(Entity, Hero)))
    while len(app.world.query(Monster)) < MONSTERS:
        summon(app.world, 4, hero)
        app.step()
    return app


def rollback() -> Iterator[Row]:
    """Each round runs 8 ticks straight on one app, and rolls the same 8 back on another."""
    straight, ours, plain = Times([]), Times([]), Times([])
    os.environ["ENGINE_KERNELS"] = "compiled"  # at once, rather than in the background meanwhile
    with crowded_game() as app, load("topdown") as baseline:
        app.step(app.snapshot().tick % SNAPSHOT_TICKS)
        baseline.restore(app.snapshot())
        timeline = Timeline(app, answering=True)
        timeline.begin()
        for number in range(ROUNDS):
            first, change = timeline.tick, ("release" if number % 2 else "press", "left")
            start = thread_time()
            for _ in range(DEPTH):
                timeline.step(first)
            plain.samples.append(thread_time() - start)

            timeline.add_input(1, first, (change,))
            start = thread_time()
            timeline.correct(first + DEPTH)
            ours.samples.append(thread_time() - start)
            assert timeline.depth == DEPTH
            timeline.confirm(first + DEPTH)

            baseline.input.feed.apply(("player", 1, change))
            start = thread_time()
            baseline.step(DEPTH)
            straight.samples.append(thread_time() - start)
        assert app.state() == baseline.state()
    yield at_most(f"A rollback of {DEPTH} ticks among {MONSTERS} monsters", ours, straight, 1.5)
    yield at_most(f"{DEPTH} predicted ticks, with their snapshots", plain, straight)


async def play(socket: ClientConnection) -> None:
    """Send one message a tick, and read as many."""
    start = monotonic()
    for tick in range(60 * SECONDS):
        await socket.send(b"\xff" + bytes(MESSAGE_BYTES))
        await asyncio.sleep(start + (tick + 1) / 60 - monotonic())
        while isinstance(await asyncio.wait_for(socket.recv(), 30), str):
            pass


async def busy_seconds(url: str, pid: int, *, relay: bool) -> float:
    sockets = []
    for match in range(MATCHES):
        for claim in ("x" * 32, None):
            sockets.append(socket := await connect(f"{url}/{match}", proxy=None, compression=None))
            if relay:
                await socket.send(json.dumps({"type": "relay", "version": 1, "claim": claim}))
                await socket.recv()
    before = processor_seconds(pid)
    await asyncio.gather(*map(play, sockets))
    spent = processor_seconds(pid) - before
    await asyncio.gather(*(socket.close() for socket in sockets))
    return spent


def processor_seconds(pid: int) -> float:
    """As Linux counts them for a process's main thread."""
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9


def server_cost(*, relay: bool) -> float:
    command = [sys.executable, "-c", *([ENGINE, "serve", "--port", "0"] if relay else [ECHO])]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            url = server.stdout.readline().split()[-1]
            return asyncio.run(busy_seconds(url, server.pid, relay=relay))
        finally:
            server.kill()


def measure() -> Iterator[Row]:
    yield from rollback()
    ours, echo = server_cost(relay=True), server_cost(relay=False)
    yield Row(
        "Two-player matches on one relay",
        f"{MATCHES * SECONDS / ours:.0f} a core",
        detail=f"{MATCHES} take {ours / SECONDS:.0%} of a core, {ours / echo:.2f}x an echo server",
    )
