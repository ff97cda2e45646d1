import random

import pytest

from oracle.concepts.formula import Formula, Gate, Op


@pytest.mark.parametrize("seed", range(20))
def test_a_vote_with_long_weights_is_listed_exactly(seed):
    """The weights differ in their last digits, and the threshold is within 1 of a point's sum."""
    source = random.Random(seed)
    weights = [
        source.randint(-3, 3) * 10 ** source.choice((0, 19, 60)) + source.randint(-9, 9) for _ in range(8)
    ]
    sums = [sum(weight for i, weight in enumerate(weights) if point >> i & 1) for point in range(256)]
    threshold = source.choice(sums) + source.randint(-1, 1)
    vote = Formula(tuple("abcdefgh"), (Gate(Op.AT_LEAST, tuple(range(8)), tuple(weights), threshold),), 8)
    assert vote.truth_table().labels.tolist() == [1 if total >= threshold else -1 for total in sums]
