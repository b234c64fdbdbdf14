"""Moved to `engine.runtime.warnings`."""

from engine.runtime.warnings import Warnings as Slips

__all__ = ["Slips"]
