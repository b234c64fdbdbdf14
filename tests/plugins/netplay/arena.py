"""A small game in which every input counts for good, and a match of it on a simulated network."""

import random
from dataclasses import dataclass, field

from engine import App, Players, Rng, Stage, World
from engine.tools import for_player
from plugins.netplay import Peer

KEYS = ("left", "right", "space", "mouse_left")


@dataclass
class Options:
    speed: int = 1


@dataclass
class Arena:
    x: list[float] = field(default_factory=lambda: [0.0] * 4)
    hash: int = 0
    comings: list[tuple[str, int]] = field(default_factory=list)


@dataclass
class Shot:
    luck: float


def play(arena: Arena, players: Players, options: Options, rng: Rng, world: World) -> None:
    arena.comings += [("joined", n) for n in players.joined] + [("left", n) for n in players.left]
    for n, keys in enumerate(players):
        arena.x[n] += options.speed * keys.axis("left", "right")
        seen = arena.x[n] + keys.mouse[0] + 9 * keys.analog("pad_left_x") + len(keys.text)
        arena.hash = (arena.hash * 31 + round(seen)) % 2**31
        if keys.pressed("space"):
            shot = world.spawn(Shot(rng.random()))
            if world.alive(shot - 5):
                world.despawn(shot - 5)


def plugin(app: App) -> None:
    app.insert(Arena())
    app.add(Stage.UPDATE, play)


def new_app(*more, seed=0):
    app = App(seed)
    app.use(plugin, *more)
    return app


def random_changes(player, tick):
    """The same for a player and a tick, whenever it is asked."""
    dice = random.Random(tick * 4 + player)
    if dice.random() > 0.2:
        return []
    key = dice.choice(KEYS)
    others = [
        ("mouse", dice.randrange(99), 5),
        ("tilt", "pad_left_x", dice.random()),
        ("text", "é"),
    ]
    return [dice.choice([("press", key), ("release", key)] * 3 + others)]


def feed_script(peer):
    """Give a peer its scripted input for the tick that its next `advance` will schedule."""
    session = peer.session
    tick = session.timeline.tick + peer.delay
    if session.started and peer.player is not None and tick > getattr(peer, "fed", -1):
        peer.fed = tick
        for change in random_changes(peer.player, tick):
            peer.input.feed.enter(change)


def offline_state(app, players, ticks, first=None):
    """After the scripted input with no network. `first` is each player's first tick with input."""
    feed = app.input.feed
    for player in range(players):
        feed.apply(for_player(player, ("join",)))
    for tick in range(ticks):
        for player in range(players):
            for change in random_changes(player, tick) if tick >= first[player] else ():
                feed.apply(for_player(player, change))
        app.step()
    return app.state()


class Match:
    """Peers that advance in turn, sixty times a simulated second."""

    def __init__(self, relay):
        self.relay, self.peers, self.first = relay, [], {}

    def host(self, app=None, players=2, **settings):
        self.peers.append(Peer.host(app or new_app(), players, **settings))
        return self.peers[-1]

    def join(self, app=None, **settings):
        self.peers.append(Peer.join(app or new_app(seed=9), self.peers[0].url, **settings))
        return self.peers[-1]

    def leave(self, peer):
        peer.close()
        self.peers.remove(peer)

    def frame(self, scripted=True):
        self.relay.pass_time(1 / 60)
        for peer in self.peers:
            if scripted:
                feed_script(peer)
                if hasattr(peer, "fed"):
                    self.first.setdefault(peer.player, peer.fed)
            peer.advance()

    def run(self, frames, scripted=True):
        for _ in range(frames):
            self.frame(scripted)

    def until(self, condition, frames=3000, scripted=True):
        for count in range(frames):
            if condition():
                return count
            self.frame(scripted)
        raise AssertionError(f"it did not happen in {frames} frames")

    def finish(self, tick=None, scripted=True):
        """Stop every peer at one tick, and return the state that they must then share."""
        tick = tick or max(peer.session.timeline.tick for peer in self.peers) + 40
        for peer in self.peers:
            peer.session.limit = tick
        self.until(
            lambda: all(peer.confirmed == tick for peer in self.peers), 2 * tick + 600, scripted
        )
        first, *others = (peer.session.app.state() for peer in self.peers)
        assert all(other == first for other in others)
        return first
