"""Ordering a line that mixes left-to-right and right-to-left text.

This is the implicit part of the Unicode Bidirectional Algorithm (UAX #9), whose rule numbers the
comments give. The marks U+200E and U+200F work; explicit embeddings and isolates are ignored.
"""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby
from typing import TypeVar

T = TypeVar("T")

_LETTERS = {
    "L": "L",
    "R": "R",
    "AL": "A",
    "EN": "E",
    "AN": "N",
    "ES": "+",
    "ET": "$",
    "CS": ",",
    "NSM": "m",
    "BN": "m",
}
"""A letter for each bidirectional class, to write rules as regular expressions. "." is neutral."""
_BRACKETS = {"(": ")", "[": "]", "{": "}", "（": "）", "「": "」", "『": "』"}


def is_right_to_left(paragraph: str) -> bool:
    """Whether the first strong character is right-to-left (P2, P3)."""
    return next((kind != "L" for kind in _classes(paragraph) if kind in "LRA"), False)


def embedding_levels(line: str, right_to_left: bool) -> list[int]:
    """Each character's level. Odd levels run right to left."""
    base = "R" if right_to_left else "L"
    kinds = base + _classes(line)
    kinds = re.sub(r"(.)m+", lambda run: run[1] * len(run[0]), kinds)  # W1
    kinds = re.sub(r"A[^LR]*", lambda run: run[0].replace("E", "N"), kinds)  # W2
    kinds = kinds.replace("A", "R")  # W3
    kinds = re.sub(r"(?<=E)[+,](?=E)", "E", re.sub(r"(?<=N),(?=N)", "N", kinds))  # W4
    kinds = re.sub(
        r"[$E]+", lambda run: "E" * len(run[0]) if "E" in run[0] else run[0], kinds
    )  # W5
    kinds = re.sub(r"[+$,]", ".", kinds)  # W6
    kinds = re.sub(r"L[^R]*", lambda run: run[0].replace("E", "L"), kinds)  # W7
    kinds = _resolve_brackets(" " + line, kinds, base) + base

    def resolve(run: re.Match[str]) -> str:  # N1, N2
        before, after = _direction(kinds[run.start() - 1]), _direction(kinds[run.end()])
        return (before if before == after else base) * len(run[0])

    resolved = re.sub(r"\.+", resolve, kinds)[1:-1]
    level = {"L": 2 * right_to_left, "R": 1, "E": 2, "N": 2}  # I1, I2
    return [level[kind] for kind in resolved]


def in_visual_order(runs: Sequence[tuple[int, T]]) -> list[tuple[int, T]]:
    """Runs with their levels, from left to right (L2)."""
    ordered = list(runs)
    for level in (2, 1):
        groups = groupby(ordered, lambda run, level=level: run[0] >= level)  # type: ignore[misc]
        ordered = [run for high, group in groups for run in list(group)[:: -1 if high else 1]]
    return ordered


def _classes(text: str) -> str:
    return "".join(_LETTERS.get(unicodedata.bidirectional(each), ".") for each in text)


def _direction(kind: str) -> str:
    return kind if kind in "L." else "R"


def _resolve_brackets(line: str, classes: str, base: str) -> str:
    """Give both brackets of a pair one direction (BD16, N0)."""
    kinds, pairs = list(classes), []
    opened: list[tuple[int, str]] = []
    for index, character in enumerate(line):
        if character in _BRACKETS and len(opened) < 63:
            opened.append((index, _BRACKETS[character]))
        elif any(character == closer for _, closer in opened):
            while (start := opened.pop())[1] != character:
                pass
            pairs.append((start[0], index))
    for first, last in sorted(pairs):
        if inside := set(map(_direction, kinds[first:last])) - {"."}:
            before = next(_direction(kinds[i]) for i in range(first, -1, -1) if kinds[i] != ".")
            kinds[first] = kinds[last] = base if base in inside else before
    return "".join(kinds)
