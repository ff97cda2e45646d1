"""The exact check of a diagnosis that has a `regression`. It needs no solver, and no parser of formulas.

Every direction lies in the null space of the equations, whose basis is called `free` here. On that space the
first overlap's leads sum to 0 under positive weights, so each is 0 in every direction, and they join the
equations. The same goes for each later overlap. The rest of the argument is that of `verify.py`.
"""

import numpy as np

from oracle.answers.proof.witness import Witness
from oracle.base.arithmetic.integers import Bools, Ints
from oracle.base.errors import ProofError
from oracle.base.limits import Budget
from oracle.check.polynomial import check_integers
from oracle.studies.separation.audit.cone import Cone
from oracle.studies.separation.audit.sparse import Matrix, null_space
from oracle.studies.separation.result import Coefficient, Estimate, Separation

SIGNS = {Estimate.PLUS_INFINITY: 1, Estimate.MINUS_INFINITY: -1}


def check_on_cone(found: Separation, cone: Cone, budget: Budget) -> None:
    """Raise `ProofError` unless the certificates prove every claim about this cone."""
    named = [(each.term, each.label) for each in found.coefficients]
    require(named == cone.names, "the coefficients are not those of the model")
    kept = set(cone.kept.tolist())
    for at, each in enumerate(found.coefficients):
        require((each.estimate is Estimate.ALIASED) != (at in kept), f"{each.term} is wrong about aliasing")
        require(
            (each.proof is not None) == (each.estimate in SIGNS),
            f"{each.term} must have a proof just if signed",
        )
    free = null_space(cone.equations, budget)
    for overlap in found.overlaps:
        weights = _weights(cone, [overlap])
        leads = cone.inequalities.take(weights.columns).times(free, budget)
        require(not leads.transposed().dot(weights.values).any(), "an overlap does not balance every term")
        free = free.times(null_space(leads, budget), budget)
    directions = [cone.weights(each) for each in found.sparse_directions]
    leading = _leading(cone, directions, budget)
    for line in cone.lines[~leading][
        cone.inequalities.take(np.flatnonzero(~leading)).times(free, budget).rows[:1]
    ]:
        raise ProofError(f"line {line} is neither predicted nor shown to overlap")
    claimed = (found.separation, found.predicted, found.partly_predicted)
    require(
        cone.outcome(leading) == claimed, "the certificates do not give the separation and the lines claimed"
    )
    _check_estimates([found.coefficients[at] for at in cone.kept], cone, free, directions, budget)


def _leading(cone: Cone, directions: list[Ints], budget: Budget) -> Bools:
    """Return the inequalities that have a positive lead. They must be the same in each direction."""
    leading = np.zeros(len(cone.lines), bool)
    for number, direction in enumerate(directions):
        budget.check()
        require(not cone.equations.dot(direction).any(), "a direction moves a row that must keep its fit")
        leads = cone.inequalities.dot(direction)
        for line in cone.lines[leads < 0][:1]:
            raise ProofError(f"a direction gets line {line} wrong")
        require(not number or np.array_equal(leading, leads > 0), "the directions predict different rows")
        leading = leads > 0
    return leading


def _check_estimates(
    coefficients: list[Coefficient], cone: Cone, free: Matrix, directions: list[Ints], budget: Budget
) -> None:
    proofs = _weights(cone, [each.proof for each in coefficients if each.proof is not None])
    sums = proofs.times(cone.inequalities, budget).times(free, budget).primitive_rows()
    for j, (each, ((columns, values), _)) in enumerate(zip(coefficients, free.primitive_rows(), strict=True)):
        require((each.estimate is Estimate.FINITE) != bool(columns), f"{each.term} is wrong about being finite")
        if each.estimate is Estimate.INDETERMINATE:
            taken = [direction[j] for direction in directions]
            require(min(taken) <= 0 <= max(taken), f"{each.term} has one sign in every direction")
        elif each.proof is not None:
            signed = tuple(SIGNS[each.estimate] * value for value in values)
            require(next(sums)[0] == (columns, signed), f"the proof does not give the sign of {each.term}")


def _weights(cone: Cone, witnesses: list[Witness]) -> Matrix:
    """Return a row for each certificate, with its weight on each inequality."""
    for witness in witnesses:
        check_form(witness)
    return Matrix.of_rows([(cone.indices(each), each.weights) for each in witnesses], len(cone.lines))


def check_form(witness: Witness) -> None:
    """Check that a certificate is positive weights on some lines."""
    require(witness.degree is None, "a certificate names a degree, but is about the model's terms")
    shape = (len(witness.weights),)
    check_integers(witness.weights, shape, "a certificate's weights")
    check_integers(witness.points, shape, "a certificate's lines")
    require(
        len(witness.weights) and witness.weights.min() > 0, "a certificate is empty or has a weight below 1"
    )
    if witness.rivals is not None:
        check_integers(witness.rivals, shape, "a certificate's rivals")


def require(holds: object, fault: str) -> None:
    if not holds:
        raise ProofError(fault)
