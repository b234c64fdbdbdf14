"""Host and Join from a game's own menu, in a window that SDL's dummy driver provides."""

import pygame
import pytest

from engine import Input, Stage, World
from engine.tools import Loop, Tool
from plugins import netplay
from tests.plugins.netplay.arena import Arena, new_app


def menu(keys: Input, world: World):
    if keys.pressed("h"):
        world.send(netplay.Host())
    if keys.pressed("j"):
        world.send(netplay.Join())


def with_menu(app):
    app.use(netplay)
    app.add(Stage.INPUT, menu)


def key(code, kind=pygame.KEYDOWN):
    pygame.event.post(pygame.Event(kind, key=code, scancode=0, unicode="", mod=0))


def type_text(text):
    pygame.event.post(pygame.Event(pygame.TEXTINPUT, text=text))


@pytest.fixture
def play(match, monkeypatch):
    """Runs a script in a window. It yields each condition that it wants to wait for."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")

    def run(script):
        loop = Loop(new_app(with_menu), renderer="cpu")

        def frames():
            for condition in script(loop):
                for _ in range(600):
                    match.frame(scripted=False)
                    loop.frame(1 / 60)
                    if condition():
                        break
                else:
                    raise AssertionError("it never happened")

        monkeypatch.setattr(loop, "_keep_time", frames)
        with loop.app:
            loop.run()

    return run


def lobby_text(loop):
    return "\n".join(row.text for row in loop.driver._rows()) if loop.driver else ""


def test_a_game_hosts_from_its_menu_and_plays_on_from_there(play, match):
    def script(loop):
        arena = loop.app.world.resource(Arena)
        key(pygame.K_RIGHT)
        yield lambda: arena.x[0] >= 3
        key(pygame.K_h)
        yield lambda: "ws://" in lobby_text(loop)
        place = arena.x[0]
        match.peers.append(guest := netplay.Peer.join(new_app(with_menu), "ws://127.0.0.1:1/room"))
        yield lambda: "Enter: start" in lobby_text(loop)
        key(pygame.K_RETURN)
        guest.input.press("left")
        yield lambda: guest.confirmed > 130
        theirs = guest.session.app.world.resource(Arena)
        assert (theirs.x[0], arena.x[0], arena.x[1] < -50) == (place, place, True)
        assert (loop.frozen, guest.repairs) == (False, [])
        assert [line.split()[0] for line in loop.driver.status()] == ["Ping", "Rollback"]

    play(script)


def test_a_game_asks_for_the_address_and_joins(play, match):
    host = match.host(new_app(with_menu))

    def script(loop):
        key(pygame.K_j)
        yield lambda: "Join a game" in lobby_text(loop)
        type_text(host.url)
        key(pygame.K_RETURN)
        yield lambda: host.confirmed > 5
        key(pygame.K_RIGHT)
        yield lambda: host.session.app.world.resource(Arena).x[1] > 5
        assert loop.app.players.local == 1

    play(script)


def test_a_refusal_is_shown_and_escape_goes_back_to_the_game(play, match):
    match.host()  # it has no menu, so it is another game

    def script(loop):
        key(pygame.K_j)
        yield lambda: loop.driver
        key(pygame.K_RETURN)
        yield lambda: "different game" in lobby_text(loop)
        key(pygame.K_ESCAPE)
        key(pygame.K_RIGHT)
        yield lambda: loop.app.world.resource(Arena).x[0] > 5
        assert (loop.driver, loop.app.players.online, loop.app.input.held("j")) == (
            None,
            False,
            False,
        )
        assert not any(isinstance(tool, Tool) for tool in loop.tools)

    play(script)


def test_with_no_window_the_events_do_nothing():
    with new_app(with_menu) as app:
        app.input.press("h")
        app.step(3)
        assert not app.players.online
