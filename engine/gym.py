"""Any game as a Gymnasium environment. It needs the engine's `gym` extra."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.ecs.world import World
from engine.errors import EngineError
from engine.loading.game import find_game
from engine.replay.recorder import Recorder
from engine.replay.setup import Setup
from engine.resources.keys import keys_meant_by
from engine.resources.outside import Outside
from engine.resources.rng import Rng
from engine.resources.window import Quit
from engine.runtime.app import App, inexact_state
from engine.runtime.checksum import Checksum
from engine.runtime.options import as_typed
from engine.runtime.snapshot import Snapshot

try:
    import gymnasium
except ImportError as error:
    raise ImportError("engine.gym needs Gymnasium; install the engine's `gym` extra") from error

__all__ = ["GameEnv"]

_TRIAL_TICKS = 200
"""Of the first episode, that are played again to see whether a snapshot resets the game."""


class _Start(NamedTuple):
    """The game just after `START`."""

    snapshot: Snapshot
    seed: int
    used_seed: bool
    """Whether it drew from `Rng` on the way, so that another seed needs another start."""


class GameEnv(gymnasium.Env[Any, Any]):
    """A game that an agent plays, with `Outside` sealed.

    `actions` lists the keys held for each discrete action, such as `[(), ("left",), ("right",)]`.
    `observe` is `"pixels"` or, like `reward` and `done`, a function of the `World`. A step is
    `ticks` ticks. Other keywords are the game's options.
    """

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 60}  # noqa: RUF012

    def __init__(
        self,
        game: str | Path | ModuleType,
        /,
        *,
        actions: Sequence[Sequence[str]],
        observe: Literal["pixels"] | Callable[[World], Any],
        reward: Callable[[World], float],
        done: Callable[[World], bool],
        ticks: int = 1,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        _check_arguments(actions, observe, ticks, render_mode)
        self._game, self._options = find_game(game), options
        self._actions = [frozenset(keys) for keys in actions]
        self._observe, self._reward, self._done, self._ticks = observe, reward, done, ticks
        self.render_mode = render_mode
        self.metadata = {**self.metadata, "render_fps": 60 / ticks}
        self._recorder: Recorder | None = None
        self._held: frozenset[str] = frozenset()
        self._start: _Start | None = None
        self._snapshots_work: bool | None = None
        """None until that has been tried."""
        self._trial: list[tuple[int, int]] = []
        """The first actions since the app was made, each with the checksum after it."""

        self._new_app(seed=0, record=None)
        first = np.asarray(self._raw_observation())
        self.action_space = gymnasium.spaces.Discrete(len(self._actions))
        self.observation_space = _space_for(first)
        self._dtype, self._shape = first.dtype, first.shape

    @property
    def app(self) -> App:
        """The game. A reset may replace it."""
        return self._app

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        """Start the game as `--seed` would. `options={"record": FILE}` records the episode."""
        super().reset(seed=seed)
        if seed is None:
            seed = int(self.np_random.integers(2**31))
        record = (options or {}).get("record")
        if record is not None or not self._rewind(seed):
            self._new_app(seed, record)
        return self._observation(), {}

    def step(self, action: Any) -> tuple[NDArray[Any], float, bool, bool, dict[str, Any]]:
        """Hold the action's keys for one step. A game that quits has terminated."""
        if not 0 <= action < len(self._actions):
            raise EngineError(f"there is no action {action}; give 0 to {len(self._actions) - 1}")
        running = self._play(action)
        world = self._app.world
        if self._snapshots_work is None and len(self._trial) * self._ticks < _TRIAL_TICKS:
            self._trial.append((int(action), self._checksum()))
        observation, reward = self._observation(), float(self._reward(world))
        return observation, reward, bool(self._done(world)) or not running, False, {}

    def render(self) -> Any:
        """With `render_mode="rgb_array"`, the frame as height x width x 3 bytes."""
        return self._pixels() if self.render_mode else None

    def close(self) -> None:
        """End any recording, and close the game."""
        if self._recorder is not None:
            self._recorder.close()
            self._recorder = None
        if hasattr(self, "_app"):
            self._app.close()

    def _play(self, action: int) -> bool:
        """Returns False if the game has quit."""
        app, keys = self._app, self._actions[action]
        if keys != self._held:
            for key in sorted(self._held - keys):
                app.input.release(key)
            for key in sorted(keys - self._held):
                app.input.press(key)
            self._held = keys
        try:
            for _ in range(self._ticks):
                app.step()
                if app.world.events(Quit):
                    return False
        except SystemExit:
            return False
        return True

    def _new_app(self, seed: int, record: str | Path | None) -> None:
        self.close()
        self._app = app = App(seed)
        app.world.resource(Outside).sealed = True
        if record is not None:
            options = as_typed(self._options)
            if options is None:
                raise EngineError(
                    "an option has no form that a replay can store; give plain values"
                )
            self._recorder = Recorder(
                app, Setup(str(self._game.path), options, seed, 60), Path(record)
            )
        self._game.install(app, self._options)
        app.step(0)
        self._checksum = Checksum(app.world)
        self._held, self._trial, self._start = frozenset(), [], None
        if record is None and self._snapshots_work is not False:
            used_seed = app.world.resource(Rng).getstate() != Random(seed).getstate()
            self._start = _Start(app.snapshot(), seed, used_seed)

    def _rewind(self, seed: int) -> bool:
        """Reset by a snapshot, which is much faster, if that gives what a new app would."""
        start = self._start
        if start is None or (start.used_seed and seed != start.seed) or inexact_state(self._app):
            return False
        if self._snapshots_work is None and self._trial:
            self._snapshots_work = self._repeats_its_trial(start)
        if self._snapshots_work is False:
            return False
        self._restore(start)
        if seed != start.seed:
            self._app.world.resource(Rng).seed(seed)
            self._start = _Start(self._app.snapshot(), seed, used_seed=False)
        return True

    def _repeats_its_trial(self, start: _Start) -> bool:
        self._restore(start)
        for action, expected in self._trial:
            self._play(action)
            if self._checksum() != expected:
                return False
        return True

    def _restore(self, start: _Start) -> None:
        self._app.restore(start.snapshot)
        self._held = frozenset()

    def _observation(self) -> NDArray[Any]:
        raw = np.asarray(self._raw_observation())
        observation = raw.astype(self._dtype)
        if raw.dtype != self._dtype and self._dtype.kind != "f" and (observation != raw).any():
            raise EngineError(
                f"the observation {raw} does not fit the type of the first, {self._dtype}; "
                "return floats from the start, as by np.array(values, np.float32)"
            )
        if observation.shape != self._shape:
            raise EngineError(
                f"the observation has the shape {observation.shape}, and the first had "
                f"{self._shape}; pad it, so that its shape never changes"
            )
        return observation

    def _raw_observation(self) -> Any:
        return self._observe(self._app.world) if callable(self._observe) else self._pixels()

    def _pixels(self) -> NDArray[np.uint8]:
        from pygame.image import tobytes

        frame = self._app.screenshot()
        pixels = np.frombuffer(bytearray(tobytes(frame, "RGB")), np.uint8)
        return pixels.reshape(frame.height, frame.width, 3)


