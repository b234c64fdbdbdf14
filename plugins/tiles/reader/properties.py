"""Custom properties and colours."""

import posixpath
import re
from typing import Any

import msgspec

from engine import EngineError
from plugins.tiles.model import Properties, Rgba
from plugins.tiles.reader import schema
from plugins.tiles.reader.limits import MAX_DEPTH

_SCALARS = {"int": int, "object": int, "float": float, "bool": bool}


def read_properties(element: schema.Element, folder: str = "") -> Properties:
    """An element's properties as Python values.

    `folder` leads from the map to the file that holds the element, for properties of type file.
    """
    listed = element.properties
    if isinstance(listed, dict):
        types = element.propertytypes
        listed = [schema.Property(name, types.get(name, ""), each) for name, each in listed.items()]
    return {each.name: _value(each, folder, 0) for each in listed}


def merged(defaults: Properties, overrides: Properties) -> Properties:
    """A new dictionary of both. A class property overrides only the members that it sets."""
    both = defaults | overrides
    for name, value in overrides.items():
        if isinstance(value, dict) and isinstance(defaults.get(name), dict):
            both[name] = merged(defaults[name], value)
    return both


def read_color(text: str) -> Rgba | None:
    """Tiled writes `#RRGGBB` or `#AARRGGBB`, at times without the `#`, and nothing for none."""
    if not text:
        return None
    if not re.fullmatch(r"#?([0-9a-fA-F]{2}){3,4}", text):
        raise EngineError(f"{text!r:.40} is not a colour; write #RRGGBB or #AARRGGBB")
    alpha, red, green, blue = bytes.fromhex(text.removeprefix("#").rjust(8, "f"))
    return red, green, blue, alpha


def _value(prop: schema.Property, folder: str, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise EngineError(f"its properties are nested over {MAX_DEPTH} deep")
    try:
        match prop.type, prop.value:
            case kind, value if kind in _SCALARS:
                return msgspec.convert(value, _SCALARS[kind], strict=False)
            case "color", str(text):
                return read_color(text)
            case "file", str(name) if name:
                return posixpath.normpath(posixpath.join(folder, name.replace("\\", "/")))
            case "class" | "list" as kind, list(items):  # in JSON, a class is a plain object
                members = msgspec.convert(items, list[schema.Property])
                values = [(each.name, _value(each, folder, depth + 1)) for each in members]
                return dict(values) if kind == "class" else [value for _, value in values]
    except (msgspec.ValidationError, UnicodeError):
        raise EngineError(
            f"the property {prop.name!r} is {prop.value!r:.40}, which is not a valid {prop.type}"
        ) from None
    return prop.value
