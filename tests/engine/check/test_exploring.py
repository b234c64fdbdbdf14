"""`engine check` gets deep into a game, where random input does not."""

import re
from pathlib import Path

import pygame
import pytest

from engine.check.campaign import Campaign, Plan
from engine.check.explore.goal import Goal
from engine.check.workers import LocalWorker, WorkerLostError, WorkerPool
from engine.replay.setup import Setup

DUNGEON = '''
    LEVEL = """
        ###############
        #@..#.....#..K#
        ###.#.###.#.###
        #...#.#.#.#...#
        #.###.#.#.###.#
        #.....#.#.....#
        #####.#.#######
        #.....D.W#.X..#
        ###############
    """.split()

    class Phase(Enum):
        PLAYING, WON, SECRET = range(3)

    @dataclass(frozen=True)
    class Unlocked:
        pass

    @dataclass
    class Hero:
        x: float = 15.0
        y: float = 15.0
        has_key: bool = False

    def move(heroes: Query[Hero], keys: Input, phase: State[Phase], world: World):
        hero = heroes.single()
        for dx, dy in ((keys.axis("left", "right"), 0), (0, keys.axis("up", "down"))):
            tile = LEVEL[int(hero.y + dy) // 10][int(hero.x + dx) // 10]
            if tile == "K":
                hero.has_key = True
            elif tile == "D" and hero.has_key:
                world.send(Unlocked())
            elif tile == "W":
                win(phase)
            elif tile == "X":
                phase.set(Phase.SECRET)
            if tile != "#" and (tile != "D" or hero.has_key):
                hero.x, hero.y = hero.x + dx, hero.y + dy

    def win(phase):
        phase.set(Phase.WON)

    def plugin(app):
        app.insert(Window(150, 90), Phase.PLAYING)
        app.world.spawn(Hero())
        app.add(UPDATE, move)
'''
LIMITS = ("--seeds", 1, "--ticks", 60_000)


def test_it_fetches_the_key_walks_back_to_the_door_and_leaves_a_replay(project):
    project.game(DUNGEON)
    flags = ("--reach", "Phase.WON", *LIMITS, "--record", "won.replay", "--map", "map.png")
    done = project.engine("check", "game.py", *flags)
    assert done.status == 0 and "reached Phase.WON" in done.out, done
    assert "matches" in project.engine("replay", "won.replay", "--headless").out
    picture = pygame.image.load("map.png")
    marks = pygame.mask.from_threshold(picture, "magenta", (1, 1, 1, 255))
    corridor = pygame.Mask((30, 10), fill=True)
    assert marks.overlap(corridor, (110, 10))  # to the key
    assert not marks.overlap(corridor, (105, 70))  # the vault, which has no door


@pytest.mark.slow
def test_a_run_limited_by_ticks_repeats_and_an_event_can_be_the_goal(project):
    project.game(DUNGEON)
    one, two = (project.engine("check", "game.py", "--reach", "Unlocked", *LIMITS) for _ in "12")
    assert one.status == 0 and one == two


@pytest.mark.slow
def test_a_fault_deep_in_the_game_gives_a_replay_from_tick_0(project):
    project.game(DUNGEON.replace("phase.set(Phase.WON)", "1 / 0"))
    done = project.engine("check", "game.py", "--reach", "Phase.SECRET", *LIMITS)
    assert done.status == 1 and "ZeroDivisionError" in done.out
    assert "ZeroDivisionError" in project.engine("replay", "game-fault.replay", "--headless").err


def test_a_goal_out_of_reach_fails_and_the_lines_that_never_ran_are_listed(project):
    project.game(DUNGEON)
    done = project.engine(
        "check", "game.py", "--reach", "Phase.SECRET", "--seconds", 1, "--jobs", 1
    )
    assert done.status == 1 and "did not reach Phase.SECRET" in done.out
    lines = Path("game.py").read_text().splitlines()
    spans = re.findall(r"(\d+)(?:-(\d+))?", re.search(r"game\.py: (.*)", done.out)[1])
    unrun = {lines[n - 1].strip() for a, b in spans for n in range(int(a), int(b or a) + 1)}
    assert "phase.set(Phase.SECRET)" in unrun and "hero = heroes.single()" not in unrun


@pytest.mark.parametrize("goal", ["Phase.WOM", "WON"])
def test_a_goal_that_the_game_lacks_is_refused(project, goal):
    project.game(DUNGEON)
    assert "did you mean 'Phase.WON'" in project.engine("check", "game.py", "--reach", goal).err


HIDDEN = """
    @dataclass(frozen=True)
    class Far:
        pass

    def plugin(app):
        steps = []

        def pedometer(keys: Input, world: World):
            steps.extend([0] * keys.held("right"))
            world.get(1, Dot).y = float(len(steps))
            if len(steps) > 40:
                world.send(Far())

        app.use(walker)
        app.add(UPDATE, pedometer)
"""


