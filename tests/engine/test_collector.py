import gc
import weakref

import pytest

from engine.collector import collector_for_play, collector_paused


@pytest.mark.parametrize("tuned", [collector_paused, collector_for_play])
def test_the_collector_is_left_as_it_was_found_even_after_an_error(tuned):
    def settings():
        return gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()

    before = settings()
    with pytest.raises(KeyError), tuned():
        assert settings() != before
        raise KeyError
    assert settings() == before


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
