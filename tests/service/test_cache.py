import random

from oracle.service.cache import Cache


def test_the_least_recently_used_goes_first():
    cache = Cache(4000)
    for key in (b"a", b"b", b"c"):
        cache.put(key, key * 1000)
    cache.get(b"a")
    cache.put(b"d", b"d" * 1000)
    assert [key for key in (b"a", b"b", b"c", b"d") if cache.get(key) == key * 1000] == [b"a", b"c", b"d"]


def test_the_bytes_held_stay_within_the_bound():
    rng, cache, keys = random.Random(0), Cache(10_000), [bytes([i]) for i in range(50)]
    for _ in range(500):
        cache.put(rng.choice(keys), bytes(rng.randrange(12_000)))
        assert sum(len(cache.get(key) or b"") for key in keys) <= cache.size <= 10_000
