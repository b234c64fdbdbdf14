"""Telling two states apart, and saying where."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

Flat: TypeAlias = dict[str, Any]
"""`state()` in one dict: entities by number and resources by name."""

Place: TypeAlias = tuple[str | int, ...]
"""The keys and indices that lead to one value in a flat state."""

Alike: TypeAlias = Callable[[Any, Any], bool]
"""Whether two unequal values are to pass as the same."""

RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE = 1e-9, 1e-6
MOST_SHOWN = 20
ABSENT: Any = object()
"""Stands in a `Difference` for what one state lacks."""

_WIDEST = 120


class Difference(NamedTuple):
    """One field with two values."""

    path: Place
    old: Any
    new: Any


def differences(old: Any, new: Any, alike: Alike | None = None) -> Iterator[Difference]:
    """Each field in which two states differ. NaN is the same as NaN."""

    def walk(path: Place, old: Any, new: Any) -> Iterator[Difference]:
        if old == new or (old != old and new != new):
            return
        if isinstance(old, list) and isinstance(new, list):
            old, new = dict(enumerate(old)), dict(enumerate(new))
        if isinstance(old, dict) and isinstance(new, dict):
            for key in {**old, **new}:
                yield from walk((*path, key), old.get(key, ABSENT), new.get(key, ABSENT))
        elif alike is None or not alike(old, new):
            yield Difference(path, old, new)

    return walk((), old, new)


def first_difference(one: dict[str, Any], two: dict[str, Any]) -> str | None:
    """The first field in which two results of `app.state()` differ, with both of its values."""
    first, second = ({**state["entities"], **state["resources"]} for state in (one, two))
    for path, old, new in differences(first, second):
        return f"{place(path)}: {_show(old)} against {_show(new)}"
    return None


def within_tolerance(old: object, new: object) -> bool:
    """Whether these are floats as close as two platforms can be expected to make them."""
    return (
        isinstance(old, float)
        and isinstance(new, float)
        and math.isclose(old, new, rel_tol=RELATIVE_TOLERANCE, abs_tol=ABSOLUTE_TOLERANCE)
    )


def list_differences(found: Iterator[Difference], first: str, second: str) -> str:
    """Indented lines such as `entity 3 Transform.x: recorded 1.0, now 2.0`; '' for none."""
    lines = [
        f"  {place(path)}: {first} {_show(old)}, {second} {_show(new)}"
        for path, old, new in islice(found, MOST_SHOWN)
    ]
    if more := sum(1 for _ in found):
        lines.append(f"  and {more:,} more")
    return "\n".join(lines)


def place(path: Place) -> str:
    """A field in words, such as `entity 3 Transform.x` or `resource Score.best[0]`."""
    top, *steps = path
    field = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
    if str(top).isdigit():
        return f"entity {top} {field.removeprefix('.')}".rstrip()
    return f"{top}{field}" if " " in str(top) else f"resource {top}{field}"


def _show(value: object) -> str:
    text = "absent" if value is ABSENT else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _WIDEST else f"{text[:_WIDEST]}..."
