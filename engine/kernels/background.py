"""Compiling while the game plays on.

The compiler is Python, so on a thread it would compete with the game for the interpreter. The
thread therefore only loads from numba's cache, and has a helper process compile what is missing.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from queue import SimpleQueue
from threading import Thread
from typing import Any, NamedTuple

from engine.kernels.compiler import compile_for, has_disk_cache, load_cached, numba_is_available
from engine.kernels.signatures import describe
from engine.terminal import warn

HELPER = "engine.kernels.helper"


class _Job(NamedTuple):
    name: str
    function: Callable[..., Any]
    arguments: list[Any]
    on_done: Callable[[Any], None]


def submit(
    name: str,
    function: Callable[..., Any],
    arguments: Sequence[Any],
    on_done: Callable[[Any], None],
) -> None:
    """Return at once. Another thread calls `on_done` with the compiled function, or with None."""
    _queue().put(_Job(name, function, list(arguments), on_done))


@cache
def _queue() -> SimpleQueue[_Job]:
    jobs: SimpleQueue[_Job] = SimpleQueue()
    Thread(target=_work, args=(jobs,), name="engine-compiler", daemon=True).start()
    return jobs


def _work(jobs: SimpleQueue[_Job]) -> None:
    while True:
        uncached: list[_Job] = []
        while not (uncached and jobs.empty()):
            if not _finish(job := jobs.get(), load_cached):
                uncached.append(job)
        _fill_cache_in_helper([job for job in uncached if has_disk_cache(job.function)])
        for job in uncached:
            _finish(job, compile_for)


def _fill_cache_in_helper(jobs: list[_Job]) -> None:
    """If the helper fails, `_finish` compiles in this process instead, and reports any error."""
    requests = [(job.name, signature) for job in jobs if (signature := describe(job.arguments))]
    if requests:
        with suppress(OSError):
            subprocess.run(
                [sys.executable, "-P", "-m", HELPER],
                input=json.dumps(requests).encode(),
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                capture_output=True,
            )


def _finish(job: _Job, get: Callable[[Any, list[Any]], Any]) -> bool:
    """Returns False if the job is still to be compiled."""
    interval, compiled = sys.getswitchinterval(), None
    # Importing numba gives up the interpreter at each of thousands of file reads, and would wait
    # the usual 5 ms to get it back each time.
    sys.setswitchinterval(0.0005)
    try:
        if numba_is_available() and (compiled := get(job.function, job.arguments)) is None:
            return False
    except Exception as error:
        warn(f"kernel {job.function.__name__!r} stays uncompiled: {error}")
    finally:
        sys.setswitchinterval(interval)
    job.on_done(compiled)
    return True
