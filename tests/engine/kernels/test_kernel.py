import subprocess
import sys

import pytest

GAME = """
import sys, time
from engine import App, Batch, Stage, kernel
from plugins.movement import Transform
from formula import bend

@kernel(large=50)
def curve(rows, x):
    for row in rows:
        x[row] = bend(x[row])

def apply(things: Batch[Transform]):
    curve(things.rows, things[Transform].x)

def play(before, after=0):
    app = App()
    app.add(Stage.UPDATE, apply)
    for count in (before, after):
        for x in range(count):
            app.world.spawn(Transform(x))
        app.step()
    print(app.world.get(4, Transform).x, curve._ready is not None, "numba" in sys.modules)
"""


@pytest.fixture
def python(tmp_path, monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.delenv("ENGINE_KERNELS", raising=False)
    (tmp_path / "curves.py").write_text(GAME)
    (tmp_path / "formula.py").write_text("def bend(x): return x * x")

    def run(code):
        command = [sys.executable, "-B", "-c", f"from curves import *\n{code}"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=200)

    return run


def test_a_small_scene_never_imports_numba(python):
    assert python("play(49)").stdout == "81.0 False False\n"


@pytest.mark.slow
def test_a_scene_large_from_the_start_compiles_says_so_and_notices_edits(python, tmp_path):
    result = python("play(50)")
    assert result.stdout == "81.0 True True\n"
    assert "compiling" in result.stderr
    (tmp_path / "formula.py").write_text("def bend(x): return x + x")
    assert python("play(50)").stdout == "12.0 True True\n"


@pytest.mark.slow
def test_a_scene_that_grows_plays_on_while_another_process_compiles(python):
    code = (
        "started = []\n"
        "def note(event, args):\n"  # on Windows, `platform` starts a process too
        "    if event == 'subprocess.Popen' and 'engine.kernels.helper' in str(args[1]):\n"
        "        started.append(1)\n"
        "sys.addaudithook(note)\n"
        "play(5, 50)\n"
        "while curve._ready is None: time.sleep(0.05)\n"
        "print(sum(curve._ready.stats.cache_hits.values()), len(started))"
    )
    for processes in (1, 0):  # the second run finds the first one's work on disk
        played, loaded = python(code).stdout.splitlines()
        assert played.startswith("81.0 False")
        assert loaded == f"1 {processes}"


@pytest.mark.slow
def test_a_damaged_cache_is_compiled_again(python, tmp_path):
    def flip_machine_code(data):
        start = data.index(b"\x7fELF" if b"\x7fELF" in data else data[200:204]) + 64
        return data[:start] + bytes(200) + data[start + 200 :]

    python("play(50)")
    for pattern, damage in [("*.nbi", lambda data: data[:40]), ("*.nbc", flip_machine_code)]:
        (file,) = tmp_path.rglob(pattern)
        file.write_bytes(damage(file.read_bytes()))
        result = python("play(50); print(len(curve._ready.stats.cache_hits))")
        assert result.stdout == "81.0 True True\n0\n"


@pytest.mark.slow
def test_with_nowhere_for_a_cache_it_compiles_and_says_so_once(python, tmp_path, monkeypatch):
    (blocked := tmp_path / "__pycache__").touch()
    for name in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME"):
        monkeypatch.setenv(name, str(blocked))
    result = python("play(50)")
    assert result.stdout == "81.0 True True\n"
    if sys.platform != "win32":  # whose last resort no variable moves
        (notice,) = result.stderr.splitlines()
        assert "cannot be saved" in notice


@pytest.mark.parametrize("sizes", ["50", "5, 50"])
def test_without_numba_a_large_scene_runs_with_one_notice(python, sizes):
    code = (
        f"sys.modules['numba'] = None; play({sizes})\n"
        "from engine.kernels import kernel\n"
        "while kernel._in_background: time.sleep(0.01)\n"
        "play(60)"
    )
    result = python(code)
    assert [line[:10] for line in result.stdout.splitlines()] == ["81.0 False"] * 2
    (notice,) = result.stderr.splitlines()
    assert "numba is not available" in notice
