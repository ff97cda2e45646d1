"""The degree-k linear program and the least-weights integer program as PuLP problems, and the way back."""

import json
import math
import re
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import pulp

from oracle.answers.answer import Status
from oracle.answers.families import family_of
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.question import LEAST_DEGREE, Minimise, Options
from oracle.base.arithmetic.integers import Ints, integers, primitive
from oracle.base.errors import InputError, LimitError, ProofError
from oracle.base.limits import DEFAULT_TIME_LIMIT, Budget
from oracle.check.polynomial import check_polynomial
from oracle.concepts.formats.as_concept import as_concept
from oracle.concepts.kinds import Concept, Listed, is_wide, list_if_narrow
from oracle.concepts.table import dense_twin
from oracle.concepts.terms import Term, Terms
from oracle.search.least_degree import search
from oracle.search.linear.rounding import recognised
from oracle.search.optimise.optimum import check_two_classes, too_wide
from oracle.search.optimise.pulp_problem import Unknown, build_problem, inequalities_of
from oracle.search.optimise.weights.conditions import quota_polynomial

_KEY = "Each NAME below has the value pos_NAME - neg_NAME. A part that must be 0 is left out."
_COMMENT_WIDTH = 200
"""Some readers have a fixed buffer for a line."""


class PulpModel:
    """A PuLP `problem` whose solutions are separators. Add constraints, solve it, and call `polynomial`.

    `to_pulp` makes one.

    Attributes:
        weights: a PuLP expression for each term's weight, under the term's name in answers: "1", "a", "a·b",
            "[sky=rain]". With three or more classes the name starts with the class, as in "setosa: width".
        quota: the expression for the quota, in place of the weight of "1", if weights are minimised; else None.
        legend: for each NAME, the term whose weight is pos_NAME − neg_NAME, in the user's own spelling.
        degree: the most factors in a term.
    """

    def __init__(
        self,
        concept: Listed,
        family: Sequence[Term],
        problem: Any,
        unknowns: Sequence[Unknown],
        whole: bool,
    ) -> None:
        self._concept, self._family, self._unknowns = concept, family, unknowns
        self.problem, self.degree = problem, max(map(len, family))
        self.legend = {unknown.name: unknown.meaning for unknown in unknowns}
        self.quota = unknowns[0].expression if whole else None
        self.weights: dict[str, Any] = {}
        for unknown in unknowns[whole:]:
            taken = unknown.meaning in self.weights  # a column may be called "1", or "a·b"
            self.weights[f"{unknown.meaning} ({unknown.name})" if taken else unknown.meaning] = (
                unknown.expression
            )

    def polynomial(self, values: Mapping[str, float] | None = None) -> Polynomial:
        """The solution as a polynomial in integers that has been checked exactly at every labelled point.

        `values` are another solver's, by variable name; those left out are 0. For the linear program
        the polynomial is a multiple of the solution. Constraints that you added are not checked.

        Raises:
            InputError: there is no solution yet, or a value is not a number.
            ProofError: the solution does not separate the concept.
        """
        space, floats = self._concept.space, self._solution(values)
        if self.quota is not None:
            quota, *weights = map(round, floats)
            return self._checked(quota_polynomial(space, self._family[1:], integers(weights), quota))
        # Solvers leave noise in the last digits, so simple fractions are tried before the floats as they are.
        tidy = recognised(np.array(floats))
        if tidy is not None:
            with suppress(ProofError):
                return self._checked(self._from_weights(tidy))
        exact = [Fraction(repr(value)) for value in floats]
        scale = math.lcm(*(value.denominator for value in exact))
        return self._checked(self._from_weights(integers(int(value * scale) for value in exact)))

    def text(self, format: str) -> str:
        """The problem as it now stands, as an "lp" (CPLEX) or "mps" (free) file that opens with the legend."""
        if format not in ("lp", "mps"):
            raise InputError(f"the format must be lp or mps, not {format!r}")
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"model.{format}")
            (self.problem.writeLP if format == "lp" else self.problem.writeMPS)(str(path))
            body = path.read_text() if format == "lp" else _with_open_bounds(path.read_text())
        # JSON's escapes keep any name on one line of ASCII, so that none can break out of its comment.
        entries = [_KEY, *(f"{name} = {json.dumps(meaning)}" for name, meaning in self.legend.items())]
        lines = (
            entry[at : at + _COMMENT_WIDTH] for entry in entries for at in range(0, len(entry), _COMMENT_WIDTH)
        )
        mark = "\\" if format == "lp" else "*"
        return "".join(f"{mark} {line}\n" for line in lines) + body

    def _solution(self, values: Mapping[str, float] | None) -> list[float]:
        if values is None:
            if self.problem.sol_status not in (pulp.LpSolutionOptimal, pulp.LpSolutionIntegerFeasible):
                status = pulp.LpStatus[self.problem.status].lower()
                raise InputError(f"the problem has no solution to read: its status is {status!r}")
            values = {variable.name: variable.varValue or 0.0 for variable in self.problem.variables()}
        return [
            sum(direction * _value(values, variable.name) for variable, direction in unknown.expression.items())
            for unknown in self._unknowns
        ]

    def _from_weights(self, weights: Ints) -> Polynomial:
        blocks = primitive(weights).reshape(-1, len(self._family))
        return Polynomial.sparse(
            Terms(self._family), blocks[0] if len(blocks) == 1 else np.vstack([0 * blocks[0], blocks])
        )

    def _checked(self, polynomial: Polynomial) -> Polynomial:
        check_polynomial(self._concept, self._concept.space, polynomial, Budget())
        return polynomial


