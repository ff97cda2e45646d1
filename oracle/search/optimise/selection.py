"""Which unknowns a separator needs. The searches for fewest terms and for a tree of pairs both ask this.

Here an *item* of the hitting set lets some unknowns be positive, or negative; the others are held at 0. If the
chosen items allow no separator, some positive combination r of the rows has r·w ≤ 0 for every w that they
allow. But every separator has r·w > 0, so at some unknown its sign agrees with r's. The items that allow r's
signs are therefore a core: every separator needs one of them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from oracle.answers.proof.finder import Finder
from oracle.base.arithmetic.integers import Bools, Floats, Ints, product
from oracle.base.limits import Budget
from oracle.search.linear.proposals import Proposal, by_nearest_point
from oracle.search.linear.row_generation import decide
from oracle.search.linear.system import Dependency, Separator, System
from oracle.search.optimise.optimum import unit_columns
from oracle.search.optimise.solvers.hitting import Core, shrunk

FREE = -1
"""In place of an item in `owners`: the unknown may always have this sign."""


@dataclass(frozen=True, slots=True)
class _Restricted:
    """A system on some of its unknowns. Key −1 − j holds the j-th of them to `signs[j]`, if that is not 0.

    A small change leaves a separator a separator, so it loses nothing that a sign is held strictly.
    """

    whole: System
    columns: Ints
    signs: Ints

    @property
    def width(self) -> int:
        return len(self.columns)

    def seeds(self) -> list[int]:
        """The keys of the signs."""
        return list((-1 - np.flatnonzero(self.signs)).tolist())

    def rows(self, keys: list[int]) -> Ints:
        array = np.array(keys, np.int64)
        points = self.whole.rows(array[array >= 0].tolist())[:, self.columns]
        rows = np.zeros((len(keys), self.width), points.dtype)
        rows[array >= 0] = points
        held = -1 - array[array < 0]
        rows[array < 0, held] = self.signs[held]
        return rows

    def violated(self, weights: Ints, most: int) -> list[int]:
        broken = -1 - np.flatnonzero((self.signs != 0) & (weights * self.signs <= 0))
        return list(broken[:most].tolist()) or self.whole.violated(self.widened(weights), most)

    def widened(self, weights: Ints) -> Ints:
        whole = np.zeros(self.whole.width, weights.dtype)
        whole[self.columns] = weights
        return whole


class Selection:
    """Item `owners[0, j]` lets unknown j be positive, and item `owners[1, j]` lets it be negative.

    Floating point explores on a pool of rows; every separator and core that comes out is exact.
    """

    def __init__(self, system: System, owners: Ints, budget: Budget) -> None:
        self.system, self.owners, self.count = system, owners, int(owners.max()) + 1
        keys = system.seeds()
        budget.reserve(48 * len(keys) * system.width, "the linear program")
        self._keys = list(dict(zip(map(tuple, system.rows(keys).tolist()), keys, strict=True)).values())
        self._pool: Floats = self._floats(self._keys)
        self._random = np.random.default_rng(0)

    def decide(self, chosen: Bools, budget: Budget, keys: list[int] | None = None) -> Separator | Dependency:
        """A separator that the chosen items allow, over all the unknowns; or rows that rule one out.

        The search starts from the rows with these keys, or else from the pool.
        """
        restricted, start = self._restricted(chosen), keys or self._keys
        if not restricted.width:
            return Dependency(start[:1], np.ones(1, np.int64), Finder.STRUCTURE)
        guess = _guess(self._floats(keys), restricted, budget).support
        seeds = [start[row] for row in guess if row < len(start)] or start
        result = decide(restricted, budget, seeds + restricted.seeds())
        if isinstance(result, Separator):
            return Separator(restricted.widened(result.weights), Finder.INTEGER_PROGRAM)
        used = np.array(result.keys)
        if new := sorted(set(used[used >= 0].tolist()) - set(self._keys)):
            self._keys = self._keys + new
            self._pool = self._floats(self._keys)
        return Dependency(used[used >= 0].tolist(), result.weights[used >= 0], result.method)

    def core(self, dependency: Dependency) -> Core:
        return self.items_of(product(self.system.rows(dependency.keys).T, dependency.weights))

    def guessed_core(self, chosen: Bools, keys: list[int], budget: Budget) -> Core | None:
        """In floating point: a core that the chosen items miss, from these rows alone."""
        return self._guessed_core(self._floats(keys), chosen, budget)

    def tightened(self, core: Core, budget: Budget, keys: list[int] | None = None) -> Dependency | None:
        """A dependency whose core is a part of this one and, on these rows or the pool, has no item to spare.

        None if floating point was misled.
        """
        rows = self._floats(keys)
        least = shrunk(
            self._random.permutation(core).tolist(),
            lambda withheld: self._guessed_core(rows, ~self.marked(withheld), budget),
        )
        result = self.decide(~self.marked(least), budget, keys)
        return result if isinstance(result, Dependency) else None

    def pruned(self, items: Sequence[int], budget: Budget) -> Separator | None:
        """A separator on a part of these items that has none to spare, if floating point finds one."""

        def test(allowed: list[int]) -> Sequence[int] | None:
            guess = _guess(self._pool, self._restricted(self.marked(allowed)), budget)
            return None if guess.weights is None else allowed

        while True:
            pooled = len(self._keys)
            result = self.decide(self.marked(shrunk(items, test)), budget)
            if isinstance(result, Separator):
                return result
            if len(self._keys) == pooled:
                return None

    def items_of(self, vector: Ints | Floats, tolerance: float = 0) -> Core:
        """The items that allow the signs in a vector."""
        items = np.union1d(self.owners[0, vector > tolerance], self.owners[1, vector < -tolerance])
        return tuple(items[items != FREE].tolist())

    def marked(self, items: Sequence[int]) -> Bools:
        """The items as a choice: a flag for each item there is."""
        marks = np.zeros(self.count, bool)
        marks[list(items)] = True
        return marks

    def _restricted(self, chosen: Bools) -> _Restricted:
        up, down = np.append(chosen, True)[self.owners]  # FREE reads the last entry
        columns = np.flatnonzero(up | down)
        return _Restricted(self.system, columns, (up.astype(np.int64) - down)[columns])

    def _floats(self, keys: list[int] | None) -> Floats:
        return self._pool if keys is None else unit_columns(self.system.rows(keys))[0]

    def _guessed_core(self, rows: Floats, chosen: Bools, budget: Budget) -> Core | None:
        guess = _guess(rows, self._restricted(chosen), budget)
        if guess.weights is not None or guess.multipliers is None:
            return None
        items = self.items_of(guess.multipliers[: len(rows)] @ rows, 1e-9)
        return tuple(item for item in items if not chosen[item])


def _guess(rows: Floats, restricted: _Restricted, budget: Budget) -> Proposal:
    """Whether these rows seem separable under the restriction and, if not, multipliers that show it.

    The proposal's weights must not be used, since unknowns that no row has are left out of them.
    """
    matrix = np.vstack([rows[:, restricted.columns], np.diag(restricted.signs)[restricted.signs != 0]])
    return by_nearest_point(matrix[:, matrix.any(axis=0)], budget)
