"""Test `engine check --ray`, and a `GameEnv` in Ray actors: `python -m scripts.check_ray`.

It needs the `ray` and `gym` extras, and starts a cluster of its own on this machine. Ray looks for
the machine's outside address as it starts. To keep it off the network on Linux:

    unshare -rn sh -c 'ip link set lo up && python -m scripts.check_ray'
"""

import os
import signal
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, sleep

import numpy as np

from engine.gym import GameEnv
from examples.learning.q_learning import make_env

GAME = '''
import os
import time
from dataclasses import dataclass
from pathlib import Path

from engine import App, Input, Stage, Time

@dataclass
class Options:
    trap: Path | None = None
    cliff: float = 1e9

@dataclass
class Walker:
    x: float = 0
    y: float = 0

def walk(walker: Walker, keys: Input, options: Options) -> None:
    walker.x += keys.axis("left", "right")
    assert walker.x < options.cliff, "fell off the cliff"

def wait_to_be_killed(options: Options, clock: Time) -> None:
    """The first worker to get here names the Ray actor that started it, and waits for its end."""
    if options.trap and clock.tick == 100 and not options.trap.exists():
        options.trap.write_text(str(actor := os.getppid()))
        while os.getppid() == actor:
            time.sleep(0.1)

def plugin(app: App) -> None:
    app.insert(Walker())
    app.add(Stage.UPDATE, walk, wait_to_be_killed)
'''
PATIENCE = 300  # seconds


def start_check(folder: Path, address: str, *flags: str) -> subprocess.Popen[str]:
    command = [sys.executable, "-m", "engine", "check", "game.py", "--ray", address]
    command += ["--seeds", "2", "--ticks", "300", "--jobs", "1", *flags]
    return subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True)


def expect(check: subprocess.Popen[str], status: int, *phrases: str) -> None:
    print(output := check.communicate(timeout=PATIENCE)[0])
    if check.returncode != status or not all(phrase in output for phrase in phrases):
        sys.exit(f"expected status {status} and {phrases}; the status was {check.returncode}")


def check_survives_a_lost_worker(folder: Path, address: str) -> None:
    trap, deadline = folder / "actor.pid", monotonic() + PATIENCE
    check = start_check(folder, address, "--trap", str(trap))
    while not (trap.exists() and trap.read_text()):
        if check.poll() is not None or monotonic() > deadline:
            check.kill()
            sys.exit("no worker began to play")
        sleep(0.1)
    os.kill(int(trap.read_text()), signal.SIGKILL)
    expect(check, 0, "no faults in 2 seeds and 600 ticks", "Lost and replaced 1 worker.")


def check_finds_a_fault(folder: Path, address: str) -> None:
    expect(start_check(folder, address, "--cliff", "20"), 1, "hold right for 20 ticks")


class Learner:
    """Has an environment of its own, here or in an actor."""

    def __init__(self) -> None:
        self.env: GameEnv = make_env()

    def play(self, seed: int) -> list[list[int]]:
        self.env.reset(seed=seed)
        actions = np.random.default_rng(seed).integers(4, size=20)
        return [self.env.step(int(action))[0].tolist() for action in actions]


def check_environment_in_an_actor() -> None:
    import ray

    remote = ray.get(ray.remote(Learner).remote().play.remote(1), timeout=PATIENCE)
    if remote != Learner().play(1) or len(set(map(tuple, remote))) < 2:
        sys.exit(f"the environment went differently in an actor, or stood still: {remote}")
    print("A GameEnv in an actor goes as it does here.")


def main() -> None:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    import ray

    cluster = ray.init("local", num_cpus=2, include_dashboard=False, object_store_memory=10**8)
    address = cluster.address_info["gcs_address"]
    try:
        with TemporaryDirectory() as name:
            Path(name, "game.py").write_text(GAME)
            check_survives_a_lost_worker(Path(name), address)
            check_finds_a_fault(Path(name), address)
        check_environment_in_an_actor()
    finally:
        ray.shutdown()


if __name__ == "__main__":
    main()
