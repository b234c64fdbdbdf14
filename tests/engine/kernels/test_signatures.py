from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pytest

from engine import kernel
from engine.kernels.signatures import describe, sample_arguments


class Pair(NamedTuple):
    values: np.ndarray
    scale: float


class Side(IntEnum):
    LEFT = 1


def test_a_sample_has_the_type_that_numba_gives_the_original():
    from numba import typeof

    table, frozen = np.zeros((5, 3)), np.zeros(3, np.int32)
    frozen.flags.writeable = False
    record = np.dtype([("hit", "?"), ("at", "f8", (2,))], align=True)
    values = [
        *(table, table.T, table[:, 1], table[::2], table[:1, 1], frozen, np.zeros(0, bool)),
        *(np.zeros(3, record), np.zeros(3, [("a", "u1"), ("b", "f4")]), np.zeros(1, record)[0]),
        *(1, 1.0, True, None, "text", np.float32(1), Side.LEFT, [1.0], (1, (2.0, table))),
        Pair(table[:, 0], 2.0),
    ]
    samples = sample_arguments(describe(values))
    assert [*map(typeof, samples)] == [*map(typeof, values)]


def test_an_argument_of_another_type_has_no_signature():
    assert describe([np.zeros(1), {}]) is None


@pytest.mark.parametrize("form", ["named tuple", "enum"])
def test_a_signature_cannot_name_a_function_to_call(form):
    with pytest.raises(TypeError):
        sample_arguments(f'[["{form}", "os", "getcwd"]]')


def times(a, b):
    return a * b


@pytest.mark.slow
def test_defaults_keywords_new_types_and_comprehensions_work_compiled(monkeypatch):
    monkeypatch.setenv("ENGINE_KERNELS", "compiled")

    @kernel(large=1)
    def first(values, scale=2):
        return [times(value, scale) for value in values][0]  # noqa: RUF015

    assert [first(np.ones(1)), first(np.ones(1), scale=0.5)] == [2, 0.5]
