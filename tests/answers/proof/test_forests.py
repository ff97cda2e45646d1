from itertools import combinations

import numpy as np

from oracle.answers.proof.forests import forest_meeting, trees_of
from oracle.base.limits import Budget


def test_the_search_for_a_forest_agrees_with_trying_all():
    random, pairs = np.random.default_rng(0), list(combinations(range(5), 2))
    trees = [set(some) for some in combinations(pairs, 4) if trees_of(some) is not None]
    assert len(trees) == 125  # Cayley's formula
    verdicts = []
    for _ in range(300):
        sets = [{pairs[i] for i in random.integers(10, size=2)} for _ in range(8)]
        forest = forest_meeting(sets, Budget())
        verdicts.append(any(all(tree & some for some in sets) for tree in trees))
        assert (forest is not None) == verdicts[-1]
        assert forest is None or (trees_of(forest) is not None and all(some & set(forest) for some in sets))
    assert 30 < sum(verdicts) < 270