def test_hidden_state_is_a_warning_that_names_the_system(project):
    project.game(HIDDEN)
    done = project.engine("check", "game.py", "--seeds", 1, "--ticks", 200)
    assert done.status == 0 and "Warning: system 'pedometer' (UPDATE) keeps state" in done.out


def test_a_game_with_hidden_state_is_explored_from_its_start_and_a_lost_worker_is_replaced(project):
    project.game(HIDDEN)
    workers = []

    class Unlucky(LocalWorker):
        def call(self, *arguments, **keywords):
            workers.append(self)
            if len(workers) == 1:
                raise WorkerLostError
            return super().call(*arguments, **keywords)

    plan = Plan([Setup("game.py", {}, 0, 60, True)], 20_000, float("inf"), 1, Goal("Far"))
    report = Campaign(plan, WorkerPool(Unlucky), lambda ticks: None).run()
    assert report.workers_lost == 1 and report.to_goal[1].ticks > 40


PHASES = """
    class Phase(Enum):
        TITLE, PLAYING, WON = range(3)

    class Pause(Enum):
        OFF, ON = range(2)

    def menus(keys: Input, world: World):
        if world.resource(Phase) is Phase.TITLE and keys.pressed("return"):
            world.insert(Phase.PLAYING)
        if keys.pressed("escape"):
            world.insert(Pause(1 - world.resource(Pause).value))

    def plugin(app):
        app.insert(Window(64, 48), Phase.TITLE, Pause.OFF)
        app.pause(Pause.ON)
        app.add(Enter(Phase.PLAYING), start)
        app.add(Stage.INPUT, menus, always=True)
        app.add(UPDATE, move, when=Phase.PLAYING)
"""
FERRY = """
    @dataclass
    class Jumper:
        x: float = 20.0
        y: float = 0.0
        fall: float = 0.0

    def start(world: World):
        world.spawn(Jumper())

    def move(jumpers: Query[Entity, Jumper], keys: Input, time: Time, world: World):
        was, ferry = (650 + 110 * math.sin(tick / 60) for tick in (time.tick - 1, time.tick))
        for entity, me in jumpers:
            aboard = abs(me.x - was) < 20
            ground = aboard or not (200 < me.x < 260 or 500 < me.x < 800)
            if me.y == 0 and ground:
                me.x += (ferry - was) * aboard
                me.fall = -5.0 * keys.pressed("space")
            else:
                me.fall += 0.25
            me.x = max(me.x + 2 * keys.axis("left", "right"), 0)
            me.y = 0.0 if ground and me.y <= 0 < me.y + me.fall else me.y + me.fall
            if me.y > 40:
                world.despawn(entity)
            elif me.x > 1000:
                world.insert(Phase.WON)
"""
GRID = """
    ROWS = "....#.... .##.#.##. .#..#..#. .#.###.#. .#.....#W".split()

    @dataclass
    class Pawn:
        pos: tuple = (0, 4)

    def start(world: World):
        world.insert(Pawn())

    def move(pawn: Pawn, keys: Input, world: World):
        x = pawn.pos[0] + keys.pressed("l") - keys.pressed("h")
        y = pawn.pos[1] + keys.pressed("j") - keys.pressed("k")
        if 0 <= x < 9 and 0 <= y < 5 and ROWS[y][x] != "#":
            pawn.pos = x, y
            if ROWS[y][x] == "W":
                world.insert(Phase.WON)
"""
PUCK = """
    @dataclass
    class Puck:
        x: float = 20.0
        y: float = 20.0
        dx: float = 0.0
        dy: float = 0.0

    def start(world: World):
        world.spawn(Puck())

    def move(pucks: Query[Puck], keys: Input, world: World):
        me = pucks.single()
        me.dx = 0.97 * me.dx + 0.15 * keys.axis("a", "d")
        me.dy = 0.97 * me.dy + 0.15 * keys.axis("w", "s")
        x, y = me.x + me.dx, me.y + me.dy
        fence = (100 < x < 120 and y < 240) or (220 < x < 240 and y > 60)
        if fence or not (0 < x < 340 and 0 < y < 300):
            me.dx, me.dy = -me.dx / 2, -me.dy / 2
        else:
            me.x, me.y = x, y
        if me.x > 300 and me.y > 260:
            world.insert(Phase.WON)
"""


@pytest.mark.slow
@pytest.mark.parametrize("game", [FERRY, GRID, PUCK], ids=["ferry", "grid", "inertia"])
def test_it_wins_games_that_move_in_other_ways_from_the_title_and_despite_a_pause(project, game):
    project.game(game + PHASES)
    done = project.engine(
        "check", "game.py", "--reach", "Phase.WON", "--seeds", 1, "--ticks", 25_000
    )
    assert done.status == 0 and "reached Phase.WON" in done.out, done
