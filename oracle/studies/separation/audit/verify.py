"""The exact check of a diagnosis of separation. It takes nothing on trust, and needs no solver.

The overlap's pairs balance under positive weights, so every direction gives them a lead of 0. Hence every
direction lies in their null space, whose basis is called `free` here. If each other pair either has a positive
lead in a given direction, or has a lead of 0 in all of the null space, then no direction predicts more pairs,
and the directions span the null space. The coefficients that vanish on it are the finite ones.
"""

import numpy as np

from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.answers.question import Question
from oracle.base.arithmetic.integers import Bools, Ints, primitive, product
from oracle.base.errors import ProofError
from oracle.base.limits import Budget
from oracle.check.coverage import COVERAGE, Coverage
from oracle.check.polynomial import check_integers, check_terms
from oracle.concepts.kinds import Concept
from oracle.studies.separation.audit.elimination import null_space
from oracle.studies.separation.audit.model import coefficient_names, model_terms, regression_table, unaliased
from oracle.studies.separation.audit.pairs import Pairs
from oracle.studies.separation.result import Coefficient, Estimate, Separation, SeparationKind

_SIGNS = {Estimate.PLUS_INFINITY: 1, Estimate.MINUS_INFINITY: -1}


def check_separation(found: Separation, concept: Concept, budget: Budget) -> None:
    """Raise `ProofError` unless the certificates prove every claim."""
    table, question = regression_table(concept), found.question
    _require(sorted(found.classes) == sorted(table.classes), "the diagnosis is for other classes")
    table = regression_table(concept, found.classes[0])
    _require(found.space == table.space, "the diagnosis is for other columns, or for other kinds of column")
    _require(found.classes == table.classes, "the diagnosis has the classes in another order")
    asks_one_thing = question == Question(question.degree, question.terms) != Question()
    _require(asks_one_thing, "the question must give a degree or terms, and nothing else")
    if found.separation is None:
        claims = found.predicted or found.partly_predicted or found.coefficients or found.directions
        _require(not claims and found.overlap is None, "an undecided diagnosis makes claims")
        return
    terms = model_terms(table, question, budget)
    named = [(each.term, each.label) for each in found.coefficients]
    _require(named == coefficient_names(table, terms), "the coefficients are not those of the model")
    pairs = Pairs(table, unaliased(table, terms, budget), budget)
    kept = set(pairs.terms)
    for each, term in zip(found.coefficients, terms * (pairs.classes - 1), strict=True):
        _require((each.estimate is Estimate.ALIASED) != (term in kept), f"{each.term} is wrong about aliasing")
    free = _free(pairs, found.overlap)
    directions = np.array([_weights(pairs, each) for each in found.directions], object).reshape(-1, pairs.width)
    claimed = (found.separation, found.predicted, found.partly_predicted)
    proved = outcome(pairs, _leading(pairs, directions, free))
    for what, ours, theirs in zip(
        ("kind of separation", "predicted lines", "partly predicted lines"), proved, claimed, strict=True
    ):
        _require(ours == theirs, f"the certificates do not give the {what} claimed")
    estimated = [each for each in found.coefficients if each.estimate is not Estimate.ALIASED]
    for each, in_free, in_directions in zip(estimated, free, directions.T, strict=True):
        _check_estimate(each, in_free, in_directions, pairs, free)


def outcome(pairs: Pairs, leading: Bools) -> tuple[SeparationKind, tuple[int, ...], tuple[int, ...]]:
    """The kind of separation, and the lines predicted in whole and in part, if just these pairs can lead."""
    beaten, lines = leading.reshape(-1, pairs.classes - 1), pairs.table.lines
    whole, some = beaten.all(axis=1), beaten.any(axis=1)
    kind = (
        SeparationKind.COMPLETE if whole.all() else SeparationKind.QUASI if some.any() else SeparationKind.NONE
    )
    return kind, tuple(lines[whole].tolist()), tuple(lines[some & ~whole].tolist())


def _free(pairs: Pairs, overlap: Witness | None) -> Ints:
    if overlap is None:
        return np.eye(pairs.width, dtype=np.int64)
    matrix = pairs.rows(_keys(pairs, overlap))
    _require(not product(matrix.T, overlap.weights).any(), "the overlap does not balance every term")
    return null_space(matrix, pairs.budget)


def _leading(pairs: Pairs, directions: Ints, free: Ints) -> Bools:
    """The pairs to which some direction gives a positive lead. Each of the given ones must do so."""
    leading = np.zeros(len(pairs.keys), bool)
    for number, direction in enumerate(directions):
        leads = pairs.leads(direction)
        for line in pairs.table.lines[pairs.keys[leads < 0][:1] // pairs.classes]:
            raise ProofError(f"a direction gets line {line} wrong")
        _require(not number or np.array_equal(leading, leads > 0), "the directions predict different rows")
        leading = leads > 0
    tied = pairs.keys[~leading]
    for line in pairs.table.lines[tied[pairs.moved(tied, free)][:1] // pairs.classes]:
        raise ProofError(f"line {line} is neither predicted nor shown to overlap")
    return leading


def _check_estimate(each: Coefficient, in_free: Ints, in_directions: Ints, pairs: Pairs, free: Ints) -> None:
    name = each.term + f" for {each.label}" * (pairs.classes > 2)
    _require((each.estimate is Estimate.FINITE) != in_free.any(), f"{name} is wrong about being finite")
    _require((each.proof is not None) == (each.estimate in _SIGNS), f"{name} must have a proof just if signed")
    if each.estimate is Estimate.INDETERMINATE:
        # A mixture of the directions then has 0 here, and can be moved either way within the null space.
        _require(in_directions.min() <= 0 <= in_directions.max(), f"{name} has one sign in every direction")
    elif each.proof is not None:
        sums = product(pairs.times(_keys(pairs, each.proof), free).T, each.proof.weights)
        multiple = np.array_equal(primitive(sums), primitive(_SIGNS[each.estimate] * in_free))
        _require(multiple, f"the proof does not give the sign of {name}")


def _weights(pairs: Pairs, direction: Polynomial) -> Ints:
    shape = (len(direction.terms),) if pairs.classes == 2 else (pairs.classes, len(direction.terms))
    check_integers(direction.weights, shape, "a direction's weights")
    check_terms(pairs.table.space, direction.terms)
    _require(
        set(direction.terms) <= set(pairs.terms), "a direction has a term that is aliased or not in the model"
    )
    return pairs.weights(direction)


def _keys(pairs: Pairs, witness: Witness) -> Ints:
    _require(witness.degree is None, "a certificate names a degree, but is about the model's terms")
    shape = (len(witness.weights),)
    check_integers(witness.weights, shape, "a certificate's weights")
    check_integers(witness.points, shape, "a certificate's lines")
    _require(
        len(witness.weights) and witness.weights.min() > 0, "a certificate is empty or has a weight below 1"
    )
    _require(np.isin(witness.points, pairs.table.lines).all(), "a certificate names a line that is not a row")
    if witness.rivals is not None or pairs.classes > 2:
        check_integers(np.asarray(witness.rivals), shape, "a certificate's rivals")
        _require(
            np.isin(np.asarray(witness.rivals), range(pairs.classes)).all(), "a certificate names no class"
        )
    return pairs.keys_of(witness)


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise ProofError(fault)


COVERAGE.update(
    {
        Separation: Coverage(
            "space classes question separation predicted partly_predicted coefficients directions overlap",
            remarks="name reason notes",
        ),
        Coefficient: Coverage("term label estimate proof"),
    }
)
