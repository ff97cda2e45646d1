"""Write out a concept's inequalities as a PuLP problem, for others to solve.

Names are as near to the user's own as every solver's file format allows. Each weight is pos_NAME − neg_NAME,
both at least 0. That makes its magnitude linear, and it avoids free variables, with which the bundled CBC often
calls a feasible program infeasible.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pulp

from oracle.base.arithmetic.integers import Ints, largest
from oracle.base.arithmetic.transforms import halves
from oracle.base.errors import InputError
from oracle.base.limits import Budget
from oracle.concepts.kinds import Listed
from oracle.concepts.space import Space
from oracle.concepts.table import distinct_rows
from oracle.concepts.terms import Term
from oracle.concepts.truth_table import TruthTable, point_text, unpack_points
from oracle.search.optimise.weights.conditions import whole_design

_DIGITS = 12
"""PuLP writes this many, and would round a longer coefficient without a word."""
_BYTES_PER_COEFFICIENT = 300


_LONGEST = 60
"""CBC reads 100 characters in an LP file; this leaves room for prefixes and a number."""


@dataclass(frozen=True, slots=True)
class Inequalities:
    """Each distinct row's name, its class, and its terms' values times `unit`.

    A sign that is not 0 is that of the term's weight in every separator, and the rows rely on it.
    """

    names: list[str]
    labels: Ints
    design: Ints
    unit: int
    signs: Ints


def inequalities_of(concept: Listed, family: Sequence[Term], budget: Budget) -> Inequalities:
    if isinstance(concept, TruthTable):
        return _of_points(concept, family, budget)
    design, unit = whole_design(concept, family, budget)
    if largest(design) >= 10**_DIGITS:
        raise InputError(
            f"a coefficient needs more than the {_DIGITS} digits that an exported model holds; "
            "round or rescale the numeric columns",
            concept.name,
        )
    rows = np.sort(distinct_rows(concept)[0])
    budget.reserve(
        _BYTES_PER_COEFFICIENT * int(np.count_nonzero(design[rows])) * len(concept.classes), "the model"
    )
    names = [f"line_{line}" for line in concept.lines[rows].tolist()]
    return Inequalities(names, concept.labels[rows], design[rows], unit, np.zeros(len(family), np.int64))


def _of_points(concept: TruthTable, family: Sequence[Term], budget: Budget) -> Inequalities:
    n, labels, signs = len(concept.variables), concept.labels, np.zeros(len(family), np.int64)
    if labels.all() and all(len(term) <= 1 for term in family):
        directions = [_direction(labels, variable) * ((variable,) in family) for variable in range(n)]
        labels, signs = _critical(labels, directions), np.array([directions[t[0]] if t else 0 for t in family])
    conflicts = np.array(concept.conflicts, np.int64)
    positives, negatives = (np.union1d(np.flatnonzero(labels == label), conflicts) for label in (1, -1))
    points = np.concatenate([positives, negatives])
    budget.reserve(_BYTES_PER_COEFFICIENT * len(points) * len(family) / 2, "the model")
    sides = np.repeat([1, 0], [len(positives), len(negatives)])
    names = [
        f"{'positive' if s else 'negative'}_{point_text(p, n)}"
        for p, s in zip(points.tolist(), sides, strict=True)
    ]
    return Inequalities(
        names, sides, Space(concept.variables).design(unpack_points(points, n), family), 1, signs
    )


def _direction(labels: Ints, variable: int) -> int:
    """1 if raising the variable sometimes wins and never loses, −1 for the reverse, and otherwise 0."""
    low, high = halves(labels, variable)
    return int((high > low).any()) - int((high < low).any())


def _critical(labels: Ints, directions: list[int]) -> Ints:
    """Only the minimal positive and the maximal negative points: given the weights' signs, the rest follow."""
    kept = labels.copy()
    for variable, direction in enumerate(directions):
        if direction:
            low, high = halves(labels, variable)[::direction]
            kept_low, kept_high = halves(kept, variable)[::direction]
            kept_high[low > 0] = 0
            kept_low[high < 0] = 0
    return kept


