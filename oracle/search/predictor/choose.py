"""Choose a table's separator, and measure it on held-out rows.

The search stops at the first separator that it meets, which often leans on noise. Once the search is over,
the separator of widest margin takes its place; or the widest on a few of the columns, if held-out rows show
that it is better. Those rows also give the accuracy that the answer reports, and fit its probabilities.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from oracle.answers.answer import Answer, Rung, Status
from oracle.answers.classifiers.numbers import scaled
from oracle.answers.families import named_family, rung_family
from oracle.answers.held_out import HeldOut
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.question import Method, Model
from oracle.base.arithmetic.integers import Floats, Ints
from oracle.base.errors import LimitError, ProofError
from oracle.base.limits import Budget, limit_reason
from oracle.check.polynomial import check_polynomial
from oracle.concepts.table import Table
from oracle.construct.calibration import Calibration, fit_calibration
from oracle.construct.posterior import evenly_spread, median_lead
from oracle.search.predictor.fitters import MarginFitter, Scores, searched
from oracle.search.predictor.margin import Effort, Margin
from oracle.search.rows.data import Family, Rows

_EFFORT = 4.0
"""The estimated seconds that may go to the separator, and again to held-out rows, if the time limit allows."""
_FOLDS = 5
_ENOUGH_HELD_OUT = 1500
"""Once so many different rows have been held out, the remaining folds would add little."""
_FEWEST_ROWS = 10
_FEW_POINTS = 24
"""On so few points of a finite space, the search's linear program gives a rule that is sparse already."""
_MOST_DEGREE, _MOST_LOWER_DEGREES = 16, 5
_SAMPLE_ROWS = 300


def with_predictor(
    answer: Answer, kept: Table, sample: Table, budget: Budget, method: Method = Method.AUTO
) -> tuple[Answer, Calibration | None]:
    """Return a checked answer with a separator that is chosen to predict, and how to scale its probabilities.

    `kept` is what the answer separates: the `sample`, without any rows that the majority rule set aside. The
    polynomial stays if it was minimised or must keep to certain terms, or if the table labels every point.
    """
    question, polynomial = answer.question, answer.polynomial
    is_bound = answer.status is Status.UNDECIDED and question.terms is None
    separates = answer.status is Status.SOLVED or is_bound
    if not separates or polynomial is None or question.model is Model.TAN:
        return answer, None
    try:
        points = _Points.of(sample, kept, budget)
        if points.label_everything and not answer.wrong:
            return answer, None
        if question.minimise is not None or not polynomial.degree:
            has_errors = bool(answer.wrong) or len(kept.labels) < len(sample.labels)
            return answer, _on_own_rows(polynomial, points) if has_errors else None
        if polynomial.degree > _MOST_DEGREE:
            raise LimitError(f"floating point cannot fit a degree above {_MOST_DEGREE}")
        family = Family(polynomial.degree)
        if question.terms is not None:
            family = Family.of(named_family(answer.space, question.terms))
        elif answer.rung is Rung.NAIVE:
            family = Family.of(rung_family(answer.space, answer.rung))
        has_all_terms = question.terms is None and answer.rung is not Rung.NAIVE
        is_small = answer.space.finite and len(points.rows) == np.count_nonzero(points.counts) <= _FEW_POINTS
        choice = _Choice(points, family, kept, budget)
        if has_all_terms and method is Method.AUTO and not is_small:
            choice.widen()
        trials = choice.cross_validate()
    except (LimitError, MemoryError) as limit:
        return _without_held_out(answer, limit_reason(limit)), None
    name = choice.best(trials)
    answer = replace(answer, polynomial=choice.polynomials.get(name, polynomial))
    if not trials.counts:
        return (_without_held_out(answer, trials.limit) if trials.limit else answer), None
    counts = np.concatenate(trials.counts)
    calibration = fit_calibration(np.concatenate(trials.scores[name]), counts, answer.space.finite)
    return replace(answer, held_out=trials.summary(name)), calibration


