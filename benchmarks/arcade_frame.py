"""The Arcade side of `frame.py`, which runs it in an environment of its own.

It reads the scene as a line of JSON. For each further line it draws one frame, and answers with the
processor time that this took.
"""

import json
import sys
from math import atan2, cos, degrees, hypot, radians, sin
from time import process_time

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
    if not scene["rasterize"]:  # everything up to the draw call, which is then left out
        arcade.gl.Geometry.render = lambda *args, **kwargs: None
    print(f"Arcade {arcade.__version__} on {window.ctx.info.RENDERER}", flush=True)

    for line in sys.stdin:
        start = process_time()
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
        if scene["rasterize"]:
            window.clear()
        sprites.draw()
        if scene["rasterize"]:
            window.flip()
        window.ctx.finish()  # or its drawing would go on during our turn
        print(process_time() - start, flush=True)


if __name__ == "__main__":
    main()
