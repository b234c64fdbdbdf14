"""The types of a kernel's arguments as JSON, so that another process or run can compile for them.

Describing a call does not import numba. Reading a description imports and runs nothing: a named
tuple or an enum must come from a module that is already loaded.
"""

import json
import sys
from collections.abc import Sequence
from enum import Enum
from functools import reduce
from typing import Any

import numpy as np

_SCALARS = {kind.__name__: kind for kind in (bool, int, float, complex, str, bytes, type(None))}


class NotCompiledError(Exception):
    """A kernel has not been compiled for the signature of this call."""


def describe(arguments: Sequence[Any]) -> str | None:
    """Return the signature of a call, or None if an argument is of a type not covered here."""
    try:
        return json.dumps([_describe(each) for each in arguments])
    except TypeError:
        return None


def sample_arguments(signature: str) -> list[Any]:
    """Return small values to which numba gives the same types as to the described ones."""
    return [_sample(*each) for each in json.loads(signature)]


def _describe(value: Any) -> list[Any]:
    kind = type(value)
    if kind is np.ndarray:
        flags = value.flags
        layout = "C" if flags.c_contiguous else "F" if flags.f_contiguous else "strided"
        return ["array", _describe_dtype(value.dtype), value.ndim, layout, flags.writeable]
    if isinstance(value, np.generic):
        return ["numpy", _describe_dtype(value.dtype)]
    if kind in _SCALARS.values():
        return ["scalar", kind.__name__]
    if isinstance(value, Enum):
        return ["enum", kind.__module__, kind.__qualname__]
    if kind is tuple:
        return ["tuple", *map(_describe, value)]
    if isinstance(value, tuple):
        return ["named tuple", kind.__module__, kind.__qualname__, *map(_describe, value)]
    if kind is list and value:
        return ["list", _describe(value[0])]
    raise TypeError(kind)


def _sample(form: str, *details: Any) -> Any:
    match form, details:
        case "array", (dtype, dimensions, layout, writable):
            array = np.zeros(
                (4,) * min(dimensions, 8), _dtype(dtype), "F" if layout == "F" else "C"
            )
            array.flags.writeable = writable
            return array[::2] if layout == "strided" else array
        case "numpy", (dtype,):
            return np.zeros(1, _dtype(dtype))[0]
        case "scalar", (name,):
            return _SCALARS[name]()
        case "enum", (module, name):
            return next(iter(_find_class(module, name, Enum)))
        case "tuple", items:
            return tuple(_sample(*item) for item in items)
        case "named tuple", (module, name, *items):
            return _find_class(module, name, tuple)._make(_sample(*item) for item in items)
        case "list", (item,):
            return [_sample(*item)]
    raise ValueError(f"{form!r} is no kind of argument")


def _find_class(module: str, name: str, base: type) -> Any:
    found: Any = reduce(getattr, name.split("."), sys.modules[module])
    if not issubclass(found, base):
        raise TypeError(f"{module}.{name} is no {base.__name__}")
    return found


def _describe_dtype(dtype: np.dtype[Any]) -> Any:
    if dtype.subdtype is not None:
        return [_describe_dtype(dtype.base), dtype.shape]
    if dtype.fields is None:
        return dtype.str
    return {
        "names": list(dtype.fields),
        "formats": [_describe_dtype(field[0]) for field in dtype.fields.values()],
        "offsets": [field[1] for field in dtype.fields.values()],
        "itemsize": dtype.itemsize,
        "aligned": dtype.isalignedstruct,
    }


def _dtype(description: Any) -> Any:
    if isinstance(description, list):
        return np.dtype((_dtype(description[0]), tuple(description[1])))
    if isinstance(description, dict):
        description = description | {"formats": [*map(_dtype, description["formats"])]}
    return np.dtype(description)
