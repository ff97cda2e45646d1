"""Choose the terms to add to a fit next: products of a term that it has and one more factor.

If a term depends on others of no higher degree, so do its multiples. Hence the products of the basis's terms
span all the polynomials of the next degree, and there are never more of them than rows times factors.
"""

from collections.abc import Iterable

import numpy as np

from oracle.base.arithmetic.integers import Floats, Ints
from oracle.concepts.terms import Term
from oracle.search.rows.fitting.fit import Fit
from oracle.search.rows.fitting.hinge import as_array
from oracle.search.steps import Steps, cost

_BLOCK_CELLS = 1 << 22
_BYTES_PER_CELL = 250
"""Prices are worked out in blocks of at most one cell for so many bytes of the memory limit."""
_BLOCK_PRODUCTS = 20_000
_CANCELLATION = 1e9
"""While there is a choice of terms, those that would cost more digits of precision than this are put off."""
_MOST_PULLS = 4
"""With many classes, prices heed only this many of the directions in which the rows pull."""
_PROBES = 8
_NOISE = 1e-14
"""A product with a smaller share of its squared length outside the basis gets a low price."""


class Growth:
    """Offers a fit the terms of up to `degree`. Call `add_linear` first."""

    def __init__(self, fit: Fit, degree: int) -> None:
        self._fit, self._degree, self._space = fit, degree, fit.rows.space
        self._offered: set[Term] = set()
        self._put_off: list[Term] = []
        self._parents: list[Term] = []
        """The terms whose multiples may add to the basis."""
        self._factors: list[int] = []

    def add_linear(self) -> Steps[None]:
        yield from self._add([(), *((factor,) for factor in self._fit.features.places)])
        self._factors = sorted(term[0] for term in self._fit.basis.terms if term)

    def add_all(self) -> Steps[None]:
        """Complete the basis, so that it spans the whole family."""
        yield from self._fit.add(self._put_off)
        features = self._fit.features
        used = abs(self._factor_values()) if self._degree > 1 else np.zeros(0)
        step = 1 + min(_BLOCK_PRODUCTS // max(1, len(self._factors)), _BLOCK_CELLS // len(self._fit.rows))
        for degree in range(1, self._degree):
            parents = [term for term in self._parents if len(term) == degree]
            for start in range(0, len(parents), step):
                if self._fit.basis.is_full:
                    return
                some = parents[start : start + step]
                yield len(some) * cost(cells=6 * len(self._fit.rows)) + cost(2 * len(some) * used.size)
                # Most products of rare levels are 0 on every row.
                pairs = np.argwhere(as_array(abs(features.values(some)) @ used.T)).tolist()
                yield 2e-6 * len(pairs)
                products = {self._product(some[parent], self._factors[factor]) for parent, factor in pairs}
                yield from self._add(sorted(term for term in products if term))

    def add_best(self, count: int) -> Steps[None]:
        """Add about so many terms: those along which the loss falls fastest."""
        prices, parents, factors = yield from self._prices(20 * count)
        chosen: dict[Term, None] = {}
        last_price = np.inf
        for at in np.argsort(-prices, kind="stable").tolist():
            if len(chosen) >= count:
                break
            repeats = prices[at] >= last_price * (1 - 1e-7)  # equal prices almost surely mean the same vector
            if not repeats and (term := self._product(self._parents[parents[at]], self._factors[factors[at]])):
                self._choose(term, chosen)
                last_price = prices[at]
        yield from self.add_these(chosen)

    def add_these(self, terms: Iterable[Term]) -> Steps[None]:
        """Add those that are new and not 0 on every row. One that would cost much precision is put off."""
        live, held = self._fit.features.places.keys(), len(self._fit.basis.terms)
        if not (chosen := [term for term in terms if term not in self._offered and live >= set(term)]):
            return
        yield from self._fit.add(sorted(chosen, key=len), _CANCELLATION)
        taken = set(self._fit.basis.terms[held:])
        self._offered.update(chosen)
        self._put_off += [term for term in chosen if term not in taken]
        self._parents += [term for term in chosen if len(term) < self._degree]

    def _add(self, terms: list[Term]) -> Steps[None]:
        """Add terms of one degree.

        One that depends on terms of a higher degree may still have multiples that count.
        """
        basis, held = self._fit.basis, len(self._fit.basis.terms)
        in_order = max(map(len, basis.terms), default=0) <= max(map(len, terms), default=0)
        yield from self._fit.add(terms)
        self._offered.update(terms)
        self._parents += [
            term for term in (basis.terms[held:] if in_order else terms) if 0 < len(term) < self._degree
        ]

    def _factor_values(self) -> Floats:
        features = self._fit.features
        values: Floats = features.factors[[features.places[factor] for factor in self._factors]]
        return values

    def _product(self, term: Term, factor: int) -> Term | None:
        """None if it was offered before, or uses a categorical column twice."""
        axis = self._space.factors[factor][0]
        if self._space.sizes[axis] and any(self._space.factors[other][0] == axis for other in term):
            return None
        return None if (product := tuple(sorted((*term, factor)))) in self._offered else product

    def _choose(self, term: Term, chosen: dict[Term, None]) -> None:
        """A term brings its divisors by centred columns, as moving the origin back would do anyway."""
        if term not in chosen and term not in self._offered:
            chosen[term] = None
            for at, factor in enumerate(term):
                if factor in self._fit.origins:
                    self._choose(term[:at] + term[at + 1 :], chosen)

    def _prices(self, most: int) -> Steps[tuple[Floats, Ints, Ints]]:
        """The highest prices, with each one's parent and factor by position.

        A product's price is the loss's squared slope along the unit vector that it would add to the basis. The
        length of its part outside the basis is estimated from its inner products with a few random *probes*
        that are orthogonal to the basis. So matrix products price all the candidates, and none is written out.
        """
        fit, found = self._fit, [(np.zeros(0), np.zeros(0, int), np.zeros(0, int))]
        pulls = fit.hinge.pulls() * fit.scales[:, None]
        if pulls.shape[1] > _MOST_PULLS:
            pulls = pulls @ np.linalg.eigh(pulls.T @ pulls)[1][:, -_MOST_PULLS:]
        probes = np.random.default_rng(len(self._offered)).standard_normal((len(pulls), _PROBES))
        yield cost(cells=10 * fit.basis.vectors.size)
        vectors = fit.basis.outside(np.hstack([pulls, probes])).T
        factors = self._factor_values()
        block = min(_BLOCK_CELLS, fit.budget.memory // _BYTES_PER_CELL)
        step = 1 + block // max(len(pulls), len(self._factors))
        for start in range(0, len(self._parents), step):
            values = fit.features.values(self._parents[start : start + step])
            slopes, lengths = np.zeros((2, values.shape[0], len(self._factors)))
            for at, vector in enumerate(vectors):
                yield cost(
                    2 * values.size * factors.size / len(pulls),
                    3 * values.size + 5 * block * fit.features.sparse,
                )
                squares = slopes if at < pulls.shape[1] else lengths
                squares += np.square(as_array(values @ (factors * vector).T))
            noise = _NOISE * (values * values).sum(axis=1)[:, None] + 1e-300
            prices = (slopes / (lengths + noise)).ravel()
            best = np.argpartition(-prices, min(most, len(prices)) - 1)[:most]
            parents, columns = np.divmod(best, len(self._factors))
            found.append((prices[best], start + parents, columns))
        prices, parents, columns = map(np.concatenate, zip(*found, strict=True))
        return prices, parents, columns
