"""The same over real connections, on the loopback address."""

import json
import subprocess
import time
from contextlib import ExitStack, closing

import pytest

from engine.replay.player import Player
from engine.replay.reading import read_replay
from plugins.netplay import Peer
from tests.plugins.net.harness import ENGINE, ROOT, eventually
from tests.plugins.netplay.arena import Match, new_app, offline_state
from tests.plugins.netplay.network import Proxy

GAME = """
from dataclasses import dataclass
from pathlib import Path
from engine import Outside, Players, Rng, Stage

@dataclass
class Options:
    level: Path = Path("none")
    players: str = "a game's own"

@dataclass
class Tally:
    level: str
    total: float = 0

def count(tally: Tally, players: Players, rng: Rng, outside: Outside):
    tally.total += rng.random() * len(players.present) + (outside.fetch("one", lambda: 1) or 0)

def plugin(app):
    level = app.world.resource(Outside).read(app.world.resource(Options).level)
    app.insert(Tally(level.decode()))
    app.add(Stage.UPDATE, count)
"""


class RealTime:
    def pass_time(self, seconds):
        time.sleep(0.004)


@pytest.fixture
def stack():
    with ExitStack() as opened:
        yield opened


@pytest.fixture
def start(stack):
    def run(*words, cwd=ROOT):
        process = subprocess.Popen(
            [*ENGINE, *map(str, words)], cwd=cwd, stdout=subprocess.PIPE, text=True
        )
        stack.enter_context(process)
        stack.callback(process.kill)
        return process

    return run


@pytest.mark.slow
def test_a_match_survives_delay_a_stall_and_a_cut(stack):
    match = Match(RealTime())
    host = match.host(stack.enter_context(new_app()), bind="127.0.0.1", timeout=60)
    proxy = stack.enter_context(closing(Proxy(host.url)))
    match.peers.append(Peer.join(stack.enter_context(new_app()), proxy.url, timeout=60))
    for tick, fault in [(60, lambda: proxy.stall(0.6)), (150, proxy.cut), (280, lambda: None)]:
        eventually(lambda tick=tick: host.confirmed >= tick, match.frame)
        fault()
    for peer in match.peers:
        peer.session.limit = 360
    eventually(lambda: all(peer.confirmed == 360 for peer in match.peers), match.frame)
    assert match.finish(360) == offline_state(new_app(), 2, 360, match.first)


@pytest.mark.slow
def test_engine_play_through_a_relay_with_the_hosts_options_and_a_recording(start, tmp_path):
    for home in "host", "guest":
        (tmp_path / home).mkdir()
        (tmp_path / home / "tally.py").write_text(GAME)
    (tmp_path / "host" / "one.txt").write_text("only the host has this")
    relay = start("serve", "--port", 0, cwd=tmp_path).stdout.readline().split()[-1]
    common = ["play", "tally.py", "--headless", "--ticks", 70, "--timeout", 60]
    common += ["--state", "state.json", "--record", "match.replay"]
    host = start(
        *common,
        "--relay",
        relay,
        "--players",
        2,
        "--seed",
        5,
        "--level",
        "one.txt",
        cwd=tmp_path / "host",
    )
    guest = start(*common, "--join", host.stdout.readline().split()[-1], cwd=tmp_path / "guest")
    assert (guest.wait(90), host.wait(90)) == (0, 0)
    states = [
        json.loads((tmp_path / home / "state.json").read_text()) for home in ("host", "guest")
    ]
    assert states[0] == states[1]
    assert (states[0]["tick"], states[0]["resources"]["Tally"]["level"]) == (
        70,
        "only the host has this",
    )
    for home in "host", "guest":
        with Player(read_replay(tmp_path / home / "match.replay")) as player:
            player.play()
            assert player.app.state() == states[0]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["guest", "host"]


def test_engine_play_refuses_a_game_for_one():
    command = [
        *ENGINE,
        "play",
        "examples/actions.py",
        "--host",
        "0",
        "--bind",
        "127.0.0.1",
        "--headless",
    ]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=90)
    assert (run.returncode, "does not read Players" in run.stderr) == (1, True)
