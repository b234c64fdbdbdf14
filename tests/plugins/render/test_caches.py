from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pygame import Surface

from plugins.render.arrays import hash_rows
from plugins.render.cpu.texture_cache import TextureCache


def request(cache, keys, made):
    """Picture `key` has `key % 4` pieces, each of which tells its key and number by its offset."""

    def make(index):
        made.append(key := keys[index])
        return [(Surface((10, 10), depth=32), key, part) for part in range(key % 4)]

    zeros = np.zeros(len(keys), int)
    blits = cache.blits(np.array(keys, int), make, zeros.astype(complex), zeros, zeros)
    shown = blits.height > 0
    return list(zip(blits.x[shown].tolist(), blits.y[shown].tolist(), strict=True))


KEYS = st.builds(lambda low, high: low + (high << 16), st.integers(0, 7), st.integers(-3, 3))


@given(st.lists(st.lists(KEYS, max_size=4), max_size=20))
def test_a_full_texture_cache_still_gives_each_thing_its_own_pieces(requests):
    cache = TextureCache(12_000)
    for keys in requests:
        assert request(cache, keys, []) == [(k, part) for k in keys for part in range(k % 4)]
        assert cache.size <= 12_000


def test_a_texture_cache_makes_a_picture_once_and_drops_the_longest_unused():
    cache, made = TextureCache(3500), []
    for keys in ([1, 1], [5], [9], [1], [13], [1, 9], [5]):
        request(cache, keys, made)
    assert made == [1, 5, 9, 13, 5]


def test_rows_of_everyday_numbers_all_have_different_hashes():
    rows = np.array(list(product(np.arange(-8, 8, 0.25), repeat=3)))
    assert len(np.unique(hash_rows(list(rows.T)))) == len(rows)
