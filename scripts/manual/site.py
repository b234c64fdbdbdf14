"""MkDocs hooks that add the README, the API reference and the gallery of examples to the manual."""

import ast
import io
import os
import re
from collections.abc import Iterator
from functools import cache
from html import escape
from importlib import import_module
from pathlib import Path
from typing import Any

import pygame
from mkdocs.structure.files import File, InclusionLevel
from pygments.formatters import HtmlFormatter

from engine import Outside, Window, load
from scripts import ROOT
from scripts.interface import documented_words, engine_modules

DOCS = ROOT / "docs"
_LINK = re.compile(r"\]\((?!https?:|#)([^)#]+)(#[^)]*)?\)")
_STYLE = """
.gallery { display: grid; grid-template-columns: repeat(auto-fill, minmax(220px, 1fr)); gap: 20px; }
.gallery img { aspect-ratio: 4 / 3; object-fit: contain; background: #111; width: 100%; }
.wy-nav-content { max-width: 1000px; }
.wy-table-responsive table td, .rst-content table.docutils td { white-space: normal; }
.doc-object { margin-bottom: 24px; }
.doc-contents { padding-left: 20px; }
"""


def on_config(config: Any) -> None:
    manual = (ROOT / "README.md").read_text("utf-8").partition("\n## Manual\n")[2]
    rows = re.findall(r"(?m)^\| ([^|]+) \| (\[.*) \|$", manual)
    config.nav = [
        {"Home": "index.md"},
        *({topic: [{title: page} for title, page in _pages_in(links)]} for topic, links in rows),
        {"Examples": [{"Gallery": "gallery.md"}]},
        {"API reference": [{name: f"reference/{name}.md"} for name in engine_modules()]},
    ]


def on_files(files: Any, config: Any) -> None:
    def add(path: str, content: str | bytes, *, listed: bool = True) -> None:
        inclusion = InclusionLevel.INCLUDED if listed else InclusionLevel.NOT_IN_NAV
        files.append(File.generated(config, path, content=content, inclusion=inclusion))

    add("index.md", (ROOT / "README.md").read_text("utf-8"))
    add("site.css", _STYLE + HtmlFormatter().get_style_defs(".highlight"))
    add("gallery.md", _gallery())
    for name in engine_modules():
        add(f"reference/{name}.md", _reference(name))
    for example in _examples():
        add(f"source/examples/{example.stem}.png", _picture(example))
    for path in sorted({*_examples(), *_linked_sources()}):
        add(_page_of(path), _source_page(path), listed=False)


def on_page_markdown(markdown: str, page: Any, **others: Any) -> str:
    """Links are written to work in the repository. Point those that leave docs/ at our pages."""
    source = ROOT / "README.md" if page.file.src_uri == "index.md" else DOCS / page.file.src_uri
    if not source.is_file():
        return markdown

    def repoint(link: re.Match[str]) -> str:
        target = _page_of((source.parent / link[1]).resolve())
        relative = os.path.relpath(target, Path(page.file.src_uri).parent)
        return f"]({Path(relative).as_posix()}{link[2] or ''})"

    return _LINK.sub(repoint, markdown).replace('<img src="docs/', '<img src="')


def _pages_in(links: str) -> list[tuple[str, str]]:
    pages = re.findall(r"\[([^]]+)\]\(docs/([^)#]+\.md)\)", links)
    return [(title.replace("`", ""), page) for title, page in pages]


def _examples() -> list[Path]:
    return sorted(ROOT.glob("examples/*.py"))


def _linked_sources() -> Iterator[Path]:
    for page in (ROOT / "README.md", *DOCS.rglob("*.md")):
        for link in _LINK.finditer(page.read_text("utf-8")):
            target = (page.parent / link[1]).resolve()
            if target.exists() and _page_of(target).startswith("source/"):
                yield target


def _page_of(path: Path) -> str:
    if path.is_relative_to(DOCS):
        return path.relative_to(DOCS).as_posix()
    special = {ROOT / "README.md": "index.md", ROOT / "examples": "gallery.md"}
    return special.get(path) or f"source/{path.relative_to(ROOT).as_posix()}.md"


def _source_page(path: Path) -> str:
    title = f"# `{path.relative_to(ROOT).as_posix()}`\n\n"
    if path in _examples():
        title += f"![What it looks like]({path.stem}.png)\n\n"
    if path.is_dir():
        return title + "\n".join(f"## `{f.name}`\n\n{_code(f)}" for f in sorted(path.glob("*.py")))
    if path.suffix == ".md":
        return re.sub(r"\[([^]]+)\]\((?!https?:)[^)]*\)", r"\1", path.read_text("utf-8"))
    return title + _code(path)


def _code(path: Path) -> str:
    return f"````{'python' if path.suffix == '.py' else 'text'}\n{path.read_text('utf-8')}\n````\n"


def _reference(name: str) -> str:
    """Each export, with those of its members that have a docstring and that the manual names."""
    module = import_module(name)
    parts = [f"# `{name}`\n\n{module.__doc__}\n"]
    for export in module.__all__:
        value = getattr(module, export)
        if isinstance(value, int | float | str):
            parts.append(f"## `{export}`\n\n`{value!r}`\n")
            continue
        members = [*dir(value), *getattr(value, "__dataclass_fields__", ())]
        members += getattr(getattr(value.__init__, "__code__", None), "co_names", ())
        named = sorted(documented_words().intersection(members)) if isinstance(value, type) else []
        shown = "|".join(word for word in named if word[0] != "_") or "$^"
        parts.append(f'::: {name}.{export}\n    options:\n      filters: ["^({shown})$"]\n')
    return "\n".join(parts)


def _gallery() -> str:
    cards = []
    for example in _examples():
        summary = (ast.get_docstring(ast.parse(example.read_bytes())) or "").partition("\n")[0]
        base = f"source/examples/{example.stem}"
        cards.append(
            f'<div><a href="{base}.py.html"><img src="{base}.png" alt=""><br>'
            f"<b>{example.name}</b></a><br>{escape(summary.replace('`', ''))}</div>"
        )
    intro = "Each is one file about one idea. Run one with `engine run examples/NAME.py`."
    return f'# Examples\n\n{intro}\n\n<div class="gallery">\n' + "\n".join(cards) + "\n</div>\n"


@cache
def _picture(example: Path) -> bytes:
    """After a second of play, with the pointer in motion and one click."""
    with load(example) as app:
        app.world.resource(Outside).sealed = True
        width, height = app.world.resource(Window).size
        for tick in range(60):
            app.input.move_mouse(width * (0.3 + tick / 150), height * 0.35)
            (app.input.press if tick == 45 else app.input.release)("mouse_left")
            app.step()
        pygame.image.save(app.screenshot(), file := io.BytesIO(), "picture.png")
    return file.getvalue()
