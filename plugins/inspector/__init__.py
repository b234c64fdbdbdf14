"""The inspector that F3 opens on any game. The window finds it through an entry point."""

from plugins.inspector.tool import Inspector

__all__ = ["Inspector"]
