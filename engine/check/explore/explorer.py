"""The search: go back to a promising situation, and go on from there.

It follows "First return, then explore" (Ecoffet and others, 2021), with the progress of a
coverage-guided fuzzer as part of each cell. Three strategies share the ticks of a scene: trying
every move from new places, the same from known places reached with new progress, and random runs.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import repeat
from random import Random

from engine.check.explore.archive import REGION, Attempt, Cell, Frontier, Place, Scene
from engine.check.explore.avatar import Controls, Keys, find_avatar, keys_for, watched
from engine.check.explore.cursor import Cursor, Keep
from engine.check.explore.goal import Goal
from engine.check.explore.session import Session
from engine.check.fuzzer import InputFuzzer

# All in ticks.
_PATIENCE = 12
"""A move is held for this long without reaching a new situation, and to the end of a jump."""
_STUCK = 3
"""The same, if the avatar does not move at all."""
_LONGEST_WAIT = 90
"""The same, while it flies, is carried or is gone."""
_LONGEST_HOLD = 240
_RANDOM_TICKS = 120
_FRUITFUL = 300
"""While a scene has had a discovery within this long, most of its ticks go to new places."""
_BARREN = 4000
"""After this long without one, a scene gets half as many turns."""
_MOUSE_AFTER = 20_000
"""Towards a goal the mouse comes last: it can cheat, as by erasing a maze's wall."""

_AT_ONCE = -3
"""A penalty that is less than any other."""
_FAR = 64
"""Cells. Attempts further out than this cost more, or an endless world would have them all."""


