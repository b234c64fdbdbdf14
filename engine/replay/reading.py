"""From a file to a `Replay`. It is parsed as JSON and held to a schema; nothing in it is run."""

from __future__ import annotations

import json
import zlib
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct, convert

from engine.errors import EngineError
from engine.replay import answers
from engine.replay.format import MAX_BYTES, MAX_TICKS, DamageError, too_large, unpack, version_of
from engine.replay.origin import GameLocation
from engine.replay.states import Flat
from engine.resources.feed import Change, parse_change

_Tick = Annotated[int, Meta(ge=0, le=MAX_TICKS)]


class Header(Struct):
    """What was run, and on what."""

    game: GameLocation
    options: dict[str, str | int | float | bool | list[str | int | float] | None]
    seed: int
    tick_rate: Annotated[float, Meta(gt=0)]
    platform: dict[str, str]
    checked: bool = False


class Crash(Struct):
    """The error that ended a run."""

    cause: str
    alpha: float | None
    """That of the frame, if it came between two ticks."""


@dataclass
class Replay:
    """The contents of a replay file."""

    path: Path
    header: Header
    ticks: int = -1
    inputs: dict[int, list[Change]] = field(default_factory=dict)
    answers: dict[tuple[int, str, int], tuple[str, str]] = field(default_factory=dict)
    """By tick (-1 before the first), name, and how often that name was asked earlier in it."""
    checkpoints: dict[int, tuple[Flat, list[str]]] = field(default_factory=dict)
    """By ticks done: what has changed since the checkpoint before, and what is gone."""
    checksums: dict[int, int] = field(default_factory=dict)
    """By ticks done."""
    version: int = 0
    crash: Crash | None = None
    cut: bool = True


def read_replay(path: Path) -> Replay:
    """Read a replay, or say why not."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise EngineError(f"cannot read {path}: {error.strerror}") from None
    return parse_replay(content, path)


def parse_replay(content: bytes, path: Path) -> Replay:
    """The same for the bytes of the file at `path`."""
    if len(content) > MAX_BYTES:
        raise too_large(str(path))
    try:
        texts = list(unpack(content, str(path)))
        replay = _assemble(path, [record for text in texts for record in _records(text)])
    except EngineError:
        raise
    except (DamageError, ValueError, TypeError, RecursionError, zlib.error) as error:
        raise EngineError(
            f"{path} is damaged: {error}; restore it from a copy, or record it again"
        ) from None
    if replay is None or replay.ticks < 0:
        raise EngineError(f"{path} is cut short before its game starts; record it again")
    replay.version = version_of(content)
    return replay


def _records(text: bytes) -> list[list[Any]]:
    return convert(json.loads(text), list[list[Any]])


def _assemble(path: Path, records: list[list[Any]]) -> Replay | None:
    if not records:
        return None
    _, header = convert(records[0], tuple[str, Header])
    replay = Replay(path, header)
    for record in records[1:]:
        match record:
            case ["input", int(tick), list(changes)]:
                replay.inputs[tick] = [parse_change(each) for each in changes]
            case ["answer", int(tick), str(name), int(nth), str(form), str(text)]:
                answers.restore(form, text)
                replay.answers[tick, name, nth] = form, text
            case ["state", int(tick), dict(changed), gone]:
                replay.checkpoints[tick] = changed, convert(gone, list[str])
            case ["checksums", int(first), int(step), str(digits)] if first >= 0 < step:
                sums = np.frombuffer(bytes.fromhex(digits), ">u4").tolist()
                replay.checksums.update(zip(count(first, step), sums))
            case ["reached", ticks]:
                replay.ticks = convert(ticks, _Tick)
            case ["end", ticks, crash]:
                replay.ticks, replay.cut = convert(ticks, _Tick), False
                replay.crash = convert(crash, Crash | None)
            case _:
                raise DamageError(f"it has the unknown record {str(record)[:60]}")
    return replay
