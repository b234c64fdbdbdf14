"""No released name, parameter or flag disappears."""

import inspect
import json
from enum import EnumType
from importlib import import_module
from pathlib import Path

import pytest

from engine import App
from scripts.interface import flags_of, members_of, parameters_of

RELEASES = sorted(Path(__file__).parent.glob("*/interface.json"))
POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
NOT_MADE_BY_GAMES = {"engine:Batch", "engine:Events", "engine:Query", "engine:State"}
"""The world makes these for a system's parameters, so their constructors are internal."""


def broken_calls(old, new):
    """Why a call that fitted the old parameters might not fit the new ones."""
    kinds = {name: kind for name, kind, _ in new}
    positions = [name for name, kind, _ in new if kind in POSITIONAL]
    optional = {name for name, kind, default in new if default or kind.startswith("VAR_")}
    for index, (name, kind, default) in enumerate(old):
        if kind.startswith("VAR_"):
            if kind not in kinds.values():
                yield f"*{name} is gone"
        elif kind == "POSITIONAL_ONLY":
            if index >= len(positions):
                yield f"{name} is gone"
        elif kinds.get(name, "POSITIONAL_ONLY") == "POSITIONAL_ONLY":
            yield f"{name} is gone"
        elif kind in POSITIONAL and positions[index : index + 1] != [name]:
            yield f"{name} has moved"
        elif default and name not in optional:
            yield f"{name} has lost its default"
    were_required = {name for name, _, default in old if not default}
    by_position = positions[: sum(kind == "POSITIONAL_ONLY" for _, kind, _ in old)]
    for name in kinds.keys() - optional - were_required - {*by_position} - {n for n, *_ in old}:
        yield f"{name} is new, and required"


def is_system(value, module):
    """The world fills a system's parameters, so what counts is that it can still be run."""
    if not module.startswith("plugins.") or not inspect.isfunction(value):
        return False
    with App() as app:
        app.use(import_module(module))
        return any(entry.system is value for entry in app.schedule())


def breaks(names):
    for path, old in names.items():
        module, _, rest = path.partition(":")
        name, _, member = rest.partition(".")
        if name not in import_module(module).__all__:
            yield f"{path} is not exported"
            continue
        value = getattr(import_module(module), name)
        if member and not hasattr(value, member) and member not in members_of(value):
            yield f"{path} is gone"
        elif isinstance(value, EnumType) and not member:
            continue  # its parameters are Python's own, and differ between versions
        elif old is not None and path not in NOT_MADE_BY_GAMES and not is_system(value, module):
            old = [parameter for parameter in old if parameter[0][0] != "_"]
            new = parameters_of(getattr(value, member) if member else value) or []
            yield from (f"{path}: {reason}" for reason in broken_calls(old, new))


@pytest.mark.parametrize("file", RELEASES, ids=lambda file: file.parent.name)
def test_what_was_released_is_still_there(file):
    released = json.loads(file.read_text("utf-8"))
    assert list(breaks(released["names"])) == []
    for command, flags in released["flags"].items():
        assert set(flags) <= set(flags_of(*command.split())), command


@pytest.mark.parametrize(
    ("new", "reason"),
    [
        (lambda a: None, "b is gone"),
        (lambda b, a=0: None, "a has moved"),
        (lambda a, *, b=0: None, "b has moved"),
        (lambda a, b: None, "b has lost its default"),
        (lambda a, b=0, *, c: None, "c is new, and required"),
    ],
)
def test_a_break_is_noticed(new, reason):
    old = parameters_of(lambda a, b=0: None)
    assert reason in broken_calls(old, parameters_of(new))
    assert not list(broken_calls(old, parameters_of(lambda a, b=1, c=2, *, d=3: None)))
    assert len(list(breaks({"engine:Gone": None, "engine:App.gone": None}))) == 2
