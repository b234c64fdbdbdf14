from contextlib import ExitStack, closing

import pytest

from tests.plugins.net.harness import ServerProcess, Stranger, serving


@pytest.fixture
def stack():
    with ExitStack() as opened:
        yield opened


@pytest.fixture
def serve(stack):
    """Starts a server on a thread."""
    return lambda *args, **limits: stack.enter_context(serving(*args, **limits))


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def launch(stack):
    """Starts `engine serve`."""
    return lambda *args, **port: stack.enter_context(closing(ServerProcess(*args, **port)))


@pytest.fixture
def dial(stack):
    """Connects to a room, without joining."""
    return lambda server, room="den", **options: Stranger(stack, f"{server.url}/{room}", **options)