class Explorer:
    """Call `advance` until the budget is spent. A fault of the game is raised from it."""

    def __init__(self, session: Session, seed: int, goal: Goal | None) -> None:
        self.cursor = Cursor(session, goal)
        self._session, self._has_goal = session, goal is not None
        self._random, self._fuzzer = Random(f"explorer {seed}"), InputFuzzer(seed)

    def advance(self) -> None:
        """Do one piece of work in some scene, for the strategy that is furthest behind."""
        cursor, scene = self.cursor, self._choose_scene()
        before, discoveries = self._session.ticks_run, cursor.discoveries
        self._plan(scene)
        frontiers = {"places": scene.new_places, "progress": scene.new_progress}
        shares = self._shares(scene)
        ready = [name for name in shares if name == "random" or frontiers[name]]
        name = min(ready, key=scene.spent.__getitem__)
        start = self._session.ticks_run
        if name == "random":
            self._run_at_random(scene)
        else:
            self._attempt(
                frontiers[name], Keep.NEW_PLACES if name == "places" else Keep.NEW_PROGRESS
            )
        for idle in shares.keys() - ready:  # it saves up no ticks while it has nothing to do
            scene.spent[idle] = max(scene.spent[idle], scene.spent[name])
        scene.spent[name] += (self._session.ticks_run - start) * 60 // shares[name]
        cursor.examine_novelties()
        scene.barren += self._session.ticks_run - before
        scene.stalled += self._session.ticks_run - start if name == "places" else 0
        if cursor.discoveries > discoveries:
            scene.barren = 0
            scene.stalled = 0 if name == "places" else min(scene.stalled, _FRUITFUL // 2)

    def _shares(self, scene: Scene) -> dict[str, int]:
        if scene.new_places and scene.stalled < _FRUITFUL:
            return {"places": 20, "progress": 1, "random": 3 if self._has_goal else 20}
        if self.cursor.controls(scene).gravity:  # jumps need timing, which takes many tries
            return {"places": 2, "progress": 1, "random": 6}
        return {"places": 2, "progress": 3, "random": 2 if self._has_goal else 15}

    def _choose_scene(self) -> Scene:
        """Mostly the latest level that play has led to. A new scene always gets a turn."""
        scenes = [scene for scene in self.cursor.scenes.values() if scene.cells]
        if new := [scene for scene in scenes if not scene.planned]:
            return new[-1]
        played = [each for each in scenes if self.cursor.controls(each).movers and not each.detour]

        def weight(scene: Scene) -> float:
            if not played or (scene in played and scene.level == played[-1].level):
                return (60 if self._has_goal else 20) / (1 + scene.barren / _BARREN)
            return 1 / (1 + scene.barren / _BARREN)

        return self._random.choices(scenes, list(map(weight, scenes)))[0]

    # Learning the controls, and filling the frontiers

    def _plan(self, scene: Scene) -> None:
        cursor, controls = self.cursor, self.cursor.controls(scene)
        controls.turns += 1
        if controls.turns.bit_count() == 1 and controls.turns.bit_length() % 2:  # 1, 4, 16...
            grounded = (cell for cell in reversed(scene.cells) if not cell.place.airborne)
            timed = None if controls.movers else scene.deepest  # play may begin after a countdown
            self._learn(timed or next(grounded, scene.cells[-1]), controls)
        moves = [(), *controls.moves(), *((key,) for key in controls.commands)]
        added = [move for move in moves if move not in scene.moves]
        scene.moves += added
        for index in range(0 if added else scene.planned, len(scene.cells)):
            cell = scene.cells[index]
            if cell.at is None and controls.movers:  # it may be older than what is known of them
                cursor.go_to(cell)
                cell.at = cursor.at
            scene.origin = scene.origin or cell.at
            if index >= scene.planned:
                for key in cell.asked:
                    scene.new_places.push(Attempt(cell, (key,), (cell, key), _AT_ONCE))
            for attempt in self._attempts(cell, added if index < scene.planned else moves):
                scene.new_places.push(attempt)
        scene.planned = len(scene.cells)
        for cell in scene.revisits:
            for attempt in self._attempts(cell, moves):
                with_progress = attempt._replace(
                    target=(attempt.target, cell.progress), next_to=(attempt.next_to, cell.progress)
                )
                scene.new_progress.push(with_progress, rank=-cell.progress.bit_count())
        scene.revisits.clear()

    def _learn(self, cell: Cell, controls: Controls) -> None:
        cursor = self.cursor
        cursor.go_to(cell)
        cursor.follow(repeat(None, 2), Keep.NEW_PLACES)  # so that the game reads its keys
        keys = keys_for(self._session.app.input.local.names_read)
        cursor.go_to(cell)
        world = self._session.app.world
        avatar = find_avatar(world, controls.avatar)
        owners = watched(world) if avatar is None else [avatar]
        controls.learn(world, keys, owners, partial(cursor.probe, cell, owners))

    def _attempts(self, cell: Cell, moves: list[Keys]) -> Iterator[Attempt]:
        """Of those that rank the same, the last is tried first."""
        scene, at = cell.place.scene, cell.at
        controls = self.cursor.controls(scene)
        penalty = 4 if cell.place.airborne else -2 if cell.brink else 0
        if at is not None and controls.step:
            penalty += int(scene.distance(at) / controls.step / _FAR).bit_length()
        aimed, waiting = [], 1 if controls.gravity else 6
        for keys in moves:
            if at is not None and keys and keys[0] in controls.movers:
                ahead = controls.ahead(at, keys, REGION)
                order = scene.distance(ahead) + self._random.random() * controls.step
                next_to = controls.square(controls.ahead(at, keys, 1))
                leaps = any(map(controls.jumps, keys))
                inward = scene.distance(ahead) < scene.distance(at) + controls.step
                region = Place(scene, controls.square(ahead)).region
                extra = 3 * inward if leaps else 5 * (len(keys) > 1)
                attempt = Attempt(cell, keys, region, penalty + extra, None if leaps else next_to)
                aimed.append((order, attempt))
            elif cell.place.airborne:
                continue
            elif not keys:
                yield Attempt(cell, (), cell, penalty + (0 if at is None else waiting))
                if at is not None and controls.idle:  # they may open a door just here
                    yield Attempt(cell, tuple(controls.idle), cell, penalty + 6)
            elif at is not None or not controls.movers:
                yield Attempt(cell, keys, keys, penalty + 6 * (self._has_goal and at is not None))
        yield from (attempt for _, attempt in sorted(aimed, key=lambda each: each[0]))

    # Strategies

    def _attempt(self, frontier: Frontier, keep: Keep) -> None:
        cursor, (cell, keys, target, *_) = self.cursor, frontier.pop()
        if keep is Keep.NEW_PROGRESS and not cursor.archive.is_current(cell):
            return
        frontier.visits[target] += 1
        cursor.go_to(cell)
        cursor.commanding = not {*keys} <= cursor.controls(cell.place.scene).movers.keys()
        cursor.follow(self._hold(keys), keep)

    def _run_at_random(self, scene: Scene) -> None:
        cursor, random = self.cursor, self._random
        controls = cursor.controls(scene)
        mouse = not self._has_goal or scene.barren > _MOUSE_AFTER
        cursor.commanding = not controls.movers or (mouse and random.random() < 0.7)
        if not cursor.commanding and random.random() < (0.85 if controls.gravity else 0.4):
            self._retry(scene.outermost(controls.step, random), controls)
            return
        deep = random.random() < (0.7 if cursor.commanding else 0.1)
        best = scene.richest if random.random() < 0.4 else None
        cell = (scene.deepest if deep else best) or scene.seldom_visited(random)
        cell.picks += 1
        cursor.go_to(cell)
        if cursor.commanding:
            cursor.follow(self._fuzz(), Keep.NEW_PLACES)
        else:
            cursor.follow(self._perform(self._random_steps(controls), controls), Keep.NEW_PLACES)
        if deep and cursor.playing and cursor.place.scene is scene:
            scene.deepest = cursor.bookmark()
        elif deep and random.random() < 0.5:  # a dead end, so back up
            parent = cell.parent
            scene.deepest = parent if parent and parent.place.scene is scene else None

    def _retry(self, cell: Cell, controls: Controls) -> None:
        """Try to get further out from the edge of what is known, often after waiting there."""
        cursor, random, scene = self.cursor, self._random, cell.place.scene
        cell.picks += 1
        if not cell.place.airborne and random.random() < 0.7:
            cursor.go_to(cell.later or cell)
            cursor.press(())
            cursor.follow(repeat(None, random.randint(10, 50)), Keep.NEW_PLACES)
            safe = cursor.playing and cursor.at is not None and not cursor.place.airborne
            cell.later = cursor.bookmark() if safe else None
        cursor.go_to(cell.later or cell)
        moves, at = list(controls.moves()), cell.at or (0, 0)
        moves.sort(key=lambda keys: -scene.distance(controls.ahead(at, keys, 1)))
        best = moves[0] if random.random() < 0.7 else random.choice(moves)
        run_up = tuple(key for key in best if not controls.jumps(key))
        steps = [
            (run_up, random.randrange(12 if cell.brink else 25)),
            (best, random.randint(8, 35)),
        ]
        if random.random() < 0.35:
            steps.append((random.choice([(), *moves]), random.randint(1, 15)))
        cursor.follow(self._perform(steps, controls), Keep.NEW_PLACES)

    # Policies: generators that make input, and yield before each tick

    def _hold(self, keys: Keys) -> Iterator[None]:
        """Until the avatar is stuck, among known cells or gone."""
        cursor, was_there = self.cursor, self.cursor.at is not None
        controls = cursor.controls(cursor.place.scene)
        self._press(keys, controls)
        for _ in range(_LONGEST_HOLD):
            yield
            if cursor.at is None:
                over = was_there or cursor.stale >= (_STUCK if keys else _LONGEST_WAIT)
            else:
                patience = _PATIENCE if keys and not cursor.place.airborne else _LONGEST_WAIT
                over = cursor.stale >= patience or cursor.still >= _STUCK + controls.lag
            if over:
                return

    def _perform(self, steps: list[tuple[Keys, int]], controls: Controls) -> Iterator[None]:
        """Hold each move for its ticks, and the last until the avatar lands. Ends if it is gone."""
        cursor, was_there = self.cursor, self.cursor.at is not None
        for keys, ticks in steps:
            self._press(keys, controls)
            for _ in range(ticks):
                yield
                if was_there and cursor.at is None:
                    return
        for _ in range(_LONGEST_WAIT):
            if not cursor.place.airborne:
                return
            yield

    def _random_steps(self, controls: Controls) -> list[tuple[Keys, int]]:
        """Mostly in one direction."""
        random, favourite = self._random, self._random.choice(list(controls.movers))
        moves, others = [(), *controls.moves()], [*controls.idle, *sorted(controls.synonyms)]
        steps = []
        for _ in range(6):
            keys = random.choice([m for m in moves if favourite in m or random.random() < 0.2])
            if others and random.random() < 0.1:
                keys += (random.choice(others),)
            steps.append((keys, random.choice((2, 5, 10, 20, 40))))
        return steps

    def _press(self, keys: Keys, controls: Controls) -> None:
        airborne = self.cursor.place.airborne  # letting go of the key would cut a jump short
        self.cursor.press(keys, anew=() if airborne else controls.needing_a_press(keys))

    def _fuzz(self) -> Iterator[None]:
        """Any input. It learns to avoid the keys that leave play, such as a pause key."""
        scene = self.cursor.place.scene
        in_play = bool(self.cursor.controls(scene).movers)
        self.cursor.press(())
        self._fuzzer.attach(self._session.app)
        for _ in range(_RANDOM_TICKS):
            self._fuzzer.act(self._session.ticks_run)
            yield
            if in_play and self.cursor.place.scene.states != scene.states:
                self._fuzzer.avoid_latest_keys()
                return
