import pytest

from engine.window.pacing import Pacer
from engine.window.screen import letterbox


@pytest.mark.parametrize("frame_rate", [7, 30, 60, 75, 144, 1000])
def test_a_second_has_sixty_ticks_at_any_frame_rate(frame_rate):
    pacer = Pacer()
    assert pacer.due(0, 1 / 60) == 1
    assert sum(pacer.due(1 / frame_rate, 1 / 60) for _ in range(frame_rate)) == 60


def test_a_long_stall_is_made_up_by_a_quarter_of_a_second():
    pacer = Pacer()
    pacer.due(0, 1 / 60)
    assert pacer.due(30, 1 / 60) == 15


def test_deferred_ticks_come_later_within_the_same_cap():
    pacer = Pacer()
    pacer.due(0, 1 / 60)
    pacer.defer(4)
    assert pacer.due(1 / 60, 1 / 60) == 5
    pacer.defer(15)
    assert pacer.due(0.1, 1 / 60) == 15


def test_a_frame_between_two_ticks_knows_its_place():
    pacer = Pacer()
    pacer.due(0.025, 0.1)
    assert pacer.alpha == pytest.approx(0.25)


def test_a_game_is_centred_between_bars():
    assert tuple(letterbox((800, 600), (1920, 1080))) == (240, 0, 1440, 1080)
    assert tuple(letterbox((900, 350), (450, 1000))) == (0, 412, 450, 175)