def _on_own_rows(polynomial: Polynomial, points: "_Points") -> Calibration:
    """Fit the probabilities of a fixed polynomial to the rows that it gets right and wrong."""
    some = np.random.default_rng(0).permutation(len(points.rows))[: 2 * _ENOUGH_HELD_OUT]
    exact = polynomial.scores(points.rows.space, points.rows.points[some])
    scores = scaled(exact - exact.max(axis=1, keepdims=True), Fraction(1, median_lead(exact)))
    return fit_calibration(scores, points.counts[some], points.rows.space.finite)


def _without_held_out(answer: Answer, reason: str) -> Answer:
    note = f"no rows were held out to measure the classifier and fit its probabilities: {reason}"
    return replace(answer, notes=(*answer.notes, note))


@dataclass(frozen=True)
class _Points:
    """A table's distinct points. Their label is the one that the answer gives them, or −1 if it has none.

    `counts` has the number of rows of each point and class.
    """

    rows: Rows
    counts: Floats

    @classmethod
    def of(cls, sample: Table, kept: Table, budget: Budget) -> "_Points":
        firsts, points = np.unique(sample.point_ids, return_inverse=True)
        budget.reserve(40 * len(firsts) * len(sample.classes), "the scores of the classes")
        counts, labels = np.zeros((len(firsts), len(sample.classes))), np.full(len(firsts), -1)
        sizes = 1 if sample.counts is None else np.minimum(sample.counts, 10**9).astype(float)
        np.add.at(counts, (points, sample.labels), sizes)
        labels[points[np.searchsorted(sample.lines, kept.lines)]] = kept.labels
        rows = Rows.of(sample, budget)
        return cls(replace(rows if len(firsts) == len(rows) else rows.select(firsts), labels=labels), counts)

    @property
    def label_everything(self) -> bool:
        """Whether every point of the space has one label, so that there is nothing left to predict."""
        cells = np.prod(self.rows.space.sizes, dtype=object)
        return bool(cells == len(self.rows) == np.count_nonzero(self.counts))

    def folds(self) -> Iterator[Floats]:
        """The counts that each fold holds out.

        Rows are dealt in turn, a class at a time, in a fixed shuffle.
        """
        order = np.random.default_rng(0).permutation(len(self.counts))
        dealt = np.cumsum(np.append(0, self.counts[order].T))
        folds = max(_FOLDS, len(order) // _ENOUGH_HELD_OUT)
        for fold in range(folds if dealt[-1] >= _FEWEST_ROWS else 0):
            held = np.empty_like(self.counts)
            held[order] = np.diff((dealt + fold) // folds).reshape(-1, len(order)).T
            yield held


class _Trials:
    """What the folds found. For each fold, `counts` has the held-out rows by point and class.

    `scores` has each fitter's scores at those points, in units of its median lead on the rows that it saw.
    A regularised fit is named by its degree. `limit` says why the folds ended early, if they did.
    """

    def __init__(self) -> None:
        self.counts: list[Floats] = []
        self.scores: defaultdict[str | int, list[Floats]] = defaultdict(list)
        self.limit = ""

    def right(self, name: str | int) -> int:
        counts, choices = np.concatenate(self.counts), np.concatenate(self.scores[name]).argmax(axis=1)
        return int(counts[np.arange(len(counts)), choices].sum())

    def errors(self, name: str) -> int:
        return int(np.concatenate(self.counts).sum()) - self.right(name)

    def summary(self, name: str) -> HeldOut:
        counts = np.concatenate(self.counts)
        rows, commonest = int(counts.sum()), int(counts.sum(axis=0).max())
        lower = {degree: self.right(degree) for degree in self.scores if isinstance(degree, int)}
        degree, right = max([(0, commonest), *lower.items()], key=lambda entry: entry[1])
        own, commonest_share, lower_share = (round(n / rows, 6) for n in (self.right(name), commonest, right))
        return HeldOut(rows, own, commonest_share, lower_share, degree)


class _Choice:
    """The candidates for one answer. `polynomials` has those that passed the exact check, by name."""

    def __init__(self, points: _Points, family: Family, kept: Table, budget: Budget) -> None:
        self._points, self._family, self._kept, self._budget = points, family, kept, budget
        self._seconds = min(_EFFORT, budget.time_limit / 4)
        self._effort = Effort(self._seconds, budget)
        self._fitter: MarginFitter | None = None
        self._widest: Margin | None = None
        self.polynomials: dict[str, Polynomial] = {}
        with suppress(LimitError, MemoryError):
            self._fitter = MarginFitter(points.rows, family.degree, self._effort)

    def widen(self) -> None:
        """Find the widest margin and a sparse rule, as far as floating point and the limits allow."""
        if self._fitter is None:
            return
        labels = self._points.rows.labels
        with suppress(LimitError, MemoryError):
            if (widest := self._fitter.widest(labels)).separates:
                self._widest = widest
                self._offer("widest", self._fitter.polynomial(widest, labels))
                if self.polynomials and (sparse := self._fitter.sparse(labels, widest)):
                    self._offer("sparse", self._fitter.polynomial(sparse, labels))

    def _offer(self, name: str, polynomial: Polynomial | None) -> None:
        if polynomial is not None and polynomial.degree == self._family.degree:
            with suppress(ProofError):
                check_polynomial(self._kept, self._kept.space, polynomial, self._budget)
                self.polynomials[name] = polynomial

    def cross_validate(self) -> _Trials:
        """Fit each candidate again without each fold, until enough rows have been held out or a limit comes."""
        trials, self._effort.left = _Trials(), self._seconds
        try:
            for held in self._points.folds():
                if sum(map(len, trials.counts)) >= _ENOUGH_HELD_OUT:
                    break
                labels, tested = _majority(self._points.counts - held), np.flatnonzero(held.any(axis=1))
                tested, seen = (
                    tested[evenly_spread(len(tested), 2 * _ENOUGH_HELD_OUT)],
                    np.flatnonzero(labels >= 0),
                )
                if not len(seen) or not (fits := self._fits(labels)):
                    continue
                seen = seen[evenly_spread(len(seen), _SAMPLE_ROWS)]
                found = {name: fit(tested) / median_lead(fit(seen)) for name, fit in fits.items()}
                trials.counts.append(held[tested])
                for name, scores in found.items():
                    trials.scores[name].append(scores)
        except (LimitError, MemoryError) as limit:
            trials.limit = limit_reason(limit)
        return trials

    def _fits(self, labels: Ints) -> dict[str | int, Scores]:
        """Each candidate, and a regularised fit of each lower degree, on the labels of one fold."""
        fits: dict[str | int, Scores] = {}
        if self._fitter is not None and self.polynomials:
            widest = self._fitter.widest(labels, self._widest)
            fits["widest"] = widest.scores
            if "sparse" in self.polynomials:
                fits["sparse"] = (self._fitter.sparse(labels, widest) or widest).scores
        elif (scores := searched(self._points.rows, labels, self._family, self._effort)) is not None:
            fits["searched"] = scores
        if fits and self._fitter is not None:
            for degree in range(1, min(self._family.degree, 1 + _MOST_LOWER_DEGREES)):
                fits[degree] = self._fitter.logistic(labels, degree)
        return fits

    def best(self, trials: _Trials) -> str:
        """The sparse rule if it makes no held-out error, or fewer than the widest by a standard error."""
        if "sparse" in self.polynomials and trials.counts:
            sparse, widest = trials.errors("sparse"), trials.errors("widest")
            if not sparse or widest - sparse > (widest + sparse) ** 0.5:
                return "sparse"
        return "widest" if self.polynomials else "searched"


def _majority(counts: Floats) -> Ints:
    """Each point's commonest label; or −1 on a tie, or if it has no rows."""
    leading = counts == counts.max(axis=1, keepdims=True)
    return np.where(leading.sum(axis=1) == 1, leading.argmax(axis=1), -1)
