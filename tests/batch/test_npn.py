from collections import Counter
from itertools import permutations

import numpy as np
import pytest

from oracle.batch.npn import npn_classes


def orbit(function, n):
    images = set()
    for order in permutations(range(n)):
        moved = [sum((x >> i & 1) << to for i, to in enumerate(order)) for x in range(1 << n)]
        for flips in range(1 << n):
            image = sum((function >> x & 1) << (to ^ flips) for x, to in enumerate(moved))
            images |= {image, image ^ (1 << (1 << n)) - 1}
    return images


@pytest.mark.parametrize("n", range(4))
def test_small_classes_are_those_of_the_definition(n):
    members, sizes = npn_classes(n)
    expected = Counter(min(orbit(function, n)) for function in range(1 << (1 << n)))
    assert dict(zip(members.tolist(), sizes.tolist(), strict=True)) == expected


@pytest.mark.parametrize(("n", "classes"), [(4, 222), (5, 616_126)])
def test_larger_classes_cover_every_function(n, classes):
    members, sizes = npn_classes(n)
    assert (len(members), sizes.sum()) == (classes, 1 << (1 << n))
    assert (np.diff(members) > 0).all()
    for size in np.unique(sizes)[::2]:
        member = int(members[sizes == size][-1])
        images = orbit(member, n)
        assert (min(images), len(images)) == (member, size)
