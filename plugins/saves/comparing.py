"""Finding where a value that was written and read back differs from the original."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

_NUMBERS = (int, float)


def changes(old: Any, new: Any, place: str) -> Iterator[str]:
    """A sentence on each difference. A subclass that came back as its base is one."""
    if isinstance(old, np.generic):
        old = old.item()
    if type(old) is not type(new) and not (type(old) in _NUMBERS and type(new) in _NUMBERS):
        yield f"{place} is a {type(old).__name__}, and would come back as a {type(new).__name__}"
    elif is_dataclass(old):
        for name in (field.name for field in fields(old) if field.name[0] != "_"):
            yield from changes(getattr(old, name), getattr(new, name), f"{place}.{name}")
    elif isinstance(old, dict | set | frozenset):
        yield from _changes_by_key(old, new, place)
    elif isinstance(old, list | tuple) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from changes(*pair, f"{place}[{index}]")
    elif old != new and (old == old or new == new):  # NaN is the same as NaN
        yield f"{place} is {old!r:.40}, and would come back as {new!r:.40}"


def _changes_by_key(old: Any, new: Any, place: str) -> Iterator[str]:
    equals = {key: key for key in new}
    for key in old:
        if key not in equals:
            yield f"{place} has the {type(key).__name__} {key!r:.40}, which would not come back"
            continue
        yield from changes(key, equals[key], f"a key of {place}")
        if isinstance(old, dict):
            yield from changes(old[key], new[key], f"{place}[{key!r:.40}]")
