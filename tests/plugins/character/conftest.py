"""Every test here that takes `level` runs at several tick rates, and on both variants."""

import pytest

from plugins import collision, physics
from tests.plugins.character.level import Level


@pytest.fixture(
    params=[(collision, 40), (collision, 60), (physics, 60), (collision, 144)],
    ids=["40", "60", "pymunk", "144"],
)
def level(request):
    with Level(*request.param) as fresh:
        yield fresh
