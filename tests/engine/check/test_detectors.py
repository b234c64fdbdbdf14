"""Each detector, on a small game with that fault planted."""

import re
from pathlib import Path

import pytest


def check(project, *flags, ticks=400):
    return project.engine("check", "game.py", "--seeds", 1, "--ticks", ticks, *flags)


def steps(done):
    return re.findall(r"(?m)^  tick \d+: (.*)", done.out)


def test_an_exception_behind_a_chord_is_shrunk_to_it_and_replays_until_fixed(project):
    source = """
        def cheat(keys: Input):
            if keys.held("shift") and keys.held("q") and keys.pressed("x"):
                return 1 / {}
    """
    project.game(source.format(0), UPDATE="cheat")
    done = check(project)
    assert done.status == 1
    assert "ZeroDivisionError" in done.out and "in system 'cheat' (UPDATE), tick 0" in done.out
    assert "Steps, in 1 tick:" in done.out
    (step,) = steps(done)
    assert sorted(re.sub("press |left |right ", "", step).split(" and ")) == ["q", "shift", "x"]
    assert done.out.endswith("To see it: engine replay game-fault.replay\n")

    again = project.engine("replay", "game-fault.replay", "--headless")
    assert again.status == 1 and "ZeroDivisionError" in again.err
    project.game(source.format(1), UPDATE="cheat")
    assert project.engine("replay", "game-fault.replay", "--headless").status == 0


@pytest.mark.parametrize(("value", "title"), [("nan", "a NaN"), ("inf", "an infinite value")])
def test_a_bad_number_that_lasts_one_tick_is_named_with_its_system(project, value, title):
    source = f"""
        def spoil(dots: Query[Dot], keys: Input):
            dots.single().y = math.{value} if keys.pressed("space") else 0.0
    """
    project.game(source, UPDATE="spoil")
    done = check(project)
    cause = f"entity 1 Dot.y is {value} in tick 0, made so by system 'spoil' (UPDATE)"
    assert done.status == 1 and title in done.out and cause in done.out
    assert steps(done) == ["press space"]
    assert cause in project.engine("replay", "game-fault.replay", "--headless").err


def test_a_failed_check_of_the_game_is_shrunk_to_one_long_hold(project, monkeypatch):
    monkeypatch.setenv("PYTHONOPTIMIZE", "1")
    source = """
        def stays_near(dots: Query[Dot]):
            assert dots.single().x < 30, "the dot got away"
    """
    project.game(source, CHECK="stays_near")
    done = check(project, ticks=1800)
    assert done.status == 1 and "a failed check" in done.out and "the dot got away" in done.out
    assert steps(done) == ["hold right for 20 ticks"]  # 30 pixels at 1.5 a tick
    assert "the dot got away" in project.engine("replay", "game-fault.replay", "--headless").err


def test_a_collider_that_crosses_a_wall_fails_the_check_of_the_plugin(project):
    source = """
        from plugins import collision
        from plugins.collision import Collider, Wall, Walls
        from plugins.movement import Transform, Velocity

        def build(world: World, walls: Walls):
            world.spawn(Wall(12, -50, 12, 50))
            world.spawn(Collider(1), Transform(), Velocity(300, 0))
            settle = walls.settle
            walls.settle = lambda rows, circles, ends, near: settle(rows, circles, ends, near[:0])

        def plugin(app):
            app.use(collision)
            app.add(START, build)
    """
    project.game(source)
    done = check(project)
    assert done.status == 1 and "entity 2 crossed the wall of entity 1" in done.out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("action", "field"),
    [
        ("world.get(1, Dot).y += 1", "entity 1 Dot.y: before 0.0, after 1.0"),
        ("world.resource(Rng).random()", "resource Rng: before"),
        ("world.despawn(world.spawn(Dot()))", "next entity: before 2, after 3"),
        ("world.send(Dot())", "count of Dot events: before absent, after 1"),
    ],
)
def test_a_draw_system_that_changes_state_is_named(project, action, field):
    source = f"""
        def innocent(canvas: Canvas):
            canvas.surface.fill("red")

        def sneak(world: World, keys: Input):
            if keys.held("d"):
                {action}
    """
    project.game(source, DRAW="innocent, sneak")
    done = check(project)
    assert done.status == 1 and field in done.out
    assert "system 'sneak' (DRAW) changes state" in done.out
    assert steps(done) == ["hold d for 2 ticks"]  # the first frame is between those two


@pytest.mark.slow
def test_a_draw_system_that_acts_on_a_press_is_shrunk_to_it_and_replays(project):
    source = """
        def toggle(dots: Query[Dot], keys: Input):
            dots.single().y += keys.pressed("d")
    """
    project.game(source, DRAW="toggle")
    done = check(project)
    assert "system 'toggle' (DRAW) changes state" in done.out and steps(done) == ["press d"]
    assert "'toggle' (DRAW)" in project.engine("replay", "game-fault.replay", "--headless").err


