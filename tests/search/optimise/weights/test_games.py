import numpy as np

from oracle.base.limits import Budget
from oracle.search.optimise.weights import conditions as games
from tests.support.concepts import points_of


def test_the_extreme_coalitions_are_those_that_listing_finds(monkeypatch):
    monkeypatch.setattr(games, "_MOST_SUMS", 8)  # so that the early voters' nodes are not merged
    random = np.random.default_rng(0)
    for _ in range(200):
        n = random.integers(1, 9)
        weights, other, points = random.integers(-9, 10, n), random.integers(-20, 21, n), points_of(n)
        sums = points @ weights
        if sums.min() == sums.max():
            continue
        quota = int(random.integers(sums.min(), sums.max())) + 1
        winning, losing = games.Game(weights, quota, Budget()).extremes(other)
        assert (winning @ weights >= quota).all() and (losing @ weights < quota).all()
        assert (winning @ other).min() == (points[sums >= quota] @ other).min()
        assert (losing @ other).max() == (points[sums < quota] @ other).max()
