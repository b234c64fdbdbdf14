from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pygame import Surface

from plugins.render.arrays import digests
from plugins.render.cache import Cache
from plugins.render.gallery import Gallery


def request(gallery, keys, made):
    """Picture `key` has `key % 4` pieces, each of which tells its key and number by its offset."""

    def make(index):
        made.append(key := keys[index])
        return [(Surface((10, 10), depth=32), key, part) for part in range(key % 4)]

    zeros = np.zeros(len(keys), int)
    stamps = gallery.stamps(np.array(keys, int), make, zeros.astype(complex), zeros, zeros)
    shown = stamps.height > 0
    return list(zip(stamps.x[shown].tolist(), stamps.y[shown].tolist(), strict=True))


KEYS = st.builds(lambda low, high: low + (high << 16), st.integers(0, 7), st.integers(-3, 3))


@given(st.lists(st.lists(KEYS, max_size=4), max_size=20))
def test_a_full_gallery_still_gives_each_thing_its_own_pieces(requests):
    gallery = Gallery(12_000)
    for keys in requests:
        assert request(gallery, keys, []) == [(k, part) for k in keys for part in range(k % 4)]
        assert gallery.size <= 12_000


def test_a_gallery_makes_a_picture_once_and_drops_the_longest_unused():
    gallery, made = Gallery(3500), []
    for keys in ([1, 1], [5], [9], [1], [13], [1, 9], [5]):
        request(gallery, keys, made)
    assert made == [1, 5, 9, 13, 5]


def test_a_cache_outgrows_its_limit_only_to_hold_one_request():
    cache = Cache(25)
    assert cache.fetch("abcd", lambda key: (key.upper(), 10)) == list("ABCD")
    assert cache.size == 40
    assert cache.fetch("aaa", lambda key: ("made anew", 10)) == list("AAA")
    assert cache.size == 20


def test_rows_of_everyday_numbers_all_have_different_digests():
    rows = np.array(list(product(np.arange(-8, 8, 0.25), repeat=3)))
    assert len(np.unique(digests(list(rows.T)))) == len(rows)
