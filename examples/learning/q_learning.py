"""An agent learns its way through a maze: `python examples/learning/q_learning.py`.

It is tabular Q-learning with experience replay, in NumPy. `engine replay learned.replay` then
shows the agent playing.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from engine import World
from engine.gym import GameEnv
from games.maze import Phase, Token
from plugins.movement import Transform

MAZE_SEED, STEP_LIMIT = 3, 60
CELL, LEFT, TOP = 80, 152, 32  # how the game lays out a 5x5 maze, in pixels
Square = NDArray[np.int64]


def square_of_token(world: World) -> Square:
    at, _ = world.query(Transform, Token).single()
    return np.array([(at.x - LEFT) // CELL, (at.y - TOP) // CELL], np.int64)


def has_won(world: World) -> bool:
    return world.resource(Phase) is Phase.WON


def make_env() -> GameEnv:
    return GameEnv(
        "maze",
        generate="5x5",
        actions=[("left",), ("right",), ("up",), ("down",)],
        observe=square_of_token,
        reward=lambda world: -1,  # so the shortest way is the best
        done=has_won,
        ticks=14,  # about one cell
    )


def play(env: GameEnv, policy: Callable[[Square], int], record: str | None = None) -> int:
    """The steps that a policy takes to win, up to the limit."""
    square, _ = env.reset(seed=MAZE_SEED, options={"record": record})
    for steps in range(1, STEP_LIMIT):
        square, _, won, _, _ = env.step(policy(square))
        if won:
            return steps
    return STEP_LIMIT


def train(env: GameEnv, steps: int = 300) -> Callable[[Square], int]:
    """Values start at 0, above any real one, so the agent tries what it has not yet tried."""
    values, memory = np.zeros((5, 5, 4)), {}
    square, _ = env.reset(seed=MAZE_SEED)
    for _ in range(steps):
        action = int(values[*square].argmax())
        after, reward, won, _, _ = env.step(action)
        memory[*square, action] = after, float(reward), won
        for choice, (result, gain, last) in memory.items():
            values[choice] = gain + (0 if last else values[*result].max())
        square = env.reset(seed=MAZE_SEED)[0] if won else after
    return lambda square: int(values[*square].argmax())


def main() -> None:
    random = np.random.default_rng(0)
    with make_env() as env:
        guesses = [play(env, lambda square: int(random.integers(4))) for _ in range(3)]
        print(f"Random agent: {np.mean(guesses):.0f} steps (an episode ends at {STEP_LIMIT})")
        print(f"Trained agent: {play(env, train(env), record='learned.replay')} steps")


if __name__ == "__main__":
    main()
