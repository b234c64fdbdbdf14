"""What a Gymnasium step adds to a tick."""

from collections.abc import Iterator

from benchmarks.harness import Row, at_most, in_turn
from engine import load
from engine.gym import GameEnv


def measure() -> Iterator[Row]:
    for game in ("missile", "maze"):
        env = GameEnv(
            game, actions=[("left",)], observe=lambda _: 0, reward=lambda _: 0, done=lambda _: False
        )
        with env, load(game) as app:
            app.input.press("left")
            for _ in range(300):  # past the first episode's trial of snapshots
                env.step(0)
                app.step()
            ours, bare = in_turn(lambda: env.step(0), app.step, rounds=100)  # noqa: B023
            yield at_most(f"A Gymnasium step of {game}, against app.step", ours, bare, 1.3)
