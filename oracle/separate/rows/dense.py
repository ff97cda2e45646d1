"""Deciding a family on some rows by writing out its program: quick while small, and sure at any size."""

from oracle.answer.question import Method
from oracle.limits import Budget
from oracle.proof.polynomial import Polynomial
from oracle.proof.witness import Witness
from oracle.separate.linear.row_generation import decide
from oracle.separate.linear.system import Dependency
from oracle.separate.rows.centring import centred, translated
from oracle.separate.rows.data import Family, Rows
from oracle.separate.rows.system import RowSystem


def program_shape(rows: Rows, family: Family) -> tuple[int, int]:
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
