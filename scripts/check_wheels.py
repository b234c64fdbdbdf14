"""Check that the package installs from wheels alone on each supported platform and Python."""

import subprocess
from itertools import product

from scripts import ROOT

PLATFORMS = (
    "x86_64-pc-windows-msvc",
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
)
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
COMPILE = ("uv", "pip", "compile", "-q", "pyproject.toml", "--extra=build", "--only-binary=:all:")
OPTIONAL = ("numba", "moderngl")


def main() -> int:
    status = 0
    for platform, python in product(PLATFORMS, PYTHONS):
        target = [f"--python-platform={platform}", f"--python-version={python}"]
        done = subprocess.run([*COMPILE, *target], cwd=ROOT, capture_output=True, text=True)
        notes = [f"without {name}" for name in OPTIONAL if f"\n{name}==" not in done.stdout]
        result = done.stderr if done.returncode else ", ".join(["resolves", *notes])
        print(f"{platform:24}{python:6}{result}")
        status = status or done.returncode
    return status


if __name__ == "__main__":
    raise SystemExit(main())
