"""Deciding a family on some rows by writing out its program: quick while small, and sure at any size."""

import math
from functools import partial

from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.answers.question import Method
from oracle.base.limits import Budget
from oracle.search.linear.proposals import SIMPLEX_CELLS
from oracle.search.linear.row_generation import decide
from oracle.search.linear.system import Dependency
from oracle.search.rows.centring import centred, translated
from oracle.search.rows.data import Family, Rows
from oracle.search.rows.system import RowSystem
from oracle.search.steps import Steps, in_rations


def is_small(rows: Rows, family: Family) -> bool:
    """Whether OR-Tools settles the whole program about as fast as a fit would."""
    return math.prod(_program_shape(rows, family)) <= SIMPLEX_CELLS


def written_out_in_turn(rows: Rows, family: Family, budget: Budget) -> Steps[Polynomial | Witness]:
    """`written_out` as steps of a search."""
    return in_rations(partial(written_out, rows, family), written_out_cost(rows, family), budget)


def written_out_cost(rows: Rows, family: Family) -> float:
    height, width = _program_shape(rows, family)
    return 1e-3 + 1e-9 * min(height * width * min(height, width), 1 << 100)


def _program_shape(rows: Rows, family: Family) -> tuple[int, int]:
    """The numbers of inequalities and of unknowns."""
    return len(rows) * (rows.classes - 1), family.size(rows.space) * (rows.classes - 1)


def written_out(
    rows: Rows, family: Family, budget: Budget, method: Method = Method.AUTO
) -> Polynomial | Witness:
    budget.reserve(24 * len(rows) * family.size(rows.space), f"degree {family.degree}")
    moved, origins = centred(rows, family)
    system = RowSystem(moved, family.listed or rows.space.terms_up_to(family.degree), budget)
    result = decide(system, budget, once=True, method=method)
    if isinstance(result, Dependency):
        return system.witness(result, family.witness_degree)
    return translated(system.polynomial(result), rows.space, origins)
