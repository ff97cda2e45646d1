"""A concept's inequalities as a PuLP problem with readable names.

Each weight is pos_NAME − neg_NAME, both at least 0. That makes its magnitude linear, and it avoids free
variables, with which the bundled CBC often calls a feasible program infeasible.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pulp

from oracle.concepts.kinds import Listed
from oracle.concepts.terms import Term
from oracle.search.optimise.inequalities import Inequalities
from oracle.search.optimise.pulp_names import Names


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
