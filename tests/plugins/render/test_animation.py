import pytest
from PIL import Image

from engine import App, EngineError
from plugins import render
from plugins.movement import Transform
from plugins.render import Animation, AnimationEnded, Clip, Flash, Sprite
from tests.plugins.render.pixels import BLUE, GREEN, RED


def sheet(world, animation):
    sprite = Sprite("coin_spin.png", grid=(8, 1))
    return world.spawn(sprite, animation, Transform()), sprite


def frames_over(app, sprite, ticks):
    shown = []
    for _ in range(ticks):
        app.step()
        shown.append(sprite.frame)
    return shown


def test_playing_the_current_clip_again_does_not_restart_it(app, world):
    _, sprite = sheet(
        world, animation := Animation(clips={"idle": [7], "run": Clip([2, 3, 4], 30)})
    )
    assert frames_over(app, sprite, 2) == [7, 7]
    shown = []
    for _ in range(7):
        animation.play("run")
        shown += frames_over(app, sprite, 1)
    assert shown == [2, 3, 3, 4, 4, 2, 2]
    animation.play("run")
    assert frames_over(app, sprite, 1) == [3]
    animation.play("run", restart=True)
    assert frames_over(app, sprite, 1) == [2]


def test_a_clip_ends_by_name_and_goes_on_to_the_next(app, world):
    clips = {"swing": Clip([1, 2], 30, then="fall"), "fall": Clip([5, 6], 30, loop=False)}
    entity, sprite = sheet(world, animation := Animation(clips=clips))
    shown, ends = [], {}
    for tick in range(1, 11):
        shown += frames_over(app, sprite, 1)
        ends |= dict.fromkeys(world.events(AnimationEnded), tick)
        assert animation.finished == (tick >= 8)
    assert shown == [1, 2, 2, 5, 5, 6, 6, 6, 6, 6]
    assert ends == {AnimationEnded(entity, "swing"): 4, AnimationEnded(entity, "fall"): 8}


@pytest.mark.parametrize(("tick_rate", "speed"), [(20, 1), (100, 1), (100, 2), (1, 1)])
def test_each_frame_lasts_its_own_seconds_at_any_tick_rate(tick_rate, speed):
    with App(tick_rate=tick_rate) as app:
        app.use(render)
        clips = {"blink": Clip([3, 4], seconds=[0.25, 0.05])}
        _, sprite = sheet(app.world, Animation(clips=clips, speed=speed))
        for tick in range(1, 70):
            app.step()
            assert sprite.frame == (3 if tick * speed * 100 // tick_rate % 30 < 25 else 4)


def test_a_misspelt_clip_suggests_the_nearest(app, world):
    sheet(world, Animation(clips={"running": [0]}, clip="runing"))
    with pytest.raises(EngineError, match=r"no clip 'runing'.*running"):
        app.step()


@pytest.mark.parametrize(
    "make",
    [
        lambda: Clip([]),
        lambda: Clip(3),
        lambda: Clip([0], fps=-1),
        lambda: Clip([0, 1], seconds=[1]),
        lambda: Clip([0], seconds=[0]),
        lambda: Animation({"run": [0]}),
    ],
)
def test_a_clip_that_cannot_play_is_refused(make):
    with pytest.raises(EngineError):
        make()


@pytest.mark.parametrize("name", ["a.gif", "a.png", "a.webp"])
def test_an_animated_file_keeps_its_timing_unless_fps_is_given(app, world, assets, name):
    first, *rest = (Image.new("RGB", (8, 8), color) for color in (RED, GREEN, BLUE))
    first.save(assets / name, save_all=True, append_images=rest, duration=[50, 100, 50])
    world.spawn(own := Sprite(name), Animation(), Transform())
    world.spawn(paced := Sprite(name), Animation(fps=60), Transform())
    assert frames_over(app, own, 12) == [0, 0, 1, 1, 1, 1, 1, 1, 2, 2, 2, 0]
    assert frames_over(app, paced, 4) == [1, 2, 0, 1]


def test_a_flash_fades_from_white_and_removes_itself(app, world):
    entity = world.spawn(sprite := Sprite("ship.png"), Transform(), Flash(4 / 60))
    levels = []
    for _ in range(5):
        app.step()
        levels.append(sprite.flash)
    assert levels == pytest.approx([1, 0.75, 0.5, 0.25, 0])
    assert not world.has(entity, Flash)
