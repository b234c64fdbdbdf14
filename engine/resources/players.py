"""Telling up to four players apart."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Self

from engine.ecs.resources import AutoResource
from engine.errors import EngineError
from engine.resources.feed import MAX_PLAYERS, Controls, InputFeed
from engine.resources.input import Input, LocalInput
from engine.resources.keys import keys_meant_by

if TYPE_CHECKING:
    from engine.ecs.world import World


class Players(AutoResource):
    """Each player's own input: `players[1].held("left")`. Players 0 to 3 always exist.

    The keyboard, the mouse and the first gamepad are player 0, and further pads are 1, 2 and 3.
    Online, each machine is one player.
    """

    __state__ = None

    def __init__(self, everyone: Input) -> None:
        self._everyone = everyone

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world.resource(Input))

    def __getitem__(self, player: int) -> Input:
        views = self._everyone.local.players_read
        if player not in views:
            views[player] = _PlayerInput(self._everyone, _checked(player))
        return views[player]

    def __iter__(self) -> Iterator[Input]:
        return (self[player] for player in range(MAX_PLAYERS))

    def __len__(self) -> int:
        return MAX_PLAYERS

    @property
    def present(self) -> tuple[int, ...]:
        """The players who are here: by a gamepad, a first press or a connection. It is sorted."""
        return self._everyone.feed.present

    @property
    def joined(self) -> tuple[int, ...]:
        """The players who have come in this tick. Player 0 is there from the start."""
        feed = self._everyone.feed
        return tuple(player for player in feed.present if player not in feed.present_before)

    @property
    def left(self) -> tuple[int, ...]:
        """The players who have gone in this tick."""
        feed = self._everyone.feed
        return tuple(player for player in feed.present_before if player not in feed.present)

    @property
    def online(self) -> bool:
        """Whether this is an online game. It is the same for every player, and in a replay."""
        return self._everyone.feed.online

    @property
    def local(self) -> int:
        """The player at this machine: 0 unless online. Read it in `DRAW` systems only."""
        return self._everyone.local.player

    def assign(self, player: int, *keys: str, pad: int | None = None) -> None:
        """Give a player keys or mouse buttons, or a pad. Pads count from 0 as they are plugged in.

        It has no effect online, where all the devices of a machine belong to its player.
        """
        feed, player = self._everyone.feed, _checked(player)
        names = [name for key in keys for name in keys_meant_by(key)]
        if buttons := [name for name in names if name.startswith("pad_")]:
            raise EngineError(f"cannot assign {buttons[0]!r} alone; assign a whole pad, as pad=1")
        if pad is not None and (not isinstance(pad, int) or pad < 0):
            raise EngineError(f"there is no pad {pad!r}; pads count from 0")
        feed.key_owners.update(dict.fromkeys(names, player))
        if pad is not None:
            feed.pad_owners[pad] = player


@contextmanager
def assignments_kept(everyone: Input) -> Iterator[None]:
    """For putting back what is being pressed. Who has which keys and pads is the game's choice."""
    owners = dict(everyone.feed.key_owners), dict(everyone.feed.pad_owners)
    yield
    everyone.feed.key_owners, everyone.feed.pad_owners = owners


class _PlayerInput(Input):
    """One player's part of the world's `Input`."""

    def __init__(self, everyone: Input, player: int) -> None:
        self._everyone, self._number = everyone, player

    @property
    def feed(self) -> InputFeed:  # type: ignore[override]
        return self._everyone.feed

    @property
    def local(self) -> LocalInput:  # type: ignore[override]
        return self._everyone.local

    @property
    def _player(self) -> int:
        return self._number

    @property
    def _controls(self) -> Controls:
        return self._everyone.feed.controls_of(self._number)


def _checked(player: int) -> int:
    if player not in range(MAX_PLAYERS):
        raise EngineError(f"there is no player {player!r}; players are 0 to {MAX_PLAYERS - 1}")
    return int(player)
