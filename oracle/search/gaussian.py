"""Find the simplest Gaussian model that classifies a table's rows without error.

On finitely many rows, one shared covariance can do what linear polynomials can; Gaussian naive Bayes, what
polynomials in x_i and x_i² can; and full covariances, what all quadratics can.
"""

from dataclasses import replace

from oracle.answers.answer import Answer, Rung, Status, blank_answer
from oracle.answers.families import rung_family
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.question import Method, Question
from oracle.base.errors import InputError, LimitError
from oracle.base.limits import Budget, limit_reason
from oracle.base.wording import listing
from oracle.concepts.formats.cells.levels import MISSING, value_of
from oracle.concepts.kinds import Concept, conflicts_of
from oracle.concepts.table import Table, dense_twin
from oracle.search.rows.data import Family, Rows
from oracle.search.rows.race import separate_rows

_DEGREES = {Rung.CONSTANT: 0, Rung.SHARED: 1, Rung.NAIVE: 2, Rung.FULL: 2}


def search_rungs(concept: Concept, question: Question, budget: Budget, method: Method) -> Answer:
    """The unchecked answer, with the witness against the rung below. A limit gives the bounds so far."""
    table = _numeric_table(concept)
    answer = blank_answer(table, question)
    if conflicts := conflicts_of(table):
        return replace(answer, status=Status.INSEPARABLE, conflicts=conflicts)
    rows = Rows.distinct(table, budget)
    try:
        for rung, degree in _DEGREES.items():
            all_terms = rung is not Rung.NAIVE  # so that a witness against the rung rules out its degree
            family = Family(degree) if all_terms else Family.of(rung_family(table.space, rung))
            proof = separate_rows(rows, family, budget, method)
            if isinstance(proof, Polynomial):
                return replace(
                    answer,
                    status=Status.SOLVED,
                    degree=degree,
                    bounds=(degree, degree),
                    polynomial=proof,
                    rung=rung,
                )
            answer = replace(answer, witness=proof, bounds=(degree + all_terms, None))
            if budget.found:
                budget.found(answer)
    except (LimitError, MemoryError) as limit:
        return replace(answer, reason=limit_reason(limit))
    return replace(answer, status=Status.INSEPARABLE)


def _numeric_table(concept: Concept) -> Table:
    if not isinstance(concept, Table):
        raise InputError(
            "the gaussian model is for tables of numbers; for a Boolean concept use the polynomial model",
            concept.name,
        )
    if not concept.space.all_numeric:
        raise InputError(_why_not_numeric(concept), concept.name)
    return dense_twin(concept, "the gaussian model")


def _why_not_numeric(table: Table) -> str:
    """Everything that is in the way, each with the option that mends it."""
    marked = [column.indicates for column in table.columns if column.indicates is not None]
    levelled = [column for column in table.columns if not column.numeric and column.indicates is None]
    numbers = [
        c for c in levelled if all(level == MISSING or value_of(level) is not None for level in c.levels)
    ]
    words = [column.name for column in levelled if column not in numbers]
    causes = [
        f"leave out {listing(words, 50)} with --ignore" * bool(words),
        f"read {listing([column.name for column in numbers], 50)} with --numeric all" * bool(numbers),
        f"use --missing drop, as it cannot use an indicator for {listing(marked, 50)}" * bool(marked),
    ]
    if not marked and any(MISSING in column.levels for column in numbers):
        causes.append("use --missing drop")
    return f"the gaussian model needs numeric columns: {'; and '.join(filter(None, causes))}"
