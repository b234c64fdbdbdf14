import gc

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
