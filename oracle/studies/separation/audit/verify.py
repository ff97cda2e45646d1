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
from oracle.base.errors import InputError, ProofError
from oracle.base.limits import Budget
from oracle.check.coverage import COVERAGE, Coverage
from oracle.check.polynomial import check_integers, check_terms
from oracle.concepts.kinds import Concept
from oracle.concepts.regression import Effect, Regression, RegressionFamily, Regressor
from oracle.concepts.table import Table
from oracle.studies.separation.audit.cone import cone_of, has_amounts
from oracle.studies.separation.audit.elimination import null_space
from oracle.studies.separation.audit.model import (
    coefficient_names,
    dense_table,
    model_terms,
    regression_table,
    unaliased,
    with_classes,
)
from oracle.studies.separation.audit.pairs import Pairs
from oracle.studies.separation.audit.verify_cone import SIGNS, check_form, check_on_cone, require
from oracle.studies.separation.result import Coefficient, Direction, Estimate, Separation, SeparationKind


def check_separation(found: Separation, concept: Concept, budget: Budget) -> None:
    """Raise `ProofError` unless the certificates prove every claim."""
    table, question = _model_table(found, concept), found.question
    require(found.space == table.space, "the diagnosis is for other columns, or for other kinds of column")
    dense, sparse = found.directions or found.overlap, found.sparse_directions or found.overlaps
    if found.regression is None:
        asks_one_thing = question == Question(question.degree, question.terms) != Question()
        require(asks_one_thing, "the question must give a degree or terms, and nothing else")
        logistic = (
            found.family in (None, RegressionFamily.BINOMIAL, RegressionFamily.MULTINOMIAL)
            and found.trials is None
        )
        require(logistic and not sparse, "the diagnosis lacks the regression that it is about")
    else:
        require(question == Question() and not dense, "a regression stands in place of a question")
        require(found.regression.target == table.target, "the regression is of another column")
    if found.separation is None:
        claims = found.predicted or found.partly_predicted or found.coefficients or dense or sparse
        require(not claims, "an undecided diagnosis makes claims")
    elif found.regression is None:
        _check_on_pairs(found, table, budget)
    elif found.family is None:
        raise ProofError("the regression has no family")
    else:
        try:
            cone = cone_of(table, found.regression, found.family, found.trials, budget)
        except InputError as fault:
            raise ProofError(f"the regression does not fit the table: {fault.cause}") from None
        check_on_cone(found, cone, budget)


def _model_table(found: Separation, concept: Concept) -> Table:
    """Return the table with its classes in the order of the diagnosis."""
    require(
        found.trials is None or found.family is RegressionFamily.BINOMIAL, "only a binomial model has trials"
    )
    if has_amounts(found.family, found.trials):
        require(not found.classes, "an outcome that is a number has no classes")
        return dense_table(concept)
    table = regression_table(concept)
    require(sorted(found.classes) == sorted(table.classes), "the diagnosis is for other classes")
    require(
        found.family is not RegressionFamily.BINOMIAL or len(found.classes) == 2,
        "a binomial model has two classes",
    )
    if found.family is RegressionFamily.ORDINAL:
        require(len(np.unique(table.labels)) > 1, "an ordinal outcome needs two classes")
        return with_classes(table, found.classes)
    table = regression_table(concept, found.classes[0])
    require(found.classes == table.classes, "the diagnosis has the classes in another order")
    return table


def _check_on_pairs(found: Separation, table: Table, budget: Budget) -> None:
    terms = model_terms(table, found.question, budget)
    named = [(each.term, each.label) for each in found.coefficients]
    require(named == coefficient_names(table, terms), "the coefficients are not those of the model")
    pairs = Pairs(table, unaliased(table, terms, budget), budget)
    kept = set(pairs.terms)
    for each, term in zip(found.coefficients, terms * (pairs.classes - 1), strict=True):
        require((each.estimate is Estimate.ALIASED) != (term in kept), f"{each.term} is wrong about aliasing")
    free = _free(pairs, found.overlap)
    directions = np.array([_weights(pairs, each) for each in found.directions], object).reshape(-1, pairs.width)
    claimed = (found.separation, found.predicted, found.partly_predicted)
    proved = outcome(pairs, _leading(pairs, directions, free))
    for what, ours, theirs in zip(
        ("kind of separation", "predicted lines", "partly predicted lines"), proved, claimed, strict=True
    ):
        require(ours == theirs, f"the certificates do not give the {what} claimed")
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
    require(not product(matrix.T, overlap.weights).any(), "the overlap does not balance every term")
    return null_space(matrix, pairs.budget)


def _leading(pairs: Pairs, directions: Ints, free: Ints) -> Bools:
    """The pairs to which some direction gives a positive lead. Each of the given ones must do so."""
    leading = np.zeros(len(pairs.keys), bool)
    for number, direction in enumerate(directions):
        leads = pairs.leads(direction)
        for line in pairs.table.lines[pairs.keys[leads < 0][:1] // pairs.classes]:
            raise ProofError(f"a direction gets line {line} wrong")
        require(not number or np.array_equal(leading, leads > 0), "the directions predict different rows")
        leading = leads > 0
    tied = pairs.keys[~leading]
    for line in pairs.table.lines[tied[pairs.moved(tied, free)][:1] // pairs.classes]:
        raise ProofError(f"line {line} is neither predicted nor shown to overlap")
    return leading


def _check_estimate(each: Coefficient, in_free: Ints, in_directions: Ints, pairs: Pairs, free: Ints) -> None:
    name = each.term + f" for {each.label}" * (pairs.classes > 2)
    require((each.estimate is Estimate.FINITE) != in_free.any(), f"{name} is wrong about being finite")
    require((each.proof is not None) == (each.estimate in SIGNS), f"{name} must have a proof just if signed")
    if each.estimate is Estimate.INDETERMINATE:
        # A mixture of the directions then has 0 here, and can be moved either way within the null space.
        require(in_directions.min() <= 0 <= in_directions.max(), f"{name} has one sign in every direction")
    elif each.proof is not None:
        sums = product(pairs.times(_keys(pairs, each.proof), free).T, each.proof.weights)
        multiple = np.array_equal(primitive(sums), primitive(SIGNS[each.estimate] * in_free))
        require(multiple, f"the proof does not give the sign of {name}")


def _weights(pairs: Pairs, direction: Polynomial) -> Ints:
    shape = (len(direction.terms),) if pairs.classes == 2 else (pairs.classes, len(direction.terms))
    check_integers(direction.weights, shape, "a direction's weights")
    check_terms(pairs.table.space, direction.terms)
    require(
        set(direction.terms) <= set(pairs.terms), "a direction has a term that is aliased or not in the model"
    )
    return pairs.weights(direction)


def _keys(pairs: Pairs, witness: Witness) -> Ints:
    check_form(witness)
    require(np.isin(witness.points, pairs.table.lines).all(), "a certificate names a line that is not a row")
    if witness.rivals is not None or pairs.classes > 2:
        require(np.isin(np.asarray(witness.rivals), range(pairs.classes)).all(), "a certificate names no class")
    return pairs.keys_of(witness)


COVERAGE.update(
    {
        Separation: Coverage(
            "space classes question separation predicted partly_predicted coefficients directions overlap "
            "family trials regression sparse_directions overlaps",
            remarks="name reason notes",
        ),
        Coefficient: Coverage("term label estimate proof"),
        Direction: Coverage("coefficients weights"),
        Regression: Coverage("target effects"),
        Effect: Coverage("regressors"),
        Regressor: Coverage("column power categorical reference"),
    }
)
