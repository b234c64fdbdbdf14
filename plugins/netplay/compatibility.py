"""Which games can be played online, and whether two machines have the same one."""

from __future__ import annotations

import ast
import hashlib
import re
import secrets
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields, is_dataclass
from enum import Enum
from importlib.metadata import version
from pathlib import Path, PurePath
from types import ModuleType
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
    """Whether the loaded game at this path tells its players apart, judging by its source.

    It does if it names `Players`, gives keys to one `player`, or indexes its `Actions`.
    """
    nodes: list[ast.AST] = []
    for module in _modules_within(game):
        file = Path(module.__file__ or "")
        if file.suffix == ".py" and file.is_file():
            nodes += ast.walk(ast.parse(file.read_bytes()))
    if not nodes:
        return True  # a built game has no source, and was judged when it was built
    names = {_name_of(node) for node in nodes}
    has_keys = not names.isdisjoint({"KeyMovement", "CharacterKeys"})
    by_player = has_keys and any(map(_sets_player, nodes))
    return "Players" in names or by_player or _indexes_actions(nodes)


def _modules_within(path: Path) -> Iterator[ModuleType]:
    for module in list(sys.modules.values()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if file and Path(file).is_relative_to(path):
            yield module


def _name_of(node: ast.AST) -> str:
    """The last part of a name that is used or imported, or "" for any other node."""
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name) | ast.alias(name=name):
            return name
    return ""


def _sets_player(node: ast.AST) -> bool:
    match node:
        case ast.keyword(arg="player", value=ast.Constant(value=None)):
            return False
        case ast.keyword(arg="player") | ast.Attribute(attr="player", ctx=ast.Store()):
            return True
    return False


def _indexes_actions(nodes: list[ast.AST]) -> bool:
    """Whether there is an `x[n]` whose x is annotated as, or made from, the class `Actions`."""
    aliases = (node for node in nodes if isinstance(node, ast.alias) and node.name == "Actions")
    classes = {"Actions", *(alias.asname for alias in aliases)}

    def mentions_class(node: ast.AST) -> bool:
        return not classes.isdisjoint(re.findall(r"\w+", ast.unparse(node)))  # quoted, too

    variables = {"actions"} if any(_name_of(node) == "Actions" for node in nodes) else set()
    for node in nodes:
        match node:
            case ast.arg(arg=name, annotation=ast.expr() as kind) if mentions_class(kind):
                variables.add(name)
            case ast.Assign(targets=[ast.Name(id=name)], value=value) if mentions_class(value):
                variables.add(name)
    indexed = (node.value for node in nodes if isinstance(node, ast.Subscript))
    return any(_name_of(each) in variables or mentions_class(each) for each in indexed)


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
