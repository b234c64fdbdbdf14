"""The tests and a build on a Windows Python, under Wine.

    uv run -m scripts.wine DIR                    the whole suite, then the build check
    uv run -m scripts.wine DIR test [ARGUMENTS]   pytest
    uv run -m scripts.wine DIR build              scripts/check_build.py
    uv run -m scripts.wine DIR python ARGUMENTS   anything else, without installing the code again

DIR, outside the checkout, keeps the Windows Python between runs. This needs uv, micromamba, and
Debian's wine, wine64 and binutils-mingw-w64-x86-64.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts import ROOT

PYTHON = "3.12"
_KEEP_DESKTOP = (
    "import ctypes, sys; print(ctypes.windll.user32.GetDesktopWindow(), flush=True); "
    "sys.stdin.read()"
)


class Windows:
    """A Wine prefix and a Python for it, in one folder."""

    def __init__(self, folder: Path) -> None:
        self.home, self.prefix = folder / "python", folder / "prefix"
        self.packages = self.home / "Lib/site-packages"
        self.env = {name: value for name, value in os.environ.items() if name != "VIRTUAL_ENV"}
        self.env |= {
            "WINEPREFIX": str(self.prefix),
            "WINEDEBUG": "-all",
            "WINEPATH": ";".join(
                f"Z:{self.home / each}" for each in ("", "Scripts", "Library/bin")
            ),
            # Wine's C runtime lacks functions that NumPy calls. The rest would open dialogs.
            "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree=;mshtml=;winedbg.exe=",
        }

    def create(self) -> None:
        """Fetch Python from conda-forge, and make Wine fit to run it."""
        if (done := self.prefix / "ready").exists():
            return
        fetch = ["micromamba", "create", "-qy", "--platform=win-64", "-c", "conda-forge"]
        subprocess.run([*fetch, "-p", self.home, f"python={PYTHON}"], check=True)
        # micromamba puts pip in `lib`, which Windows cannot tell from `Lib`.
        shutil.copytree(
            self.home / f"lib/python{PYTHON}/site-packages", self.packages, dirs_exist_ok=True
        )
        shutil.rmtree(self.home / "lib")
        (self.home / "DLLs/_wmi.pyd").unlink()  # Wine cannot answer its queries
        # Wine 8 aborts in this call, and `shutil` can do without it.
        (self.packages / "wine.pth").write_text("import _winapi; vars(_winapi).pop('CopyFile2', 0)")
        subprocess.run(["wine", "wineboot", "--init"], env=self.env, check=True)
        system = self.prefix / "drive_c/windows/system32"
        shutil.copy(self.home / "ucrtbase.dll", system)
        if not (library := system / "bcryptprimitives.dll").exists():
            _link_random_library(library)
        done.touch()

    def install(self) -> None:
        """Install the checkout as a user would, from a wheel, with what its tests need."""
        project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
        needed = [*project["project"]["dependencies"], "hypothesis", "pyinstaller", "gymnasium"]
        target = ["--python-platform=windows", f"--python-version={PYTHON}", "--link-mode=copy"]
        subprocess.run(
            ["uv", "pip", "install", "-q", *target, "--target", self.packages, *needed], check=True
        )
        with TemporaryDirectory() as folder:
            subprocess.run(["uv", "build", "-q", "--wheel", "-o", folder, ROOT], check=True)
            (wheel,) = Path(folder).glob("*.whl")
            # By Windows' own pip, which makes `engine.exe`.
            flags = ("-q", "--no-index", "--no-deps", "--force-reinstall", "--no-compile")
            if self.python("-m", "pip", "install", *flags, f"Z:{wheel}"):
                raise SystemExit("pip could not install the engine")

    def python(self, *arguments: str) -> int:
        """Run the Windows Python in the checkout, and return its exit status."""
        # Wine's services and desktop start with the first program that needs them, and hold its
        # output open until Wine ends. So give them one whose output nobody waits for.
        with self._start("-c", _KEEP_DESKTOP) as keeper:
            assert keeper.stdout
            keeper.stdout.readline()
            with self._start(*arguments) as process:
                assert process.stdin and process.stdout
                process.stdin.close()
                while data := os.read(process.stdout.fileno(), 2**16):
                    sys.stdout.buffer.write(data)
                    sys.stdout.flush()
        return process.returncode

    def _start(self, *arguments: str) -> subprocess.Popen[bytes]:
        """Under Wine, Python starts only if its standard streams are pipes."""
        command, pipe = ["wine", str(self.home / "python.exe"), *arguments], subprocess.PIPE
        return subprocess.Popen(
            command, cwd=ROOT, env=self.env, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT
        )


def _link_random_library(target: Path) -> None:
    """Libraries written in Rust need `ProcessPrng`, which Wine 8 has under an older name."""
    with TemporaryDirectory() as folder:
        exports = Path(folder, "exports.def")
        exports.write_text(
            f"LIBRARY {target.name}\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
        )
        subprocess.run(
            ["x86_64-w64-mingw32-ld", "--shared", "-e", "0", "-o", target, exports], check=True
        )


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("job", nargs="?", choices=("test", "build", "python"))
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    flags = parser.parse_args()
    windows = Windows(flags.folder.resolve())
    windows.create()
    if flags.job == "python":
        return windows.python(*flags.arguments)
    windows.install()
    status = 0
    if flags.job != "build":
        status = windows.python("-m", "pytest", "-p", "no:cacheprovider", *flags.arguments)
    if flags.job != "test":
        status = windows.python("-m", "scripts.check_build") or status
    return status


if __name__ == "__main__":
    raise SystemExit(main())
