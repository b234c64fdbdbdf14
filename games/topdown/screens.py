"""What the players read: the HUD, the choice of an upgrade and the result."""

from engine import Entity, Events, Query, Rng, Window, World
from plugins.render import Pen
from plugins.timers import During
from plugins.ui import Button, Clicked, Label, Menu, Title

from .model import Battle, Health, Hero, Pause, Phase, Powers

UPGRADES = {  # the field of `Powers` that each raises, and by how much
    "Hotter fire: more damage": ("damage", 0.6),
    "Forked staff: one more bolt": ("bolts", 1),
    "Quick hands: cast faster": ("casts_per_second", 1.5),
    "Light boots: run faster": ("speed", 18),
    "Stout heart: more health": ("health", 2),
}


def draw_hud(
    bodies: Query[Entity, Health], battle: Battle, window: Window, pen: Pen, world: World
) -> None:
    """The wave, the score, and a health bar over each hero and each wounded monster."""
    pen.text(f"Wave {battle.wave}", 20, 12, color="gold", hud=True)
    pen.text(f"{battle.score:,}", window.width / 2, 12, anchor=(0.5, 0), hud=True)
    for entity, health in bodies:
        if (is_hero := world.has(entity, Hero)) or health.points < health.full:
            color = "springgreen" if is_hero else "tomato"
            pen.bar(-10, -21, 20, 2.5, health.points / health.full, color, on=entity, layer=2)


def offer_upgrades(battle: Battle, rng: Rng, world: World) -> None:
    menu = Menu(
        Title(f"Wave {battle.wave} cleared", size=34),
        Label("Choose a gift for the team."),
        *map(Button, rng.sample(list(UPGRADES), 3)),
        width=420,
    )
    world.spawn(menu, During(Pause.UPGRADE))


def take_upgrade(
    clicks: Events[Clicked], heroes: Query[Hero, Health], powers: Powers, world: World
) -> None:
    """Raise the chosen power, heal the heroes a little, and go on to the next wave."""
    for click in clicks:
        power, gain = UPGRADES[click.name]
        setattr(powers, power, getattr(powers, power) + gain)
        for _, health in heroes:
            health.points, health.full = min(health.points + 2, powers.health), powers.health
        world.insert(Pause.OFF)


def show_result(battle: Battle, world: World) -> None:
    menu = Menu(
        Title("The light is out", size=34),
        Label(f"You reached wave {battle.wave} and scored {battle.score:,}."),
        Button("Try again", Phase.PLAYING),
        Button("Title", Phase.TITLE, keys="escape"),
        width=420,
    )
    world.spawn(menu, During(Phase.OVER))
