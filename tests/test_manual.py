"""The README, the manual and the examples say and do what is true."""

import inspect
import re
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pytest

from engine import App, load
from scripts.manual.tutorial import TUTORIAL, follow_tutorial

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
EXAMPLES = sorted(ROOT.glob("examples/*.py"))


def name(path):
    return path.relative_to(ROOT).as_posix()


def python_of(page):
    """The page with all but its Python blocks blanked, so that line numbers hold."""
    parts = re.split(r"(?ms)(?<=^```python\n)(.*?)(?=^```$)", page.read_text("utf-8"))
    return "".join(p if index % 2 else "\n" * p.count("\n") for index, p in enumerate(parts))


def test_the_tutorial_ends_with_a_game_whose_tests_pass(tmp_path):
    follow_tutorial(tmp_path)
    command = [sys.executable, "-P", "-m", "pytest", "rocks"]
    assert (
        "4 passed" in subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    )


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page != TUTORIAL and python_of(page).strip()], ids=name
)
def test_the_code_on_a_page_runs_and_its_tests_pass(page, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    module = ModuleType("manual_page")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    exec(compile(python_of(page), page, "exec"), vars(module))
    for test in [value for key, value in vars(module).items() if key.startswith("test_")]:
        with App() as app:
            fresh = {"app": app, "world": app.world}
            wanted = inspect.signature(test).parameters
            test(*(fresh[key] if key in fresh else request.getfixturevalue(key) for key in wanted))


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert heading in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]


@pytest.mark.parametrize("example", EXAMPLES, ids=name)
def test_an_example_runs_and_draws_something(example):
    import pygame

    with load(example) as app:
        app.checking = True
        app.step(90)
        pixels = pygame.surfarray.array2d(app.screenshot())
    assert pixels.min() != pixels.max()
