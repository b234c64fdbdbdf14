"""Text for the terminal: safe to print, in any encoding, and quoted for the platform's shell."""

import io
import re
import shlex
import sys

_CONTROL = re.compile(r"\r(?!\n)|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
"""What a terminal would obey rather than show, including changes of text direction."""

_NEEDS_NO_QUOTES_ON_WINDOWS = re.compile(r"[\w+=:./\\-]+")


def printable(text: object) -> str:
    r"""Return the text with control characters spelled out, as in `\x1b`. Lines and tabs stay.

    Pass anything from a file or the network through this before printing it.
    """
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], str(text))


def warn(message: object) -> None:
    """Print `engine: message` on standard error, with control characters spelled out."""
    print(f"engine: {printable(message)}", file=sys.stderr)


def shell_command(*words: object) -> str:
    """Return a command as the user would type it: for cmd and PowerShell on Windows, else sh."""
    quote = _quote_for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(quote(str(word)) for word in words)


def _quote_for_windows(word: str) -> str:
    if _NEEDS_NO_QUOTES_ON_WINDOWS.fullmatch(word):
        return word
    # Backslashes are special only before a quote. A doubled quote keeps cmd inside the string.
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""') + '"'


def tolerate_any_character() -> None:
    """Make `print` spell out what its stream cannot encode, as in a pipe on Windows, not raise."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
