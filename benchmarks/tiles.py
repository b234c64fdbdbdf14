"""Loading a large Tiled map beside Arcade, and scrolling over it beside a small one.

The maps have three layers of 32 pixel tiles: one full, one a fifth full and one a tenth. Each load
is in a new process, and is measured in processor time and in growth of its peak memory.
"""

import base64
import json
import os
import resource
import shutil
import subprocess
import sys
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import count
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np
from PIL import Image

from benchmarks.harness import Row, Times, at_most, in_turn
from engine import App, Window
from plugins import tiles
from plugins.collision import raycast
from plugins.render import Camera
from plugins.tiles import TileMap, Tiles
from scripts.xvfb import virtual_screen

LOAD = "Load a 500x500 map with three layers, to its first frame"


def write_map(folder: Path, side: int) -> Path:
    """A smaller map is the top left corner of a larger one."""
    random = np.random.default_rng(0)
    Image.fromarray(random.integers(0, 256, (256, 256, 3), np.uint8)).save(folder / "sheet.png")
    layers = ""
    for id, (name, share) in enumerate((("Floor", 1), ("Walls", 0.2), ("Decor", 0.1)), 1):
        cells = random.integers(1, 65, (500, 500)) * (random.random((500, 500)) < share)
        data = base64.b64encode(zlib.compress(cells[:side, :side].astype("<u4").tobytes()))
        layers += (
            f'<layer id="{id}" name="{name}" width="{side}" height="{side}">'
            f'<data encoding="base64" compression="zlib">{data.decode()}</data></layer>'
        )
    path = folder / f"{side}.tmx"
    path.write_text(
        f'<map version="1.10" tiledversion="1.10.2" orientation="orthogonal" width="{side}" '
        f'height="{side}" renderorder="right-down" tilewidth="32" tileheight="32" infinite="0" '
        'nextlayerid="4" nextobjectid="1"><tileset firstgid="1" name="sheet" tilewidth="32" '
        'tileheight="32" tilecount="64" columns="8"><image source="sheet.png" width="256" '
        f'height="256"/></tileset>{layers}</map>',
        "utf-8",
    )
    return path


def new_app() -> App:
    app = App()
    app.use(tiles)
    app.insert(Window(1280, 720))
    return app


def load_ours(path: Path, solid: tuple[str, ...]) -> tuple[float, int]:
    with new_app() as app:
        app.screenshot()
        before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, process_time()
        app.world.spawn(TileMap(path, solid=solid))
        app.step()
        if solid:
            raycast(app.world, (0, 0), (99, 99))  # which needs the walls and their index
        app.screenshot()
        grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
        return process_time() - start, grown * 1024


def load_arcade(path: Path) -> tuple[float, int]:
    command = ["uv", "run", "--quiet", "--no-project", "--isolated", "--python", sys.executable]
    command += [
        "--with",
        "arcade>=3,<4",
        str(Path(__file__).with_name("arcade_tiles.py")),
        str(path),
    ]
    with virtual_screen() as display:
        done = subprocess.run(command, env=os.environ | display, capture_output=True, check=True)
    seconds, grown = json.loads(done.stdout)
    return seconds, grown


def loading(path: Path) -> Iterator[Row]:
    if not (shutil.which("uv") and shutil.which("Xvfb")):
        yield Row(LOAD, "skipped", "20x", detail="needs uv and Xvfb")
        return
    their_seconds, their_bytes = load_arcade(path)
    for work, solid in (
        (LOAD, ()),
        ("The same with walls round 50,000 scattered tiles", ("Walls",)),
    ):
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            seconds, grown = process.submit(load_ours, path, solid).result()
        ratio, share = their_seconds / seconds, grown / their_bytes
        detail = f"{seconds * 1e3:.0f} ms against {their_seconds * 1e3:,.0f} ms for Arcade"
        target, met = ("", None) if solid else ("20x", ratio >= 20)
        yield Row(work, f"{ratio:.0f}x as fast", target, met, detail)
        detail = f"{grown / 1e6:.0f} MB against {their_bytes / 1e6:,.0f} MB"
        target, met = ("", None) if solid else ("at most 0.1", share <= 0.1)
        yield Row("Its memory", f"{share:.3f} of Arcade's", target, met, detail)


def scrolling(path: Path, reach: int) -> Callable[[], None]:
    """Frames of a camera that goes diagonally at 240 pixels a second, turning after `reach`."""
    app, camera, frames = new_app(), Camera(), count()
    app.insert(camera)
    app.world.spawn(TileMap(path))

    def second() -> None:
        for _ in range(60):
            offset = reach - abs(4 * next(frames) % (2 * reach) - reach)
            camera.look_at(640 + offset, 360 + offset)
            app.step()
            app.screenshot()

    return second


def digging(path: Path) -> Callable[[], None]:
    app, edits = new_app(), count()
    app.world.spawn(TileMap(path, solid="Walls"))

    def dig() -> None:
        app.world.resource(Tiles).set(16, 16, "Walls", next(edits) % 2)
        raycast(app.world, (0, 0), (99, 99))  # which needs the walls and their index

    return dig


def measure() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        large, small = (write_map(Path(folder), side) for side in (500, 50))
        yield from loading(large)
        sides = scrolling(large, 320), scrolling(large, 14_000), scrolling(small, 320)
        same, onwards, baseline = (
            Times([seconds / 60 for seconds in times.samples])
            for times in in_turn(*sides, rounds=8, calls=1)
        )
        yield at_most("Scroll over it at 1280x720, against a 50x50 map", same, baseline, 1.2)
        yield at_most("The same, always into parts not yet seen", onwards, baseline, 1.2)
        times = in_turn(digging(large), digging(small), rounds=3, calls=2)
        yield at_most("Change a solid tile, against a 50x50 map", times[0], times[1])
