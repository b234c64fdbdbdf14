"""Which games can be played online, and whether two machines have the same one."""

from __future__ import annotations

import hashlib
import secrets
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields, is_dataclass
from enum import Enum
from importlib.metadata import version
from pathlib import Path, PurePath
from types import CodeType, ModuleType
from typing import Any

from engine import App, EngineError, Time, printable
from engine.tools import inexact_state
from plugins.netplay.messages import PROTOCOL, Frame, MatchInfo


def describe_match(app: App) -> MatchInfo:
    """What a guest must have too. Call it before `START`, which may change the options."""
    identity = app.snapshots.identity
    return MatchInfo(
        protocol=PROTOCOL,
        engine=version("engine2d"),
        match=secrets.token_hex(8),
        game=identity.name[:500],
        systems=_digest([name.encode() for name in identity.systems]),
        source=_digest(_sources(app)),
        options=_options(app),
        seed=None,
        tick_rate=1 / app.world.resource(Time).dt,
        opening=Frame(),
    )


def check_engine(theirs: MatchInfo) -> None:
    """Refuse a host with another version of the engine."""
    ours = version("engine2d")
    if (theirs.protocol, theirs.engine) != (PROTOCOL, ours):
        raise EngineError(
            f"the host has version {printable(theirs.engine)} of the engine, and this is {ours}; "
            "use the same version"
        )


def check_match(app: App, theirs: MatchInfo) -> None:
    """Refuse a host with another game, another version of it, or other options."""
    check_engine(theirs)
    ours = describe_match(app)
    if ours.game != theirs.game:
        raise EngineError(
            f"the host is playing a different game: {theirs.game!r}, and this is {ours.game!r}"
        )
    # A built game has no source to compare.
    other_source = ours.source and theirs.source and ours.source != theirs.source
    if ours.systems != theirs.systems or other_source:
        raise EngineError(
            f"the host has a different version of the game {ours.game!r}; use the same copy"
        )
    for name in sorted({*ours.options, *theirs.options}):
        if (own := ours.options.get(name)) != (hosts := theirs.options.get(name)):
            raise EngineError(
                f"the host has other options: {name!r} is {hosts!r} there and {own!r} here; "
                "load the game with the host's, as `engine play --join` does"
            )


def refuse_rigid_bodies(app: App) -> None:
    """pymunk cannot go back to a snapshot exactly, so peers would drift apart at each rollback."""
    if what := inexact_state(app):
        raise EngineError(
            f"a game with {what} cannot be played online, as they do not roll back exactly; "
            "use Collider in place of Body"
        )


def reads_players(game: Path) -> bool:
    """Whether the loaded game at this path mentions `Players`, or gives keys to one `player`."""
    words: set[object] = set()
    for module in _modules_within(game):
        get_code = getattr(module.__loader__, "get_code", None)
        if get_code and (code := get_code(module.__name__)):
            words.update(_words(code))
    by_player = "player=" in words and not words.isdisjoint({"KeyMovement", "CharacterKeys"})
    return "Players" in words or by_player


def _modules_within(path: Path) -> Iterator[ModuleType]:
    for module in list(sys.modules.values()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if file and Path(file).is_relative_to(path):
            yield module


def _words(code: CodeType) -> Iterator[str]:
    """The names in compiled code, with keyword arguments as `name=`."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _words(constant)
        elif isinstance(constant, tuple):
            yield from (f"{name}=" for name in constant if isinstance(name, str))


def _sources(app: App) -> list[bytes]:
    """The files with the game's plugins and systems, whatever their line ends."""
    modules = map(sys.modules.get, app.snapshots.identity.modules)
    files = {Path(getattr(module, "__file__", None) or "") for module in modules}
    if not all(file.suffix == ".py" and file.is_file() for file in files):
        return []
    return sorted(b"\n".join(file.read_bytes().splitlines()) for file in files)


def _digest(parts: list[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16] if parts else ""


def _options(app: App) -> dict[str, Any]:
    """The game's `Options`, in the form that `load` takes them."""
    for name in app.snapshots.identity.modules:
        kind: Any = getattr(sys.modules.get(name), "Options", None)
        if is_dataclass(kind) and isinstance(kind, type):
            with suppress(EngineError):  # the app has none
                options: object = app.world.resource(kind)
                return {f.name: _plain(getattr(options, f.name)) for f in fields(kind) if f.init}
    return {}


def _plain(value: object) -> Any:
    if isinstance(value, Enum):
        return value.name.lower()
    if isinstance(value, list | tuple):
        return [item if isinstance(item, int | float) else str(item) for item in map(_plain, value)]
    if isinstance(value, PurePath):
        return value.as_posix()
    return value if isinstance(value, int | float | None) else str(value)
