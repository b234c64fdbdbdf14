"""Errors that name their cause and say how to fix it."""

from collections.abc import Iterable

from engine.terminal import printable


class EngineError(ValueError):
    """A mistake in a game or its input. The message says what was wrong and what to do."""

    def __str__(self) -> str:
        return printable(super().__str__())  # it may quote a file, and is shown in a terminal


def suggest(word: str, known: Iterable[str]) -> str:
    """Return `; did you mean 'x'?` for the known word nearest to `word`, or '' if none is near."""
    from difflib import get_close_matches

    spellings = {name.lower(): name for name in sorted(known)}
    nearest = get_close_matches(word.lower(), spellings, n=1)
    return f"; did you mean {spellings[nearest[0]]!r}?" if nearest else ""
