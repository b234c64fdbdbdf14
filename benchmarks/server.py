"""500 simultaneous games of xiangqi on `engine serve`, beside a bare websockets echo server.

Each server is a process of its own and meets the same client: 1,000 connections in 500 pairs,
in which each side sends its move once the last one has been answered. The rate counts messages
that the server took in. For each, the echo server sends one back; ours judges it, stores it and
sends a state to both players.
"""

import asyncio
import json
import random
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from time import perf_counter

from websockets.asyncio.client import ClientConnection, connect

from benchmarks.harness import Row, Times
from games.xiangqi.rules import Game

GAMES, PLIES, ROUNDS = 500, 60, 3
THINKING_SECONDS = 1.0  # between the moves of a game, in the run that is paced like fast play
PACED_PLIES = 6

ECHO = """
import asyncio
from websockets.asyncio.server import serve

async def echo(socket):
    async for message in socket:
        await socket.send(message)

async def main():
    async with serve(echo, "127.0.0.1", 0, compression=None) as server:
        print(f"listening on ws://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
        await server.serve_forever()

asyncio.run(main())
"""
ENGINE = "import sys, engine.cli.main as cli; sys.exit(cli.main())"

Pair = tuple[ClientConnection, ClientConnection]


@dataclass(frozen=True)
class Run:
    """What one server did with one load."""

    rate: float
    latency: Times
    bytes_a_game: float


def random_line(seed: int) -> list[str]:
    """Return the move messages of a random game that lasts `PLIES`."""
    rng, game = random.Random(seed), Game()
    while len(game.moves) < PLIES:
        game = game.play(rng.choice(game.position.legal_moves()))
        if game.reason:
            game = Game()
    moves = enumerate(map(str, game.moves))
    return [json.dumps({"type": "move", "move": m, "ply": n, "revision": n}) for n, m in moves]


async def sit_down(url: str, judged: bool) -> Pair:
    """Connect two players, and on our server join them to a game with clocks."""
    red, black = [await connect(url, proxy=None, compression=None) for _ in range(2)]
    if judged:
        for socket, side in (red, "red"), (black, "black"):
            join = {"type": "join", "version": 1, "side": side, "settings": {"clock": "10+5"}}
            await socket.send(json.dumps(join))
            for _ in ("joined", "state", "seats"):
                await socket.recv()
        await red.recv()  # Black's arrival
    return red, black


async def play(pair: Pair, line: list[str], judged: bool, pause: float) -> list[float]:
    """Play one game, and return the seconds from sending each move until all had the answer."""
    waits = []
    for ply, message in enumerate(line):
        if pause:
            await asyncio.sleep(random.uniform(0, 2 * pause))
        mover, start = pair[ply % 2], perf_counter()
        await mover.send(message)
        answer = await mover.recv()
        if judged and '"type":"state"' not in str(answer):
            raise RuntimeError(f"the server refused a move: {answer!r}")
        if judged:
            await pair[1 - ply % 2].recv()
        waits.append(perf_counter() - start)
    return waits


async def load(url: str, pid: int, lines: list[list[str]], judged: bool, pause: float) -> Run:
    """Play all the games at once."""
    empty = resident_bytes(pid)
    pairs = [await sit_down(f"{url}/game-{number}", judged) for number in range(len(lines))]
    start = perf_counter()
    games = (play(pair, line, judged, pause) for pair, line in zip(pairs, lines, strict=True))
    waits = [wait for game in await asyncio.gather(*games) for wait in game]
    rate = len(waits) / (perf_counter() - start)
    grown = resident_bytes(pid) - empty
    await asyncio.gather(*(socket.close() for pair in pairs for socket in pair))
    return Run(rate, Times(waits), grown / len(lines))


def resident_bytes(pid: int) -> int:
    """Return the memory that a process holds."""
    return 1024 * int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)]))


def run(lines: list[list[str]], *, judged: bool, pause: float = 0) -> Run:
    """Start our server if `judged`, or else the echo server, and load it."""
    with tempfile.TemporaryDirectory() as folder:
        ours = [ENGINE, "serve", "games/xiangqi", "--port", "0", "--db", str(Path(folder, "db"))]
        command = [sys.executable, "-c", *(ours if judged else [ECHO])]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout is not None
                url = server.stdout.readline().split()[-1]
                return asyncio.run(load(url, server.pid, lines, judged, pause))
            finally:
                server.kill()


def measure() -> Iterator[Row]:
    """Compare message rates flat out, then give latency at a human pace, and memory."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4 * GAMES), hard))
    lines = [random_line(seed) for seed in range(GAMES)]
    rounds = [(run(lines, judged=True), run(lines, judged=False)) for _ in range(ROUNDS)]
    ours, echo = sorted(rounds, key=lambda pair: pair[0].rate / pair[1].rate)[ROUNDS // 2]
    ratio = ours.rate / echo.rate
    yield Row(
        f"Serve {GAMES} games flat out, against a websockets echo server",
        f"{ratio:.2f}x its message rate",
        "0.25x",
        ratio >= 0.25,
        f"{ours.rate:,.0f} moves/s, {ours.latency} against {echo.rate:,.0f}/s, {echo.latency}",
    )
    paced = run([line[:PACED_PLIES] for line in lines], judged=True, pause=THINKING_SECONDS)
    yield Row(
        f"Latency of a move, in {GAMES} games at about a move a second each",
        f"p99 {paced.latency.p99 * 1e3:.1f} ms",
        detail=str(paced.latency),
    )
    memory, bare = (median(pair[side].bytes_a_game for pair in rounds) for side in (0, 1))
    yield Row(
        f"Server memory for a game of {PLIES} plies and its two connections",
        f"{memory / 1e3:.0f} kB",
        detail=f"two echo connections: {bare / 1e3:.0f} kB",
    )
