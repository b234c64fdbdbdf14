"""Every test here that takes `arena` runs on both variants."""

import pytest

from plugins import collision, physics
from tests.plugins.collision.arena import Arena


@pytest.fixture(params=[collision, physics], ids=["custom", "pymunk"])
def variant(request):
    return request.param


@pytest.fixture
def arena(variant):
    with Arena(variant) as fresh:
        yield fresh