class Names:
    """Hands out names that differ even where case is ignored."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._repeats: Counter[str] = Counter()

    def new(self, text: str) -> str:
        """ASCII letters, digits and underscores. Callers add a prefix, so it may start with a digit."""
        letters = unicodedata.normalize("NFKD", text.replace("·", " x "))
        plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
        name = stem = re.sub(r"[^A-Za-z0-9]+", "_", plain)[:_LONGEST].strip("_") or "unnamed"
        while name.lower() in self._taken:
            self._repeats[stem.lower()] += 1
            name = f"{stem}__{self._repeats[stem.lower()] + 1}"
        self._taken.add(name.lower())
        return name


@dataclass(frozen=True, slots=True)
class Unknown:
    """A weight or the quota: its NAME, what it stands for, and its expression in the problem's variables."""

    name: str
    meaning: str
    expression: Any


def build_problem(
    concept: Listed, family: Sequence[Term], rows: Inequalities, whole: bool
) -> tuple[Any, list[Unknown]]:
    """With `whole` the unknowns are integers, and the quota takes the constant's place.

    The unknowns are in the family's order; with three or more classes, once for each class but the first.
    """
    problem, names, space = pulp.LpProblem(Names().new(concept.name)), Names(), concept.space
    classes = tuple(map(str, concept.classes)) if len(concept.classes) > 2 else ()
    category = pulp.LpInteger if whole else pulp.LpContinuous
    unknowns, costs = [], []
    for prefix in [f"{name}: " for name in classes[1:]] or [""]:
        for term, sign in zip(family, rows.signs, strict=True):
            meaning = "the quota" if whole and not term else prefix + space.describe(term)
            name = names.new(meaning if term else "quota" if whole else f"{prefix}constant")
            parts = [
                (problem.add_variable(f"{part}_{name}", 0, None, category), direction)
                for part, direction in (("pos", 1), ("neg", -1))
                if direction * sign >= 0
            ]
            unknowns.append(Unknown(name, meaning, pulp.LpAffineExpression(parts)))
            costs += [(variable, int(bool(term))) for variable, _ in parts]
    problem += pulp.LpAffineExpression(costs), "weight_sum"
    blocks = [unknowns[at : at + len(family)] for at in range(0, len(unknowns), len(family))]
    if classes:
        _add_contests(problem, rows, blocks, classes)
    else:
        _add_sides(problem, rows, unknowns, whole)
    return problem, unknowns


def _add_sides(problem: Any, rows: Inequalities, unknowns: Sequence[Unknown], whole: bool) -> None:
    least, most = (0, -1) if whole else (rows.unit, -rows.unit)
    directions = np.array([-1 if whole else 1, *[1] * (len(unknowns) - 1)])
    for name, label, values in zip(rows.names, rows.labels.tolist(), rows.design, strict=True):
        score = _score(unknowns, values * directions)
        problem += score >= least if label else score <= most, name


def _add_contests(
    problem: Any, rows: Inequalities, blocks: list[list[Unknown]], classes: Sequence[str]
) -> None:
    """Each row's class must beat each other. The first class's polynomial is 0."""
    names = Names()
    rivals = [names.new(name) for name in classes]
    for name, label, values in zip(rows.names, rows.labels.tolist(), rows.design, strict=True):
        scores = [pulp.LpAffineExpression(), *(_score(block, values) for block in blocks)]
        for rival, rival_name in enumerate(rivals):
            if rival != label:
                problem += scores[label] - scores[rival] >= rows.unit, f"{name}_over_{rival_name}"


def _score(unknowns: Sequence[Unknown], values: Any) -> Any:
    return pulp.LpAffineExpression(
        [
            (variable, direction * int(values[j]))
            for j in np.flatnonzero(values).tolist()
            for variable, direction in unknowns[j].expression.items()
        ]
    )
