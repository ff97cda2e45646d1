"""Decide one family of terms on some rows, by fitting a polynomial or else finding a witness.

A witness on some of the rows is one on all of them. So wherever the fit slows down, the rows that hold it
back (a *part*, given as an array of row numbers) are tried on their own, by this same method and at the same
time. A part that proves separable costs little, and one that does not gives a small witness.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeAlias

import numpy as np

from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.base.arithmetic.integers import Ints
from oracle.base.arithmetic.sparse import SparseValues
from oracle.base.limits import Budget
from oracle.concepts.terms import Term
from oracle.search.rows.data import Family, Rows, balanced_sample
from oracle.search.rows.fitting.fit import Fit
from oracle.search.rows.fitting.growth import Growth
from oracle.search.rows.fitting.sharpening import can_be_sharpened, sharpen, sharpened_polynomial
from oracle.search.rows.separator import if_exact, polynomial_of
from oracle.search.rows.system import is_small, written_out_in_turn
from oracle.search.rows.witness import witness_of
from oracle.search.rows.working_set import on_working_set
from oracle.search.steps import Race, Steps, cost

_HARDEST_PAIRS = 4
_CENTRES = 3
_LARGEST_SLICE = 400

_Verdict: TypeAlias = Fit | Polynomial | Witness
"""A fit that separates the rows in floating point, or an exact proof."""

_FEW_TERMS, _FEW_ROWS = 800, 100
"""With more terms and more rows than these, the fit starts from the linear terms and grows."""
_MANY_COLUMNS = 500
_FIRST_BATCH, _BATCH_GROWTH = 200, 1.3
_MOST_ROUNDS, _NEWTON_STEPS = 200, 8
"""The fit on a whole family goes in rounds of so many Newton steps."""
_MOST_STALLS = 3
_PAIRS_PER_WEIGHT = 3
"""By Cover's count, so many rows with labels that are close to random hold a witness."""
_SMALLER = 0.8
"""A part with more than this share of the rows would only repeat the work on the whole."""
_DEEPEST_PARTS = 2
"""Parts have parts of their own only to this depth, since their number grows exponentially with it."""
_FEW_PAIRS = 200
"""If floats fail on a part with up to so many pairs of a row and a rival, exact methods take it over."""


class Parts:
    """Picks small sets of rows that may hold a witness, from a fit that has slowed down. None comes twice."""

    def __init__(self, fit: Fit) -> None:
        self._fit = fit
        self._pairs: set[int] = set()
        self._centres: set[int] = set()

    def class_pairs(self) -> list[Ints]:
        """Of more than two classes, the rows of the pairs that have the most loss between them."""
        hinge, count = self._fit.hinge, len(self._fit.present)
        own = hinge.labels[:, None]
        pairs = np.minimum(own, hinge.rivals) * count + np.maximum(own, hinge.rivals)
        losses = np.bincount(pairs.ravel(), np.square(hinge.shortfalls).ravel())
        hardest = np.argsort(-losses, kind="stable")[: _HARDEST_PAIRS * (count > 2)].tolist()
        new = [pair for pair in hardest if losses[pair] > 1 and pair not in self._pairs]
        self._pairs.update(new)
        return [np.flatnonzero(np.isin(hinge.labels, divmod(pair, count))) for pair in new]

    def slices(self) -> list[Ints]:
        """Rows that agree with one of the hardest in many columns.

        Few terms vary on such a slice, so a witness needs few rows.
        """
        points = self._fit.rows.points
        if isinstance(points, SparseValues):
            return []
        hardest = np.argsort(-self._fit.hinge.shortfalls.max(axis=1), kind="stable")
        centres = [row for row in hardest[: len(self._centres) + _CENTRES].tolist() if row not in self._centres]
        self._centres.update(centres[:_CENTRES])
        return sorted((part for row in centres[:_CENTRES] for part in _slices_through(points, row)), key=len)