def _with_open_bounds(mps: str) -> str:
    """GLPK takes an integer variable to be at most 1 unless told otherwise, so say where there is no bound."""
    bounded = set(re.findall(r"^ UP BND +(\S+)", mps, re.MULTILINE))
    return re.sub(
        r"^ LO BND +(\S+).*\n",
        lambda line: line[0] + ("" if line[1] in bounded else f" PL BND       {line[1]}\n"),
        mps,
        flags=re.MULTILINE,
    )


def _value(values: Mapping[str, float], name: str) -> float:
    with suppress(TypeError, ValueError, OverflowError):
        if math.isfinite(value := float(values.get(name, 0))):
            return value
    raise InputError(f"the solution's value for {name} is not a finite number")


def to_pulp(
    concept: Concept | str,
    *,
    degree: int | None = None,
    terms: Sequence[Sequence[str]] | None = None,
    minimise: str | None = None,
    time_limit: float = DEFAULT_TIME_LIMIT,
    memory_limit: int | None = None,
) -> PulpModel:
    """Build the PuLP problem whose solutions separate a concept.

    By default it is the linear program at the least degree: p ≥ 1 on the positives and p ≤ −1 on the negatives,
    with the least sum of magnitudes, the constant's aside.

    Args:
        concept: a table, or a Boolean concept or formula text of at most 24 variables.
        degree: allow every term up to this degree.
        terms: allow the constant and these products, such as `[["a"], ["b"], ["a", "b"]]`.
        minimise: "weights" gives the integer program of least weights, for two classes.
        time_limit: in seconds, for finding the least degree and writing the problem; 60 by default.
        memory_limit: in bytes; half of the machine's memory by default.

    Returns:
        The problem, with the expression for each weight and the way back from a solution to a polynomial.

    Raises:
        InputError: the concept or an option cannot be used.
        LimitError: the least degree was not found in time, or the model would pass the memory limit.
    """
    options = Options.of(
        degree=degree, terms=terms, minimise=minimise, time_limit=time_limit, memory_limit=memory_limit
    )
    question, budget = options.question, options.budget()
    if question.minimise not in (None, Minimise.WEIGHTS):
        raise InputError(
            f"only least weights can be exported; fewest {minimise} is a series of programs, not one"
        )
    concept = list_if_narrow(dense_twin(as_concept(concept), "an exported model"), budget)
    if is_wide(concept):
        raise too_wide(concept, "an exported model")
    if question.minimise:
        check_two_classes(concept)
    if degree is None and terms is None:
        degree = _least_degree(concept, budget)
    family = family_of(concept.space, question, degree or 0, budget)
    rows, whole = inequalities_of(concept, family, budget), question.minimise is not None
    return PulpModel(concept, family, *build_problem(concept, family, rows, whole), whole)


def _least_degree(concept: Listed, budget: Budget) -> int:
    answer = search(concept, LEAST_DEGREE, budget)
    if answer.status is Status.INSEPARABLE:
        raise InputError("a point has two labels, so there is no least degree; give a degree", concept.name)
    if answer.degree is None:
        raise LimitError(f"{answer.reason} before the least degree was found; give a degree")
    return answer.degree