def test_a_resource_that_is_made_by_the_first_frame_gets_its_own_advice(project):
    source = """
        class Ink(AutoResource):
            pass

        def paint(world: World):
            world.resource(Ink)
    """
    project.game(source, DRAW="paint")
    done = check(project)
    assert "resource Ink: before absent" in done.out and "Insert that resource" in done.out


def test_a_game_that_quits_before_its_first_tick_does_not_pass(project):
    project.game("def leave():\n    sys.exit('no level')", START="leave")
    done = check(project)
    assert done.status == 1 and "nothing was checked" in done.err


@pytest.mark.slow
def test_an_exception_in_a_frame_after_a_drag_is_found(project):
    source = """
        def note(dots: Query[Dot], keys: Input):
            if keys.released("mouse_right"):
                dots.single().y = keys.mouse[0] - keys.pressed_at("mouse_right")[0]

        def show(dots: Query[Dot]):
            if dots.single().y < -5:
                raise KeyError("leftwards")
    """
    project.game(source, UPDATE="note", DRAW="show")
    done = check(project, ticks=1800)
    assert done.status == 1 and "in system 'show' (DRAW)" in done.out
    (step,) = steps(done)
    start, end = re.match(r"right-drag from \((\d+), \d+\) to \((\d+), \d+\)", step).groups()
    assert int(end) - int(start) < -5
    assert "leftwards" in project.engine("replay", "game-fault.replay", "--headless").err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("value", "advice"),
    [
        (
            "random.random()",
            "draws from Python's `random`, which the engine never seeds. Take `rng: Rng`",
        ),
        ("numpy.random.random()", "draws from `numpy.random`"),
        ("clock.perf_counter()", "the clock (use Time)"),
        ("next(COUNTER)", "a variable of a module"),
        ("''.join(set('abcdefghij'))", "a set of strings"),
    ],
)
def test_nondeterminism_is_traced_to_the_first_system_that_differs(project, value, advice):
    source = f"""
        import itertools, numpy
        COUNTER = itertools.count()

        @dataclass(frozen=True)
        class Gust:
            force: object

        def blow(gusts: Events[Gust], keys: Input):
            if keys.pressed("g"):
                gusts.send(Gust({value}))

        def drift(gusts: Events[Gust], dots: Query[Dot]):
            for gust in gusts:
                dots.single().y = gust.force
    """
    project.game(source, UPDATE="blow, drift")
    done = check(project, ticks=100)
    assert done.status == 1 and "nondeterminism" in done.out and advice in done.out
    assert "system 'blow' (UPDATE) is the first" in done.out
    assert "event Gust[0].force: first" in done.out and steps(done) == ["press g"]
    assert project.engine("replay", "game-fault.replay", "--headless").status == 1


@pytest.mark.slow
def test_a_fault_that_does_not_come_again_is_still_reported(project):
    source = """
        def fail_once():
            if not Path("failed").exists():
                Path("failed").touch()
                raise LookupError("once")
    """
    project.game(source, UPDATE="fail_once")
    done = check(project)
    assert done.status == 1 and "LookupError: once" in done.out and "nondeterministic" in done.out


def test_a_component_whose_plugin_is_not_in_use_is_a_warning(project):
    source = """
        from plugins.movement import Transform

        def place(world: World):
            world.spawn(Transform())
    """
    project.game(source, START="place")
    done = check(project, ticks=5)
    assert done.status == 0 and "Warning: Transform does nothing without its plugin" in done.out


@pytest.mark.slow
def test_a_pile_is_a_warning_even_among_entities_that_come_and_go(project):
    source = """
        @dataclass
        class Shot:
            pass

        @dataclass
        class Spark:
            born: int

        def shoot(world: World, keys: Input, time: Time, sparks: Query[Entity, Spark]):
            if keys.pressed("space"):
                world.spawn(Shot())
            world.spawn(Spark(time.tick))
            for entity, spark in sparks:
                if time.tick - spark.born > 20:
                    world.despawn(entity)
    """
    project.game(source, UPDATE="shoot")
    done = check(project, ticks=900)
    assert done.status == 0 and "Warning: entities pile up. Those with Shot grew" in done.out
    assert not list(Path().glob("*.replay"))


@pytest.mark.parametrize(
    ("action", "words"),
    [("os._exit(3)", "ended its process, with status 3"), ("clock.sleep(600)", "hung")],
)
def test_a_game_that_dies_or_hangs_is_reported_with_its_seed(project, action, words):
    source = f"""
        def stall(time: Time):
            if time.tick == 19 and {words == "hung"}:
                sys.modules["engine.check.run"].HANG_SECONDS = 0.2
            if time.tick == 30:
                {action}
    """
    project.game(source, UPDATE="stall")
    done = check(project, "--seed", 5)
    assert done.status == 1 and f"with seed 5, the game {words}" in done.err