def _check_arguments(
    actions: Sequence[Sequence[str]], observe: object, ticks: int, render_mode: str | None
) -> None:
    if not actions or any(isinstance(keys, str) for keys in actions):
        raise EngineError('actions lists the keys of each, as in [(), ("left",), ("right",)]')
    for key in (key for keys in actions for key in keys):
        keys_meant_by(key)  # which refuses an unknown name
    if observe != "pixels" and not callable(observe):
        raise EngineError(f'observe is {observe!r}; give "pixels" or a function of the World')
    if not isinstance(ticks, int) or ticks < 1:
        raise EngineError(f"a step cannot be {ticks!r} ticks; give a whole number from 1 up")
    if render_mode not in (None, "rgb_array"):
        raise EngineError(f'render_mode is {render_mode!r}; give "rgb_array" or None')


def _space_for(first: NDArray[Any]) -> gymnasium.spaces.Box:
    """All the values of the first observation's type, but finite, as Gymnasium asks."""
    dtype: Any = first.dtype
    if dtype.kind == "f":
        most = float(np.finfo(np.float32 if dtype.itemsize > 4 else dtype).max)
        return gymnasium.spaces.Box(-most, most, first.shape, dtype)
    if dtype.kind in "iu":
        return gymnasium.spaces.Box(np.iinfo(dtype).min, np.iinfo(dtype).max, first.shape, dtype)
    if dtype.kind == "b":
        return gymnasium.spaces.Box(0, 1, first.shape, dtype)
    raise EngineError(f"observe gave {first!r:.80}; return numbers, or an array of them")
