"""The Arcade side of `characters.py`, which runs it in an environment of its own.

It reads the level as a line of JSON. For each further line it runs that many ticks, and prints
the processor time of each.
"""

import json
import sys
from time import process_time

import arcade


def main() -> None:
    level = json.loads(sys.stdin.readline())
    tile, rate = level["tile"], level["rate"]
    walls = arcade.SpriteList(use_spatial_hash=True, lazy=True)
    for column, line in level["tiles"]:
        walls.append(
            arcade.SpriteSolidColor(tile, tile, (column + 0.5) * tile, -(line + 0.5) * tile)
        )
    engines = []
    for x, y in level["places"]:
        sprite = arcade.SpriteSolidColor(*level["size"], x, -y)
        gravity = level["gravity"] / rate**2
        engines.append(
            arcade.PhysicsEnginePlatformer(sprite, gravity_constant=gravity, walls=walls)
        )
    print(f"Arcade {arcade.__version__}", flush=True)

    tick = 0
    for line in sys.stdin:
        times = []
        for _ in range(int(line)):
            start = process_time()
            for number, engine in enumerate(engines):
                phase = tick + 7 * number
                way = 1 if phase // level["turn"] % 2 else -1
                engine.player_sprite.change_x = way * level["speed"] / rate
                if phase % level["jump"] == 0 and engine.can_jump():
                    engine.player_sprite.change_y = level["jump_speed"] / rate
                engine.update()
            times.append(process_time() - start)
            tick += 1
        print(json.dumps(times), flush=True)


if __name__ == "__main__":
    main()
