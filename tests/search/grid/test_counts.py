from itertools import combinations

import pytest

from oracle.search.grid.counts import subset_masks


@pytest.mark.parametrize(
    ("variables", "size"),
    [((), 0), ((0, 3, 4, 9), 2), ((1, 62, 63, 200), 3), (tuple(range(100)), 1), (tuple(range(100)), 99)],
)
def test_subsets_are_listed_without_passing_through_all_smaller_ones(variables, size):
    expected = [sum(1 << variable for variable in subset) for subset in combinations(variables, size)]
    assert sorted(subset_masks(variables, size).tolist()) == sorted(expected)
