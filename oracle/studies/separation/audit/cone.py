"""The directions along which a regression's likelihood never falls, as equations and inequalities.

| family | a row gives |
|---|---|
| Poisson | x·w = 0 if its outcome is above 0, and otherwise −x·w ≥ 0 |
| successes out of trials | x·w ≥ 0 if all succeed, −x·w ≥ 0 if none does, and otherwise x·w = 0 |
| classes | for each rival class, its own score minus the rival's ≥ 0 |
| ordinal | the cut point above its class − x·w ≥ 0, and x·w − the cut point below ≥ 0 |

The left side of an inequality is its *lead*. Weights apply to the table's integers.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from oracle.answers.proof.witness import Witness
from oracle.base.arithmetic.integers import Bools, Ints, integers, primitive
from oracle.base.errors import InputError, ProofError
from oracle.base.limits import Budget
from oracle.base.wording import quote
from oracle.concepts.formats.cells.decimals import NUMBER, exact
from oracle.concepts.kinds import without
from oracle.concepts.regression import Effect, Regression, RegressionFamily
from oracle.concepts.space import BINARY_LEVELS
from oracle.concepts.table import Table
from oracle.studies.separation.audit.design import axis_of, design_of
from oracle.studies.separation.audit.sparse import Matrix, dependent_columns
from oracle.studies.separation.result import Direction, SeparationKind


@dataclass(frozen=True, eq=False)
class Cone:
    """A column for each coefficient that is not aliased.

    Attributes:
        names: the term and the label of every coefficient.
        kept: for each column, its coefficient's index among those.
        places: for each column, the decimal places of its term.
        lines: for each inequality, its row's line. They are sorted.
        rivals: for each inequality, the class that it is against; None if no row has two.
    """

    equations: Matrix
    inequalities: Matrix
    names: list[tuple[str, str]]
    kept: Ints
    places: Ints
    lines: Ints
    rivals: Ints | None

    def outcome(self, leading: Bools) -> tuple[SeparationKind, tuple[int, ...], tuple[int, ...]]:
        """Return the kind of separation, and the lines predicted in whole and in part, if just these lead."""
        some, tied = np.unique(self.lines[leading]), self.lines[~leading]
        kind = SeparationKind.QUASI if len(tied) or self.equations.height else SeparationKind.COMPLETE
        whole, part = np.setdiff1d(some, tied).tolist(), np.intersect1d(some, tied).tolist()
        return kind if len(some) else SeparationKind.NONE, tuple(whole), tuple(part)

    def direction(self, weights: Ints) -> Direction:
        """Return the same direction, with weights on the values as the user wrote them."""
        used = np.flatnonzero(weights)
        scaled = primitive(weights[used].astype(object) * 10 ** self.places[used].astype(object))
        return Direction(tuple(self.kept[used].tolist()), tuple(scaled.tolist()))

    def weights(self, direction: Direction) -> Ints:
        """The inverse of `direction`, up to a positive factor."""
        given = direction.coefficients
        if not len(given) == len(set(given)) == len(direction.weights) or set(given) - set(self.kept.tolist()):
            raise ProofError("a direction must have one weight each for some coefficients that are not aliased")
        weights = np.zeros(len(self.kept), object)
        weights[np.searchsorted(self.kept, given)] = direction.weights
        return primitive(weights * 10 ** (self.places.max(initial=0) - self.places).astype(object))

    def witness(self, weights: dict[int, int]) -> Witness:
        """Return the certificate that has these weights on some inequalities, by index."""
        chosen = sorted(weights)
        rivals = None if self.rivals is None else self.rivals[chosen]
        return Witness(None, self.lines[chosen], primitive(integers(map(weights.get, chosen))), rivals)

    def indices(self, witness: Witness) -> list[int]:
        """Return the inequalities that a certificate names."""
        if (witness.rivals is None) != (self.rivals is None):
            raise ProofError("a certificate must name rival classes just if there are more than two")
        found = []
        for at, line in enumerate(witness.points.tolist()):
            own = list(range(*np.searchsorted(self.lines, [line, line + 1])))
            if self.rivals is not None and witness.rivals is not None:
                own = [index for index in own if self.rivals[index] == witness.rivals[at]]
            if not own:
                raise ProofError(f"a certificate names line {line}, which gives no such inequality")
            found.append(own[0])
        return found


def has_amounts(family: RegressionFamily | None, trials: str | None) -> bool:
    """Whether the outcome is a number, and no class."""
    return family is RegressionFamily.POISSON or trials is not None


def outcome_signs(table: Table, trials: str | None) -> tuple[Table, Ints]:
    """Return the rows that have trials, and for each the way that its score may go: −1, 1, or 0 for neither."""
    amounts = [exact(name) if NUMBER.fullmatch(name) else -1 for name in table.classes]

    def refuse(faulty: Bools, cause: str) -> None:
        for row in np.flatnonzero(faulty)[:1]:
            outcome = quote(table.classes[table.labels[row]])
            raise InputError(f"{quote(table.target)} is {outcome}, {cause}", table.name, int(table.lines[row]))

    refuse(np.array([amount < 0 for amount in amounts])[table.labels], "but must be a number from 0")
    zero = np.array([amount == 0 for amount in amounts])[table.labels]
    if trials is None:
        return table, -zero.astype(np.int64)
    column = table.columns[axis := axis_of(table, trials)]
    if column.levels not in ((), BINARY_LEVELS):
        raise InputError(f"the trials, {quote(trials)}, must be numbers", table.name)
    unit, scaled = 10**column.places, table.values[:, axis].astype(object)
    refuse(scaled % unit != 0, f"and its trials in {quote(trials)} are no whole number")
    broken = np.array([amount.denominator > 1 for amount in amounts])[table.labels]
    refuse(broken, "but successes must be a whole number, not a share of the trials")
    failures = scaled // unit - integers(map(int, amounts))[table.labels]
    refuse(failures < 0, f"which is more than its trials in {quote(trials)}")
    signs, tried = (failures == 0).astype(np.int64) - zero, scaled != 0
    if not tried.any():
        raise InputError(f"every row has 0 trials in {quote(trials)}", table.name)
    return table if tried.all() else without(table, table.lines[~tried].tolist()), signs[tried]


def cone_of(
    table: Table, regression: Regression, family: RegressionFamily, trials: str | None, budget: Budget
) -> Cone:
    """The table's classes must be in the model's order."""
    signs = None
    if has_amounts(family, trials):
        table, signs = outcome_signs(table, trials)
    if family is RegressionFamily.ORDINAL and regression.effects[:1] != (Effect(),):
        raise InputError("the cut points of an ordinal model are its intercepts, so it cannot be without one")
    design = design_of(table, regression, budget)
    matrix = design.matrix
    kept = np.setdiff1d(np.arange(matrix.width), dependent_columns(matrix, budget))
    matrix, places = matrix.transposed().take(kept).transposed(), np.array(design.places, np.int64)[kept]
    if signs is not None:
        rows = np.flatnonzero(signs)
        signed = matrix.take(rows).signed(signs[rows])
        names = [(name, table.target) for name in design.names]
        return Cone(
            matrix.take(np.flatnonzero(signs == 0)), signed, names, kept, places, table.lines[rows], None
        )
    classes = len(table.classes)
    budget.reserve(
        200 * len(matrix.values) * (2 if family is RegressionFamily.ORDINAL else classes), "the inequalities"
    )
    if family is RegressionFamily.ORDINAL:
        contests = _against_neighbours(table, matrix)
        cuts = [f"{below}|{above}" for below, above in pairwise(table.classes)]
        names = [(name, table.target) for name in cuts + design.names[1:]]
        kept = np.concatenate([np.arange(len(cuts)), kept[1:] + len(cuts) - 1])
        places = np.concatenate([np.zeros(len(cuts), np.int64), places[1:]])
    else:
        contests = _against_all(table, matrix)
        names = [(name, label) for label in table.classes[1:] for name in design.names]
        kept = (len(design.names) * np.arange(classes - 1)[:, None] + kept).ravel()
        places = np.tile(places, classes - 1)
    leads, rivals = contests.leads, contests.rivals if classes > 2 else None
    return Cone(leads.take(kept[:0]), leads, names, kept, places, table.lines[contests.rows], rivals)


class _Contests(NamedTuple):
    """Inequalities, each of a row against a rival class."""

    leads: Matrix
    rows: Ints
    rivals: Ints


def _against_all(table: Table, design: Matrix) -> _Contests:
    """The first class scores 0, and each other has a block of columns."""
    classes = len(table.classes)
    rows, rivals = np.nonzero(table.labels[:, None] != np.arange(classes))
    own = design.take(rows)
    blocks = np.concatenate([table.labels[rows][own.rows], rivals[own.rows]]).astype(np.int64) - 1
    columns, values = blocks * design.width + np.tile(own.columns, 2), np.concatenate([own.values, -own.values])
    owners, columns, values = (part[blocks >= 0] for part in (np.tile(own.rows, 2), columns, values))
    return _Contests(Matrix.of(owners, columns, values, len(rows), (classes - 1) * design.width), rows, rivals)


def _against_neighbours(table: Table, design: Matrix) -> _Contests:
    """The cut points take the place of the design's first column, which is the intercept."""
    cuts, labels = len(table.classes) - 1, table.labels.astype(np.int64)
    rows, above = np.nonzero(np.column_stack([labels > 0, labels < cuts]))
    own, signs = design.take(rows), 1 - 2 * above
    is_cut = own.columns == 0
    columns = np.where(is_cut, (labels[rows] - 1 + above)[own.rows], own.columns + cuts - 1)
    values = own.values * signs[own.rows] * np.where(is_cut, -1, 1)
    leads = Matrix.of(own.rows, columns, values, len(rows), design.width + cuts - 1)
    return _Contests(leads, rows, labels[rows] - signs)
