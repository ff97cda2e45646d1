"""Find the fewest errors at one degree, as a hitting set whose items are the distinct rows to give up.

No polynomial gets all the rows of a witness right, so at least one of them must be given up: they form a core.
The certificate of the bound has a witness for each core that the hitting set's proof needs.

The first cores are *crossings*, found by hashing: rows a and b of one class and c and d of another, whose
terms' values have a + b = c + d. Such small cores raise the bound far faster than a linear program's witnesses.

A concept too large to hold is searched on a sample. A lower bound for the sample holds for the whole concept,
and a polynomial's errors are always counted on the whole.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from oracle.answers.certificate import Certificate
from oracle.answers.proof.examples import example_classes, example_values, rows_of_lines
from oracle.answers.proof.finder import Finder
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.answers.question import Backend
from oracle.base.arithmetic.integers import Bools, Floats, Ints, largest, product, total
from oracle.base.errors import LimitError
from oracle.base.limits import Budget
from oracle.check.optimum.measures import error_floor, leads
from oracle.concepts.kinds import Listed, count_examples
from oracle.concepts.table import distinct_rows
from oracle.concepts.terms import Term, Terms
from oracle.concepts.truth_table import TruthTable
from oracle.search.linear.rounding import rounded
from oracle.search.linear.row_generation import decide
from oracle.search.linear.system import Dependency, MatrixSystem, Separator
from oracle.search.optimise.errors.descent import Descent, whitening_cost
from oracle.search.optimise.optimum import Bound, unit_columns
from oracle.search.optimise.solvers.hitting import Core, HittingSet, close_gap
from oracle.search.optimise.solvers.relaxation import FLOAT_RANGE
from oracle.search.rows.data import Rows
from oracle.search.rows.system import RowSystem

_MOST_PAIRS = 1_000_000
_MODULUS = (1 << 61) - 1


_MOST_CELLS = 20_000_000


class Crossings:
    """The pairs of rows of one class whose sum is also that of a pair of another class."""

    def __init__(self, design: Ints, labels: Ints) -> None:
        self._design, self._random = design, np.random.default_rng(0)
        classes = np.unique(labels)
        most = math.isqrt(2 * _MOST_PAIRS // len(classes))
        members = [self._random.permutation(np.flatnonzero(labels == label))[:most] for label in classes]
        hashes, mixer = np.zeros(len(design), np.int64), self._random.integers(1 << 40, size=design.shape[1:])
        for rows in members:
            hashes[rows] = product(design[rows], mixer) % _MODULUS
        pairs = np.hstack([rows[np.array(np.triu_indices(len(rows)))] for rows in members])
        _, first, sums = np.unique(hashes[pairs].sum(axis=0) % _MODULUS, return_index=True, return_inverse=True)
        sides = labels[pairs[0]] != labels[pairs[0, first[sums]]]
        mixed = np.isin(sums, sums[sides])
        self._pairs, self._buckets = pairs[:, mixed], (2 * sums + sides)[mixed]

    def missed(self, chosen: Floats, most: int) -> list[Core]:
        """Up to `most` cores on whose rows `chosen`, which may hold fractions, sums to less than 1.

        Pairs with one sum share no row, so those of its two sides are matched off, the least chosen first.
        Sums that give many cores go first.
        """
        loads = chosen[self._pairs].sum(axis=0) + 1e-4 * self._random.random(len(self._buckets))
        order = np.flatnonzero(loads < 0.99)
        order = order[np.argsort(self._buckets[order] + loads[order])]
        buckets = self._buckets[order]
        ranks = np.arange(len(order)) - np.searchsorted(buckets, buckets)
        partners = np.searchsorted(buckets, buckets + 1) + ranks
        matched = (buckets % 2 == 0) & (partners < np.searchsorted(buckets, buckets + 2))
        first, second = order[matched], order[partners[matched]]
        gains = np.maximum(0.99 - loads[first] - loads[second], 0)
        promise = np.bincount(buckets[matched], gains)[buckets[matched]] * (gains > 0)
        picked = np.argsort(-promise)[: min(most, np.count_nonzero(promise))]
        a, b, c, d = rows = np.vstack([self._pairs[:, first[picked]], self._pairs[:, second[picked]]])
        exact = (self._design[a] - self._design[c] == self._design[d] - self._design[b]).all(axis=1)
        return [tuple(sorted(set(core))) for core in rows.T[exact].tolist()]


class CoreWitnesses:
    """Those that a linear program has `found` are kept. Those of conflicts and crossings are rebuilt."""

    def __init__(self, rows: Rows) -> None:
        self.names, self._labels, self._classes = rows.names, rows.labels, rows.classes
        self.found: dict[Core, Witness] = {}

    def of(self, core: Core) -> Witness:
        """In a conflict or a crossing, the classes' rows have one mean. Each class is set against the next."""
        if core in self.found:
            return self.found[core]
        rows = np.array(core)[np.argsort(self.names[list(core)])]
        present, places, sizes = np.unique(self._labels[rows], return_inverse=True, return_counts=True)
        rivals = np.roll(present, -1)[places] if self._classes > 2 else None
        return Witness(None, self.names[rows], sizes.max() // sizes[places], rivals, Finder.STRUCTURE)


def certify_errors(
    hitting: HittingSet, witnesses: CoreWitnesses, forced: int, degree: int, budget: Budget
) -> tuple[int, Certificate]:
    """`forced` errors come on top of the hitting set's. A certificate's unknowns are named as examples are."""
    proved, cores = hitting.proof(budget)
    tree = tuple(
        node if node.unknown is None else replace(node, unknown=int(witnesses.names[node.unknown]))
        for node in proved.tree
    )
    return proved.bound + forced, Certificate(degree, tree, witnesses=tuple(map(witnesses.of, cores)))


@dataclass(frozen=True, slots=True)
class Candidate:
    """A polynomial with no tie, the lines or points that it gets wrong, and how many errors those make."""

    polynomial: Polynomial
    wrong: Ints
    errors: int

    @classmethod
    def of(cls, concept: Listed, polynomial: Polynomial) -> "Candidate":
        names, signs = leads(concept, polynomial)
        if not signs.all():
            polynomial = _without_ties(polynomial, concept.space.common_denominator(polynomial.terms))
            names, signs = leads(concept, polynomial)
        return cls(polynomial, names[signs <= 0], count_examples(concept, names[signs <= 0]))


def _without_ties(polynomial: Polynomial, denominator: int) -> Polynomial:
    """The same classifier, with each tie given to the earlier class.

    The constants are lowered a little, after scaling the polynomial so far that no other row changes class.
    """
    terms, weights = list(polynomial.terms), polynomial.weights.astype(object)
    if () not in terms:
        terms, weights = [(), *terms], np.insert(weights, 0, 0, axis=-1)
    classes = 2 if weights.ndim == 1 else len(weights)
    weights *= classes * denominator
    weights[..., terms.index(())] -= 1 if weights.ndim == 1 else np.arange(classes)
    return Polynomial.sparse(Terms(terms), weights, polynomial.method)


def fewest_errors(
    concept: Listed,
    family: Sequence[Term],
    start: Candidate,
    known: Bound,
    backend: Backend,
    budget: Budget,
) -> tuple[Candidate, Bound]:
    """Improve on a candidate and on a known bound, until they meet or a limit is reached."""
    try:
        search = _Search(concept, family, start, budget)
    except (LimitError, MemoryError):
        return start, known
    hitting = HittingSet(search.counts, backend)
    hitting.bound = known.value - search.forced
    with suppress(LimitError, MemoryError):
        search.descend(budget.share(0.5))
    with suppress(LimitError, MemoryError):
        hitting.add(search.conflicts(), all_but_one=True)
        close_gap(search, hitting, budget)
    if hitting.bound + search.forced <= known.value:
        return search.best, known
    prover = partial(certify_errors, hitting, search.witnesses, search.forced)
    return search.best, Bound(hitting.bound + search.forced, prover)


class _Search:
    """The `Problem` for the hitting set.

    A truth table's points with both labels are errors whatever is chosen. `forced` counts them, and
    `value` does not.
    """

    def __init__(self, concept: Listed, family: Sequence[Term], start: Candidate, budget: Budget) -> None:
        budget.check()
        self.concept, self.best, self._random = concept, start, np.random.default_rng(0)
        self.forced = error_floor(concept) if isinstance(concept, TruthTable) else 0
        budget.reserve(64 * len(family) ** 2, "the linear program")
        self.rows, self.counts = self._distinct_rows(min(_MOST_CELLS, budget.memory // 64) // len(family))
        self.system = RowSystem(self.rows, family, budget)
        self._features, self._scales = unit_columns(self.system.design)
        self.witnesses = CoreWitnesses(self.rows)

    @property
    def value(self) -> int:
        return self.best.errors - self.forced

    def descend(self, budget: Budget) -> None:
        if largest(self._scales) < 1e100:
            budget.expect(whitening_cost(self._features))
            fitted = self._descent.fitted(budget)
            self._offer_floats(self._descent.polished(fitted, 100 + 10 * self.system.width, budget.share(0.4)))

    def conflicts(self) -> list[Core]:
        """Each set of equal rows with different labels. At most one of them is right."""
        if isinstance(self.concept, TruthTable):
            return []
        rows_at: dict[int, list[int]] = {}
        points = self.concept.point_ids[rows_of_lines(self.concept, self.rows.names)]
        for row, point in enumerate(points.tolist()):
            rows_at.setdefault(point, []).append(row)
        return [tuple(rows) for rows in rows_at.values() if len(rows) > 1]

    def cuts(self, chosen: Floats) -> list[Core]:
        return self._crossings.missed(chosen, 300)

    def cores(self, chosen: Bools, budget: Budget) -> list[Core]:
        """From hashing if that finds any; else from a sample of the rows not given up; else from them all."""
        budget.check()
        if cores := self.cuts(chosen):
            return cores
        keys = self.system.keys()
        keys = keys[~chosen[keys // self.rows.classes]]
        size = min(len(keys), 4 * self.system.width + 20)
        sample = self._random.choice(keys, size, replace=False)
        result = decide(MatrixSystem(self.system.rows(sample.tolist())), budget)
        if not isinstance(result, Separator):
            return [self._core(sample[result.keys], result)]
        kept = np.flatnonzero(~chosen)
        result = decide(RowSystem(self.rows.select(kept), self.system.terms, budget), budget)
        if not isinstance(result, Separator):
            rows, rivals = np.divmod(result.keys, self.rows.classes)
            return [self._core(kept[rows] * self.rows.classes + rivals, result)]
        self._offer(result.weights)
        return []

    def _core(self, keys: Ints, dependency: Dependency) -> Core:
        """Of a dependency among some of the rows, which have these keys in the whole system."""
        core = tuple(np.unique(keys // self.rows.classes).tolist())
        self.witnesses.found[core] = self.system.witness(replace(dependency, keys=keys.tolist()), None)
        return core

    def _offer(self, weights: Ints) -> None:
        candidate = Candidate.of(
            self.concept, self.system.polynomial(Separator(weights, Finder.INTEGER_PROGRAM))
        )
        if candidate.errors < self.best.errors:
            self.best = candidate

    def _offer_floats(self, weights: Floats) -> None:
        """Offer the coarsest rounding to integers that adds no error."""
        scales, errors = self._scales.astype(float)[:, None], self._descent.errors(weights)
        unscaled = (weights - weights[:, :1]) / scales
        unscaled /= np.abs(unscaled).max() or 1
        for bits in range(1, 400):
            whole = np.rint(unscaled * 2.0**bits)
            if self._descent.errors(whole * scales) <= errors:
                break
        self._offer(rounded(whole[:, 1:].T.ravel()))

    @cached_property
    def _descent(self) -> Descent:
        counts = np.asarray(self.counts / (1 + total(self.counts) // FLOAT_RANGE), float)
        return Descent(self._features, self.rows.labels, counts, self.rows.classes)

    @cached_property
    def _crossings(self) -> Crossings:
        return Crossings(self.system.design, self.rows.labels)

    def _distinct_rows(self, most: int) -> tuple[Rows, Ints]:
        concept = self.concept
        if isinstance(concept, TruthTable):
            points = np.flatnonzero(concept.labels)
            points = points[self._sample(len(points), most)]
            labels = example_classes(concept, concept.space, points).astype(np.int64)
            rows = Rows(concept.space, example_values(concept, concept.space, points), labels, 2, points)
            return rows, np.ones(len(points), np.int64)
        first, _, counts = distinct_rows(concept)
        sample = self._sample(len(first), most)
        return Rows.of(concept, Budget()).select(first[sample]), counts[sample]

    def _sample(self, size: int, most: int) -> Ints:
        return np.arange(size) if size <= most else np.sort(self._random.choice(size, most, replace=False))
