"""What enters the world before the first tick: who is playing, and `Outside`'s first answers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import Any

from engine import App, Outside
from engine.tools import Change, for_player
from plugins.netplay.messages import Answer, Frame
from plugins.netplay.timeline import ask, result_of


class Opening:
    """An `Outside` tape that notes the host's answers while its game loads and starts."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._answers: list[Answer] = []
        self._asked = Counter[str]()
        app.world.resource(Outside).tape = self

    @classmethod
    def of(cls, app: App) -> Opening:
        """The one that was attached before the game was loaded, or else a new one."""
        tape = app.world.resource(Outside).tape
        return tape if isinstance(tape, Opening) else cls(app)

    def start(self, players: int) -> Frame:
        """Run `START` with this many players present, unless it has run already."""
        feed = self._app.input.feed
        feed.waiting.clear()
        # Devices now go to the peer, so a key that is down here would never come up.
        changes: list[Change] = [for_player(player, ("leave",)) for player in feed.present]
        changes += [("online",), *(for_player(player, ("join",)) for player in range(players))]
        for change in changes:
            feed.apply(change)
        self._app.step(0)
        return Frame(tuple(changes), tuple(self._answers))

    def fetch(self, name: str, source: Callable[[], Any]) -> Any:
        nth = self._asked[name]
        self._asked[name] += 1
        if (answer := ask(source, name, nth)) is None:
            return None
        self._answers.append(answer)
        return result_of(answer)

    def act(self, action: Callable[[], object]) -> None:
        action()


class Playback:
    """An `Outside` tape that gives the answers of a frame. Other fetches go to their source."""

    def __init__(self, answers: tuple[Answer, ...] = ()) -> None:
        self.load(answers)

    def load(self, answers: tuple[Answer, ...]) -> None:
        """Go on to another frame."""
        self._answers, self._asked = {each[:2]: each for each in answers}, Counter[str]()

    def fetch(self, name: str, source: Callable[[], Any]) -> Any:
        answer = self._answers.get((name, self._asked[name]))
        self._asked[name] += 1
        return source() if answer is None else result_of(answer)

    def act(self, action: Callable[[], object]) -> None:
        action()
