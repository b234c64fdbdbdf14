"""What `engine check` says of games with nothing wrong, and what it leaves alone."""

import json
import os
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.command import ENGINE


@pytest.mark.slow
def test_habits_that_only_look_like_faults_pass_and_idle_systems_are_listed(project):
    source = """
        class Phase(Enum):
            PLAYING, SECRET = range(2)

        @dataclass
        class Best:
            seconds: float = math.inf
            tags: set = field(default_factory=lambda: set("abcdefgh"))
            _frames: int = 0

        class Glitter(AutoResource, Transient):
            x = 0.0

        @dataclass
        class Flake:
            born: int

        def snow(world: World, time: Time, flakes: Query[Entity, Flake], rng: Rng):
            if time.tick % 40 == 0:
                world.spawn(Flake(time.tick), Dot(rng.random()))
            for entity, flake in flakes:
                if time.tick - flake.born > 1900:  # longer than a run, but not for ever
                    world.despawn(entity)

        def leave(world: World, keys: Input):
            print("noise")
            if keys.pressed("escape"):
                world.despawn(1)
                world.send(Quit())
            elif keys.pressed("q"):
                sys.exit()

        def needs_the_dot(world: World):
            world.get(1, Dot)

        def sparkle(best: Best, glitter: Glitter):
            best._frames += 1
            glitter.x = random.random()

        def reveal():
            pass

        def plugin(app):
            app.use(walker)
            app.insert(Best(), Phase.PLAYING)
            app.add(UPDATE, needs_the_dot, snow, leave)
            app.add(UPDATE, reveal, when=Phase.SECRET)
            app.add(DRAW, sparkle)
    """
    project.game(source)
    done = project.engine("check", "game.py", "--seeds", 2, "--ticks", 500)
    assert (done.status, done.err) == (0, "")
    assert "no faults in 2 seeds and 1000 ticks" in done.out and "started again" in done.out
    assert "reads: escape, left, q, right\n" in done.out
    assert done.out.endswith("Systems that never ran:\n  reveal (UPDATE, game)\n")
    assert "Warning" not in done.out and "noise" not in done.out
    assert list(Path().iterdir()) == [Path("game.py")]


def test_the_plugins_open_no_socket_start_no_program_and_write_no_file(project):
    source = """
        import json, subprocess
        from plugins import net, saves
        from plugins.net import Network, Referee

        @dataclass
        class Progress:
            clicks: int = 0

        def note(event, arguments):
            writing = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
            if event.startswith(("socket.", "subprocess.", "sqlite3.", "os.mkdir")) or writing:
                if "__pycache__" not in str(arguments):
                    os.write(LOG, json.dumps(event).encode() + b"\\n")

        if "engine.check.run" in sys.modules and "pytest" not in sys.modules:
            LOG = os.open("log", os.O_WRONLY | os.O_APPEND | os.O_CREAT)
            sys.addaudithook(note)

        def meddle(keys: Input, progress: Progress, network: Network, outside: Outside):
            if keys.pressed("mouse_left"):
                progress.clicks += 1
                sys.audit("socket.pretend")
                network.join(f"ws://127.0.0.1:{PORT}/room", "watch")
                outside.act(lambda: Path("export.txt").write_text("x"))
                outside.fetch("oracle", lambda: subprocess.run([sys.executable, "-V"]).returncode)

        def plugin(app):
            app.use(net)
            saves.keep(app, Progress)
            app.add(UPDATE, meddle)
    """
    with socket.create_server(("127.0.0.1", 0)) as server:
        project.game(source.replace("{PORT}", str(server.getsockname()[1])))
        done = project.engine("check", "game.py", "--seeds", 1, "--ticks", 200)
    assert done.status == 0, done
    assert set(map(json.loads, Path("log").read_text().split())) == {"socket.pretend"}
    assert {path.name for path in Path().iterdir()} == {"game.py", "log"} and not (
        project.folder / "user"
    ).exists()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_seeds_run_at_the_same_time_under_a_progress_bar_with_the_games_options(project):
    source = """
        @dataclass
        class Options:
            meeting: Path = Path()

        def meet(options: Options):
            (options.meeting / str(os.getpid())).touch()
            while len(os.listdir(options.meeting)) < 2:  # only another process can end this
                clock.sleep(0.01)
    """
    project.game(source, START="meet")
    Path("hall").mkdir()
    command = [ENGINE, "check", "game.py", "--seeds=2", "--ticks=40", "--jobs=2", "--meeting=hall"]
    terminal, its_side = os.openpty()
    with subprocess.Popen(command, stderr=its_side, env={**os.environ, "TERM": "xterm"}) as process:
        os.close(its_side)
        shown = b""
        with suppress(OSError):
            while piece := os.read(terminal, 4096):
                shown += piece
    os.close(terminal)
    assert process.returncode == 0 and b"80/80" in shown


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--seeds", 0], "from 1 up"),
        (["--ticks", "many"], "from 1 up"),
        (["--tick-rate", 0], "the tick rate is 0"),
        (["--record", "game.py"], "is no replay"),
    ],
)
def test_bad_flags_are_refused(project, flags, words):
    project.game()
    done = project.engine("check", "game.py", *flags)
    assert done.status != 0 and words in done.err
