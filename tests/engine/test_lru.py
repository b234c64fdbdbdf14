from engine import LruCache


def test_what_has_gone_unused_the_longest_is_dropped_first():
    cache, made = LruCache(5, len), []

    def make(key):
        made.append(key)
        return key

    for key in ("aa", "bb", "aa", "cc", "aa", "bb"):
        cache.get(key, make)
    assert made == ["aa", "bb", "cc", "bb"] and (len(cache), cache.weight) == (2, 4)


def test_one_request_is_held_whole_even_past_the_capacity():
    cache = LruCache(2)
    assert cache.get_all("abca", str.upper) == [*"ABCA"] and len(cache) == 3
    cache.get("d", str.upper)
    assert "a" in cache and "d" in cache and len(cache) == 2
