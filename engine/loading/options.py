"""Moved to `engine.runtime.options`."""

from engine.runtime.options import add_flags, make_options

__all__ = ["add_flags", "make_options"]
