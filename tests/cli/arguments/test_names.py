import random
import tracemalloc

from oracle.cli.arguments.names import uniquely_named
from oracle.concepts.kinds import Unreadable


def unique(names):
    return (item.name for item in uniquely_named(Unreadable(name, "") for name in names))


def test_only_a_repeat_is_renamed():
    assert list(unique(["and", "f2", "and", "f1", "f2", "f02"])) == [
        "and",
        "f2",
        "and #3",
        "f1",
        "f2 #5",
        "f02",
    ]


def test_names_agree_with_a_plain_set():
    source = random.Random(0)
    for _ in range(100):
        names = []
        while len(names) < 60:
            prefix, start = source.choice(["", "f", "f0", "f1", "f #", "f1 #", "f\n"]), source.randrange(25)
            start += source.choice([0, 0, 0, 10**15 - 20])
            names += [f"{prefix}{start + i}" for i in range(source.randrange(8))] + [prefix]
        seen = set()
        for position, (given, name) in enumerate(zip(names, unique(names), strict=True), 1):
            while given in seen:
                given += f" #{position}"
            assert name == given
            seen.add(name)


def test_memory_does_not_grow_with_the_names():
    tracemalloc.start()
    count = sum(1 for _ in unique(f"{i * 7919 % 5000}-name" for i in range(10_000)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 10_000
    assert peak < 100_000
