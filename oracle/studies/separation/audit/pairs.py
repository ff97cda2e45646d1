"""The leads of a table's (row, rival) pairs under a linear model, in exact arithmetic.

With K classes, key r·K + c stands for row r against class c. The first class scores 0, and each other has a
block of weights, one for each term. So the leads are A·w, for a matrix A that has a row for each key. A is
never written out whole. Weights apply to the table's integers, in which a decimal is a whole number.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.base.arithmetic.integers import Bools, Floats, Ints, holding, integers, largest, primitive, product
from oracle.base.limits import Budget
from oracle.concepts.table import Table
from oracle.concepts.terms import Term, Terms

_BLOCK_CELLS = 1 << 19


@dataclass(frozen=True, eq=False)
class Pairs:
    """The table's rows must be dense."""

    table: Table
    terms: list[Term]
    budget: Budget

    @property
    def classes(self) -> int:
        return len(self.table.classes)

    @property
    def width(self) -> int:
        return (self.classes - 1) * len(self.terms)

    @cached_property
    def keys(self) -> Ints:
        return np.flatnonzero(self.table.labels[:, None] != np.arange(self.classes))

    def rows(self, keys: Ints) -> Ints:
        """Those rows of A."""
        self.budget.reserve(40 * len(keys) * self.width, "the linear program")
        rows, rivals = np.divmod(keys, self.classes)
        others = np.arange(1, self.classes)
        signs = (self.table.labels[rows, None] == others).astype(np.int64) - (rivals[:, None] == others)
        design = integers(self.table.space.design(self.table.values[rows], self.terms))
        return np.asarray(signs[:, :, None] * design[:, None, :]).reshape(len(keys), self.width)

    def times(self, keys: Ints, vectors: Ints) -> Ints:
        """The leads of these pairs (rows) under each of several vectors of weights (columns)."""
        return np.concatenate([np.zeros((0, vectors.shape[1]), np.int64), *self._products(keys, vectors)])

    def moved(self, keys: Ints, vectors: Ints) -> Bools:
        """For each of these pairs, whether any of the vectors gives it a lead other than 0."""
        if not vectors.shape[1]:
            return np.zeros(len(keys), bool)
        return np.concatenate(
            [np.zeros(0, bool), *((b != 0).any(axis=1) for b in self._products(keys, vectors))]
        )

    def _products(self, keys: Ints, vectors: Ints) -> Iterator[Ints]:
        blocks = self._by_class(holding(vectors, 2 * largest(vectors)))
        used = np.flatnonzero((blocks != 0).any(axis=(0, 2)))
        terms, blocks = [self.terms[j] for j in used], blocks[:, used]
        step = 1 + _BLOCK_CELLS // max(1, len(used), vectors.shape[1])
        for start in range(0, len(keys), step):
            rows, rivals = np.divmod(keys[start : start + step], self.classes)
            values = self.table.values[rows]
            design = integers(self.table.space.design(values, terms))
            bound = 2 * len(terms) * largest(design) * largest(blocks)
            leads = holding(np.zeros((len(rows), vectors.shape[1]), np.int64), bound)
            contests = self.table.labels[rows] * self.classes + rivals
            for contest in np.unique(contests).tolist():
                self.budget.check()
                difference = np.subtract(*blocks[list(divmod(contest, self.classes))])
                alike, live = np.flatnonzero(contests == contest), np.flatnonzero((difference != 0).any(axis=0))
                if len(live):
                    leads[np.ix_(alike, live)] = product(design[alike], difference[:, live])
            yield leads

    def leads(self, weights: Ints, among: Bools | slice = slice(None)) -> Ints:
        """For each of `keys[among]`, a number with exactly the sign of its lead, and roughly in proportion.

        The values and the weights are cut to their two leading digits, in a base for which int64 holds every
        sum. The cuts change each product by less than 4 units, so a lead well beyond 8 for each term has the
        right sign. Any other is worked out in full.
        """
        self.budget.check()
        (high, low, lengths), bits, keys = self._leading_digits, self._digit_bits, self.keys[among]
        scaled = weights.astype(object).reshape(-1, len(self.terms)) << lengths
        cut = ((scaled << 2 * bits) >> largest(scaled).bit_length()).astype(np.int64).T
        upper, lower = np.divmod(cut, 1 << bits)
        scores = np.pad(high @ upper + ((high @ lower + low @ upper) >> bits), ((0, 0), (1, 0)))
        leads = (np.take_along_axis(scores, self.table.labels[:, None], axis=1) - scores).ravel()[keys]
        doubtful = np.flatnonzero(np.abs(leads) <= 8 * len(self.terms) + 2)
        leads[doubtful] = np.sign(self.times(keys[doubtful], weights[:, None])[:, 0])
        return np.asarray(leads)

    def rough_values(self) -> Floats:
        """The terms' values at each row, with a scale of its own for each term."""
        high, low, _ = self._leading_digits
        return np.asarray(high + low / 2**self._digit_bits)

    @property
    def _digit_bits(self) -> int:
        return (60 - len(self.terms).bit_length()) // 2

    @cached_property
    def _leading_digits(self) -> tuple[Ints, Ints, Ints]:
        """The terms' values, shifted so that each term's largest has two digits; and how long that one was."""
        table, bits = self.table, 2 * self._digit_bits
        size = 16 * len(table.labels) * (len(self.terms) + 4 * self.classes)
        self.budget.reserve(size, "the values of the terms")
        cut, lengths = np.empty((len(table.labels), len(self.terms)), np.int64), []
        for j, term in enumerate(self.terms):
            self.budget.check()
            values = table.space.design(table.values, [term])[:, 0]
            lengths.append(length := largest(values).bit_length())
            cut[:, j] = values >> length - bits if length > bits else values << bits - length
        high = cut >> self._digit_bits
        cut &= (1 << self._digit_bits) - 1
        return high, cut, np.array(lengths, object)

    def _by_class(self, weights: Ints) -> Ints:
        """With a first axis for the classes, the first one included."""
        blocks = weights.reshape(self.classes - 1, len(self.terms), *weights.shape[1:])
        return np.concatenate([0 * blocks[:1], blocks])

    def polynomial(self, weights: Ints) -> Polynomial:
        """The same scores, up to a positive factor, from weights on the values as the user wrote them."""
        units = np.array(list(map(self.table.space.denominator, self.terms)), object)
        blocks = primitive(self._by_class(weights) * units)
        return Polynomial.sparse(Terms(self.terms), blocks if self.classes > 2 else blocks[1])

    def weights(self, polynomial: Polynomial) -> Ints:
        """The inverse of `polynomial`, up to a positive factor."""
        space, given = self.table.space, polynomial.class_weights.astype(object)
        common, places = space.common_denominator(self.terms), {term: j for j, term in enumerate(self.terms)}
        blocks = np.zeros((self.classes - 1, len(self.terms)), object)
        for term, column in zip(polynomial.terms, (given[1:] - given[0]).T, strict=True):
            blocks[:, places[term]] = column * (common // space.denominator(term))
        return primitive(blocks.ravel())

    def witness(self, keys: Ints, weights: Ints) -> Witness:
        order = np.argsort(keys)
        rows, rivals = np.divmod(keys[order], self.classes)
        return Witness(None, self.table.lines[rows], weights[order], rivals if self.classes > 2 else None)

    def keys_of(self, witness: Witness) -> Ints:
        """The witness must name lines of the table."""
        rows = np.searchsorted(self.table.lines, witness.points)
        rivals = 1 - self.table.labels[rows] if witness.rivals is None else witness.rivals
        return np.asarray(rows * self.classes + rivals, np.int64)
