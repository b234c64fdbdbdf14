"""Workers on a Ray cluster, for `engine check --ray`."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from engine.check.workers import LocalWorker, Worker, WorkerLostError
from engine.errors import EngineError

T = TypeVar("T")

_NOT_UPLOADED = [".venv", "venv", ".git", "__pycache__", "dist", "build"]


class _Host:
    """The Ray actor. It runs the job in a process of its own, as a check on one machine does."""

    def __init__(self, hash_seed: int) -> None:
        self._worker = LocalWorker(hash_seed)

    def call(self, function: Callable[..., T], arguments: Any, telling: bool) -> tuple[Any, int]:
        """The result, or the game's `EngineError`; and the total of what the job has told."""
        told: list[int] = []
        try:
            result = self._worker.call(function, *arguments, tell=told.append if telling else None)
        except EngineError as error:
            return error, 0
        return result, sum(told)


class RayWorker(Worker):
    """Calls functions on any machine of the cluster."""

    def __init__(self, hash_seed: int) -> None:
        import ray

        self._ray = ray
        # A seed has two workers, of which one waits while the other works.
        self._actor = ray.remote(_Host).options(num_cpus=0.5).remote(hash_seed)

    def call(
        self, function: Callable[..., T], *arguments: Any, tell: Callable[[int], None] | None = None
    ) -> T:
        errors = self._ray.exceptions
        try:
            result, told = self._ray.get(self._actor.call.remote(function, arguments, bool(tell)))
        except (errors.RayActorError, errors.ObjectLostError, errors.OutOfMemoryError) as error:
            raise WorkerLostError(str(error)) from None
        if isinstance(result, EngineError):
            raise result
        if tell is not None:
            tell(told)
        return result  # type: ignore[no-any-return]

    def kill(self) -> None:
        self._ray.kill(self._actor)


@contextmanager
def connected(address: str) -> Iterator[int]:
    """Join a cluster, and send it the working directory. Gives its number of processors."""
    os.environ.setdefault("RAY_ENABLE_UV_RUN_RUNTIME_ENV", "0")  # the nodes have the engine
    try:
        import ray
    except ImportError:
        raise EngineError("--ray needs Ray; install the engine with its `ray` extra") from None
    project = {"working_dir": ".", "excludes": _NOT_UPLOADED}
    try:
        ray.init(address, runtime_env=project, logging_level="ERROR", log_to_driver=False)
    except (OSError, RuntimeError, ValueError) as error:
        raise EngineError(f"cannot use the Ray cluster at {address}: {error}") from None
    try:
        yield max(int(ray.cluster_resources().get("CPU", 1)), 1)
    finally:
        ray.shutdown()
