import gc
import sys
import weakref

import pytest

from engine.collector import collector_for_play, collector_paused


def is_frozen(value):
    return not any(each is value for each in gc.get_objects())


@pytest.mark.parametrize("tuned", [collector_paused, collector_for_play])
def test_the_collector_is_left_as_it_was_found_even_after_an_error(tuned):
    def settings():
        return gc.isenabled(), gc.get_threshold(), is_frozen(settings)

    before = settings()
    with pytest.raises(KeyError), tuned():
        assert settings() != before
        raise KeyError
    assert settings() == before


def test_an_import_during_play_leaves_the_world_frozen(monkeypatch):
    world = []
    with collector_for_play():
        with collector_paused():
            monkeypatch.setitem(sys.modules, "imported_in_play", sys)
        assert is_frozen(world)


def test_garbage_is_still_collected_when_nothing_was_imported():
    class Knot:
        def __init__(self):
            self.itself = self

    alive = weakref.WeakSet()
    for _ in range(20 * gc.get_threshold()[0]):
        with collector_paused():
            pass
        alive.add(Knot())
    assert len(alive) < 10 * gc.get_threshold()[0]
