"""`engine replay --gif`."""

import pytest
from PIL import Image, ImageSequence

RULER = """
    def rule(canvas: Canvas, time: Time):
        canvas.surface.fill((255, 128, 0), (0, 0, time.tick, 48))
        assert time.tick < LIMIT

    LIMIT = 1000
"""


@pytest.fixture(autouse=True)
def recording(project):
    project.game(RULER, DRAW="rule")
    project.record(lambda app: app.step(60))


def frames():
    """The ticks that each frame shows, by the length of its bar, and its milliseconds."""
    with Image.open("run.gif") as gif:
        assert gif.info["loop"] == 0
        return [
            (
                dict(map(reversed, f.convert("RGB").getcolors()))[255, 128, 0] // 48,
                f.info["duration"],
            )
            for f in ImageSequence.Iterator(gif)
        ]


def test_a_range_of_ticks_is_shown_at_the_games_pace(project):
    assert (
        project.engine("replay", "run.replay", "--gif=run.gif", "--from=10", "--to=38").status == 0
    )
    ticks, durations = zip(*frames(), strict=True)
    assert ticks == tuple(range(10, 39, 2)) and sum(durations) == 500  # 15 frames at 30 a second


def test_speed_and_scale(project):
    project.engine("replay", "run.replay", "--gif=run.gif", "--speed=10")
    assert [tick for tick, _ in frames()] == [1, 21, 41, 60]
    project.engine("replay", "run.replay", "--gif=run.gif", "--scale=0.5")
    with Image.open("run.gif") as gif:
        assert gif.size == (32, 24)


def test_the_frames_before_a_crash_are_written(project):
    project.game(RULER + "    LIMIT = 6", DRAW="rule")
    assert project.engine("replay", "run.replay", "--gif=run.gif").status == 1
    assert [tick for tick, _ in frames()] == [1, 3, 5]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--gif=run.gif --from=61", "has 60 ticks"),
        ("--gif=run.gif --from=9 --to=3", "comes before"),
        ("--gif=run.replay", "must end in .gif"),
        ("--gif=run.gif --speed=nan", "not a number from"),
        ("--gif=run.gif --update", "give one"),
        ("--to=5", "are for --gif"),
    ],
)
def test_bad_flags_are_refused(project, flags, words):
    done = project.engine("replay", "run.replay", *flags.split())
    assert done.status != 0 and words in done.err
