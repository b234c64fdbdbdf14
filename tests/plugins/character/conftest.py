import pytest

from tests.plugins.character.level import Level


@pytest.fixture
def level(request):
    with Level(*getattr(request, "param", ())) as fresh:
        yield fresh
