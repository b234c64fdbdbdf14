"""Two players race for a coin: WASD against the arrows, with two gamepads, or online.

engine run examples/two_players.py
engine play examples/two_players.py --host     (and --join URL on another machine)
"""

from dataclasses import dataclass
from math import dist

from engine import App, Players, Query, Rng, Stage, Window, World
from plugins import input, render
from plugins.input import KeyMovement
from plugins.movement import Transform, Velocity
from plugins.render import Circle, Text

COLORS = ("tomato", "skyblue")


@dataclass
class Racer:
    coins: int = 0


@dataclass
class Coin:
    """Tags the coin."""


def setup(world: World, players: Players) -> None:
    players.assign(1, "left", "right", "up", "down")
    for player, color in enumerate(COLORS):
        x = 200 + 400 * player
        body = Transform(x, 300), Velocity(), Circle(18, color)
        world.spawn(Racer(), KeyMovement(260, player=player), *body, Text("0", color="black"))
    world.spawn(Coin(), Transform(400, 300), Circle(10, "gold"))


def collect(
    racers: Query[Racer, KeyMovement, Transform, Text],
    coins: Query[Coin, Transform],
    players: Players,
    rng: Rng,
) -> None:
    _, coin = coins.single()
    for racer, keys, at, label in racers:
        at.x, at.y = at.x % 800, at.y % 600
        if dist((at.x, at.y), (coin.x, coin.y)) < 28:
            racer.coins += 1
            label.text = str(racer.coins)
            coin.x, coin.y = rng.uniform(40, 760), rng.uniform(40, 560)
            players[keys.player or 0].rumble(0.5)


def plugin(app: App) -> None:
    app.use(input, render)
    app.insert(Window(title="Two players", background=(24, 28, 40)))
    app.add(Stage.START, setup)
    app.add(Stage.REACT, collect)
