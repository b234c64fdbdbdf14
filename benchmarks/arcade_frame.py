"""The Arcade side of `frame.py`, which runs it in an environment of its own.

It reads the scene as a line of JSON, and then draws one frame for each further line.
"""

import json
import sys
from math import atan2, cos, degrees, hypot, radians, sin

import arcade

DT = 1 / 60


def main() -> None:
    scene = json.loads(sys.stdin.readline())
    # Multisampling is Arcade's default, but costs dearly in software and we do without it too.
    window = arcade.Window(*scene["size"], antialiasing=False, vsync=False)
    texture = arcade.load_texture(scene["image"])
    sprites = arcade.SpriteList(capacity=len(scene["missiles"]))
    for x, y, angle in scene["missiles"]:
        sprites.append(arcade.Sprite(texture, center_x=x, center_y=y, angle=-angle))
    reach, limit = scene["speed"] * DT, scene["turn_rate"] * DT
    print(f"Arcade {arcade.__version__} on {window.ctx.info.RENDERER}", flush=True)

    for line in sys.stdin:
        goal_x, goal_y = json.loads(line)
        window.dispatch_events()
        for sprite in sprites:
            x, y = sprite.position
            dx, dy = goal_x - x, goal_y - y
            angle = -sprite.angle  # Arcade's y is up, while its angles are clockwise
            turn = (degrees(atan2(dy, dx)) - angle + 180) % 360 - 180
            angle += max(-limit, min(limit, turn))
            step, heading = min(reach, hypot(dx, dy)), radians(angle)
            sprite.position = x + cos(heading) * step, y + sin(heading) * step
            sprite.angle = -angle
        window.clear()
        sprites.draw()
        window.flip()
        window.ctx.finish()  # or its drawing would go on during our turn
        print(flush=True)


if __name__ == "__main__":
    main()
