"""Sparing the garbage collector work that can free nothing."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_PLAY_THRESHOLDS = 10_000, 1, 100


@contextmanager
def collector_paused() -> Iterator[None]:
    """For imports, which make many lasting objects and next to no garbage."""
    was_on, in_play = gc.isenabled(), gc.get_threshold()[0] == _PLAY_THRESHOLDS[0]
    modules = len(sys.modules)
    gc.disable()
    try:
        yield
    finally:
        # The pair moves all to the oldest generation without a scan. It also resets the counts,
        # so done on every call it would put off the collection of real garbage for ever.
        if not in_play and len(sys.modules) > modules:
            gc.freeze()
            gc.unfreeze()
        if was_on:
            gc.enable()


@contextmanager
def collector_for_play() -> Iterator[None]:
    """Short collections only, since a full one in a large world takes several frames.

    What exists already is taken to last. A full collection still comes after some three million
    more objects have been kept, so cycles of garbage cannot pile up for good.
    """
    usual = gc.get_threshold()
    gc.freeze()
    gc.set_threshold(*_PLAY_THRESHOLDS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
        gc.unfreeze()