def _slices_through(points: Ints, row: int) -> Iterator[Ints]:
    """Ever smaller slices: fix one column after another at the row's value, commonest value first."""
    agree = np.asarray(points == points[row], bool)
    part, most = np.arange(len(points)), min(_LARGEST_SLICE, len(points) // 4)
    for column in np.argsort(-agree.sum(axis=0), kind="stable").tolist():
        part = part[agree[part, column]]
        if 2 < len(part) <= most:
            yield part
            most = len(part) // 3


def active_rows(fit: Fit) -> Ints:
    """The rows that fall short against some rival."""
    shortfalls = fit.hinge.shortfalls.max(axis=1)
    return np.flatnonzero(shortfalls > 1e-6 * shortfalls.max())


def by_fitting(
    rows: Rows, family: Family, budget: Budget, refuting: Callable[[], bool]
) -> Steps[Polynomial | Witness | None]:
    """None if floating point is not precise enough. No part is tried on its own while not `refuting`."""
    return on_working_set(rows, family, partial(_exactly, family, budget, refuting))


def _exactly(
    family: Family, budget: Budget, refuting: Callable[[], bool], rows: Rows, likely: Sequence[Term]
) -> Steps[Polynomial | Witness | None]:
    """Fit all of these rows, and make the result exact. A fit that grows starts with the `likely` terms."""
    found = yield from _Attempt(rows, family, budget, refuting).run(likely)
    if not isinstance(found, Fit):
        return found
    if (polynomial := (yield from polynomial_of(found))) or not can_be_sharpened(found):
        return polynomial
    recipes = yield from sharpen(found, budget)
    found = yield from _Attempt(rows, family, budget, refuting).resume(found)
    return (
        (yield from if_exact(sharpened_polynomial(found, recipes), found)) if isinstance(found, Fit) else found
    )


class _Attempt:
    """The fit on all of its rows races against attempts on parts of them, which run one after another."""

    def __init__(
        self, rows: Rows, family: Family, budget: Budget, refuting: Callable[[], bool], depth: int = 0
    ) -> None:
        self._rows, self._family, self._budget, self._refuting = rows, family, budget, refuting
        self._depth = depth
        self._race: Race[_Verdict] = Race()
        self._on_parts: Steps[Witness | None] | None = None

    def run(self, likely: Sequence[Term] = ()) -> Steps[_Verdict | None]:
        labels, sample_size = self._rows.labels, 3 * self._family.size(self._rows.space) + 100
        # Noisy classes already overlap in a sample that has a few rows for each term.
        tall = len(np.unique(labels)) == 2 and len(labels) > 3 * sample_size and self._refuting()
        if tall and (witness := (yield from self._refute([balanced_sample(labels, sample_size)]))):
            return witness
        self._race.enter(self._fit_all(likely))
        return (yield from self._race.next_result())

    def resume(self, fit: Fit) -> Steps[_Verdict | None]:
        """Go on with a fit whose basis has changed."""
        self._race.enter(self._converge(fit))
        return (yield from self._race.next_result())

    def _fit_all(self, likely: Sequence[Term]) -> Steps[_Verdict | None]:
        family = self._family
        yield cost(cells=10 * len(self._rows) * min(len(self._rows.space.sizes), 1000))
        if (plain := (yield from self._plain_fit())) is not None:
            return plain
        fit = Fit(self._rows, family, self._budget)
        if family.listed is not None:
            yield from fit.add([term for term in family.listed if set(term) <= fit.features.places.keys()])
        else:
            growth = Growth(fit, family.degree)
            yield from growth.add_linear()
            large = family.size(self._rows.space) > max(_FEW_TERMS, 1.5 * len(likely))
            if large and len(self._rows) > _FEW_ROWS and family.degree > 1:
                yield from growth.add_these(likely)
                if (yield from self._grow(fit, growth)):
                    return fit
            yield from growth.add_all()
        return (yield from self._converge(fit))

    def _plain_fit(self) -> Steps[Fit | None]:
        """Many columns often separate the rows in fewer steps than an orthonormal basis would cost."""
        wide = min(len(self._rows), len(self._rows.space.factors)) > _MANY_COLUMNS
        if not wide or self._depth or self._family != Family(1):
            return None
        fit = Fit(self._rows, self._family, self._budget, plain=True)
        yield from Growth(fit, 1).add_linear()
        yield from fit.restart()
        loss = np.inf
        while not fit.hinge.separated and fit.hinge.loss < 0.5 * loss:
            loss = fit.hinge.loss
            yield from fit.descend(20)
        return fit if fit.hinge.separated else None

    def _grow(self, fit: Fit, growth: Growth) -> Steps[bool]:
        """Fit roughly and add terms, in turn. Gives whether that separated the rows."""
        batch, loss, parts = _FIRST_BATCH, np.inf, Parts(fit)
        while True:
            yield from fit.restart()
            yield from fit.descend(30)
            if fit.hinge.loss < 0.1 * len(fit.basis.terms):
                yield from _polish(fit, cost(8 * fit.basis.vectors.size * batch))
            if fit.hinge.separated:
                return True
            if fit.hinge.loss > 0.8 * loss and self._free_for_parts():
                # A part that must be grown too costs nearly as much as the whole, unless it is far smaller.
                self._start_on_parts(fit, [*parts.slices(), *parts.class_pairs(), active_rows(fit)], 0.25)
            loss, held = fit.hinge.loss, len(fit.basis.terms)
            yield from growth.add_best(batch)
            if len(fit.basis.terms) == held:
                return False
            batch = int(batch * _BATCH_GROWTH)

    def _converge(self, fit: Fit) -> Steps[_Verdict | None]:
        """Fit with the whole family, until the rows are separated or the shortfalls give a witness."""
        yield from fit.restart()
        yield from fit.descend(20)
        if _looks_inseparable(fit) and (witness := (yield from self._quick_witness(fit))):
            return witness
        parts, stalls = Parts(fit), 0
        slow = len(fit.present) > 2 or _looks_inseparable(fit)
        for rounds in range(_MOST_ROUNDS):
            if slow and not fit.hinge.separated and self._free_for_parts():
                self._start_on_parts(fit, [*parts.class_pairs(), active_rows(fit)], _SMALLER)
            loss = fit.hinge.loss
            ended = yield from fit.converge(_NEWTON_STEPS)
            slow = fit.hinge.loss > 0.6 * loss
            if fit.hinge.separated:
                return fit
            if ended:
                if (witness := (yield from self._witness(fit))) is not None or stalls == _MOST_STALLS:
                    return witness
                stalls += 1  # the active rows must differ by less than the fit could see
                yield from fit.rescale(active_rows(fit), 1e-8)
            elif slow and rounds % 2 == 0:
                yield from _magnify_errors(fit)
        return (yield from self._witness(fit))

    def _quick_witness(self, fit: Fit) -> Steps[Witness | None]:
        """Where the classes overlap widely, a witness does not have to wait for the fit to end."""
        if len(fit.present) > 2 or not self._refuting():
            return None
        self._budget.reserve(fit.hinge.newton_bytes, "a step of the fit")
        active, chances = fit.hinge.leads < 1, np.random.default_rng(0).random(fit.hinge.leads.shape)
        share = _PAIRS_PER_WEIGHT * fit.hinge.weights.size / np.count_nonzero(active)
        for pairs in [active & (chances < share), active] if share < _SMALLER else [active]:
            if (shortfalls := (yield from fit.hinge.stubborn(pairs))).any():
                return (yield from witness_of(fit, shortfalls, self._family, self._budget))
        return None

    def _witness(self, fit: Fit) -> Steps[Witness | None]:
        """From a fit that has ended. A fit of its active rows alone weighs them anew, and often needs fewer."""
        few = len(active := active_rows(fit)) < _SMALLER * len(self._rows)
        if few and (found := (yield from self._on_part(active))) is not None:
            return found if isinstance(found, Witness) else None
        return (yield from witness_of(fit, fit.hinge.shortfalls, self._family, self._budget))

    def _free_for_parts(self) -> bool:
        busy = self._on_parts is not None and self._race.running(self._on_parts)
        return self._refuting() and self._depth < _DEEPEST_PARTS and not busy

    def _start_on_parts(self, fit: Fit, parts: list[Ints], largest_share: float) -> None:
        self._on_parts = self._refute([part for part in parts if len(part) < largest_share * len(self._rows)])
        self._race.enter(self._on_parts, share=4 if _looks_inseparable(fit) else 0.5)

    def _refute(self, parts: Iterable[Ints]) -> Steps[Witness | None]:
        for part in parts:
            if isinstance(found := (yield from self._on_part(part)), Witness):
                return found
        return None

    def _on_part(self, part: Ints) -> Steps[_Verdict | None]:
        """Of its verdict, only a witness is of use to the whole."""
        rows, present = self._rows.select(part).with_present_classes()
        if len(present) < 2:
            return None
        found, family = None, self._family
        if not is_small(rows, family):
            found = yield from _Attempt(rows, family, self._budget, lambda: True, self._depth + 1).run()
        if found is None and (is_small(rows, family) or len(rows) * (rows.classes - 1) <= _FEW_PAIRS):
            found = yield from written_out_in_turn(rows, family, self._budget)
        return self._rows.with_own_rivals(found, present) if isinstance(found, Witness) else found


def _looks_inseparable(fit: Fit) -> bool:
    """A loss above the number of weights, after the first steps, is seldom brought down to 0."""
    return fit.hinge.loss > fit.hinge.weights.size


def _polish(fit: Fit, seconds: float) -> Steps[None]:
    """The loss is so low that better weights may be enough. Spend on those what more terms would cost."""
    steps = int(np.clip(seconds / fit.hinge.newton_cost / 3, 2, 30))
    for _ in range(2):
        yield from fit.converge(steps)
        if fit.hinge.separated:
            return
        yield from _magnify_errors(fit)
    yield from fit.converge(steps)


def _magnify_errors(fit: Fit) -> Steps[None]:
    """A few rows that stay on the wrong side are most often near twins with different labels."""
    wrong = np.flatnonzero(fit.hinge.leads.min(axis=1) < 0.5)
    if 4 * len(wrong) < len(fit.hinge.weights):
        yield from fit.rescale(wrong, 1e-4)
