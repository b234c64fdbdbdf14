"""The Arcade side of `tiles.py`, which runs it in an environment of its own.

It loads the map that it is given, draws it once, and prints the seconds and bytes that took.
"""

import json
import resource
import sys
from time import process_time

import arcade


def main() -> None:
    window = arcade.Window(1280, 720, antialiasing=False, vsync=False)
    window.clear()
    window.ctx.finish()
    before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, process_time()
    scene = arcade.Scene.from_tilemap(arcade.load_tilemap(sys.argv[1]))
    scene.draw()
    window.ctx.finish()
    grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    print(json.dumps([process_time() - start, grown * 1024]))


if __name__ == "__main__":
    main()
