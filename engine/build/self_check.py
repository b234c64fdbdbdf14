"""Running a build headless, and comparing its state with the source's."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from engine.build.plan import CHECK_TICKS, Plan
from engine.errors import EngineError
from engine.kernels.background import HELPER
from engine.replay.states import differences, list_differences

_PATIENCE_SECONDS = 600


def check_build(plan: Plan, program: Path, name: str, flags: list[str]) -> str:
    """Raise unless `program` plays as `engine run NAME` does. Returns a line for the report."""
    from_source = [sys.executable, "-P", "-m", "engine", "run", name, *flags]
    project = program.parent / "_internal/project"
    expected = _last_state("the game", from_source, Path.cwd(), plan.sources.base)
    found = _last_state("the built game", [str(program), *flags], None, project)
    if plan.numba:  # with no requests, this only shows that numba loads
        requests = [(kernel, each[-1]) for kernel, each in plan.preload.kernels.items() if each]
        with TemporaryDirectory() as folder:
            command, data = [str(program), "-m", HELPER], json.dumps(requests[:1]).encode()
            _run("the built game's compiler", command, Path(folder), Path(folder), data)
    if not (listing := list_differences(differences(expected, found), "source", "built")):
        return f"Checked: after {CHECK_TICKS} ticks its state is the same as the source's."
    if any(
        differences(expected, _last_state("the game", from_source, Path.cwd(), plan.sources.base))
    ):
        return (
            f"Checked: it runs for {CHECK_TICKS} ticks. Its state cannot be compared, because two "
            "runs of the source differ; `engine check` can find out why."
        )
    raise EngineError(
        f"after {CHECK_TICKS} ticks the built game differs from the source:\n{listing}"
    )


def _last_state(what: str, command: list[str], cwd: Path | None, base: Path) -> dict[str, Any]:
    """Entities and resources in one dict, with the project's own folder taken out of any path."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        state, picture = folder / "state.json", folder / "last.png"
        flags = ["--headless", f"--ticks={CHECK_TICKS}", f"--state={state}"]
        _run(what, [*command, *flags, f"--screenshot={picture}"], cwd or folder, folder)
        if not state.is_file():
            raise EngineError(f"{what} ended without writing its state")
        text = state.read_text("utf-8")
    for spelling in (str(base), base.as_posix()):
        text = text.replace(json.dumps(spelling, ensure_ascii=False)[1:-1], "PROJECT")
    data = json.loads(text)
    return {"the tick": data["tick"], **data["entities"], **data["resources"]}


def _run(what: str, command: list[str], cwd: Path, scratch: Path, data: bytes = b"") -> None:
    env = os.environ | {
        "ENGINE_USER_FOLDER": str(scratch / "user"),
        "ENGINE_KERNELS": "plain",  # the same results, and no minute of compiling
        "SDL_AUDIODRIVER": "dummy",
    }
    try:
        done = subprocess.run(
            command, cwd=cwd, env=env, input=data, capture_output=True, timeout=_PATIENCE_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise EngineError(f"{what} did not end within {_PATIENCE_SECONDS} seconds") from None
    if done.returncode != 0:
        said = done.stderr.decode(errors="replace").strip().splitlines()[-15:]
        advice = (
            "A built game runs from any folder: keep its files in assets/, or find them from "
            "__file__ and name them with --include."
        )
        lines = [f"{what} failed with status {done.returncode}:", *said]
        raise EngineError("\n  ".join(lines) + ("" if cwd != scratch else f"\n{advice}"))
