"""What came through `Outside`, in the form that a replay stores."""

import builtins
import json
from binascii import a2b_base64, b2a_base64
from typing import Any

from engine.errors import EngineError

_ERRORS: dict[str, type[Exception]] = {
    name: kind
    for name, kind in {**vars(builtins), "EngineError": EngineError}.items()
    # The others cannot be made from a message alone.
    if isinstance(kind, type)
    and issubclass(kind, Exception)
    and not name.endswith(("codeError", "TranslateError", "Group"))
}


def store(answer: object) -> tuple[str, str]:
    """The form and text of what a source gave, or of the error that it raised."""
    if isinstance(answer, bytes):
        return "bytes", b2a_base64(answer, newline=False).decode()
    if isinstance(answer, Exception):
        known = (kind for kind in type(answer).__mro__ if _ERRORS.get(kind.__name__) is kind)
        return next(known).__name__, str(answer)
    return "json", json.dumps(answer, separators=(",", ":"))


def restore(form: str, text: str) -> Any:
    """The reverse of `store`. An error comes back as its nearest built-in or engine class."""
    if form == "bytes":
        return a2b_base64(text, strict_mode=True)
    if form == "json":
        return json.loads(text)
    if form not in _ERRORS:
        raise ValueError(f"an answer has the unknown form {form!r}")
    return _ERRORS[form](text)
