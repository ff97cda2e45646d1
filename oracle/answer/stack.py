"""The answers for many small truth tables of one size, held in arrays with a row for each table."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from oracle.answer.answer import Answer
from oracle.arithmetic.integers import Floats, Ints
from oracle.classifier.log_linear import LogLinearClassifier, ProbabilityTable
from oracle.concept.space import BOOLEAN_CLASSES, Space
from oracle.concept.terms import Terms
from oracle.concept.variants import variants
from oracle.proof.polynomial import Polynomial
from oracle.proof.witness import Witness

MOST_VARIABLES = 10
_EQUAL_PRIORS = np.full(2, -math.log(2))


@dataclass(frozen=True, eq=False)
class AnswerStack:
    """Each row's answer is `verdicts[choices[row]]`, completed from whichever arrays there are.

    Attributes:
        verdicts: answers with a status and bounds, but no name, proof or classifier. Many rows share each.
        choices: for each row, the index of its verdict.
        masks: the terms to which the last axis of `polynomials` and of `parameters` refers.
        polynomials: weights by row and term. A verdict with no upper bound has no polynomial or classifier.
        witnesses: weights by row and point. A verdict whose lower bound is 0 has no witness.
        parameters: of classifiers with equal priors, by row, class and term.
        log_tables: log-probabilities by row, variable, class and value. They apply at order 1 only.
        methods: the names of what found the proofs.
        method_choices: by row, the index in `methods` for the polynomial and then for the witness.
    """

    verdicts: tuple[Answer, ...]
    choices: list[int]
    masks: Ints | None = None
    polynomials: Ints | None = None
    witnesses: Ints | None = None
    parameters: Floats | None = None
    log_tables: Floats | None = None
    methods: tuple[str, ...] = ()
    method_choices: Ints | None = None

    def answer(self, row: int, name: str) -> Answer:
        """It shares no array with the stack, which it would otherwise keep alive."""
        complete = self._completions[choice := self.choices[row]]
        if self.polynomials is None:
            return complete(name, None, None, None)
        verdict = self.verdicts[choice]
        lower, upper = verdict.bounds
        witness = self._witness(row, lower - 1) if lower else None
        if upper is None:
            return complete(name, None, witness, None)
        return complete(name, self._polynomial(row), witness, self._classifier(row, verdict.space))

    def part(self, rows: slice) -> "AnswerStack":
        names = ("choices", "polynomials", "witnesses", "parameters", "log_tables", "method_choices")
        return replace(self, **{name: own[rows] for name in names if (own := getattr(self, name)) is not None})

    def _polynomial(self, row: int) -> Polynomial:
        assert self.polynomials is not None and self.masks is not None
        weights = self.polynomials[row]
        used = weights.nonzero()
        return Polynomial(Terms.from_masks(self.masks[used]), weights[used], self._methods[0][row])

    def _witness(self, row: int, degree: int) -> Witness:
        assert self.witnesses is not None
        weights = self.witnesses[row]
        (points,) = weights.nonzero()
        return Witness(degree, points, weights[points], None, self._methods[1][row])

    def _classifier(self, row: int, space: Space) -> LogLinearClassifier | None:
        if self.parameters is None:
            return None
        assert self.masks is not None and self.log_tables is not None
        used, naive = self._usage
        (columns,) = used[row].nonzero()
        logs = self.log_tables[row, :, :, None].copy() if naive[row] else ()
        return LogLinearClassifier(
            space,
            BOOLEAN_CLASSES,
            _EQUAL_PRIORS.copy(),
            Terms.from_masks(self.masks[columns]),
            self.parameters[row].take(columns, axis=1),
            tuple([ProbabilityTable(None, table) for table in logs]),
        )

    @cached_property
    def _methods(self) -> list[list[str | None]]:
        """What found each row's polynomial, and each row's witness. A server of release 1 does not say."""
        if self.method_choices is None:
            return [[None] * len(self.choices)] * 2
        return [[self.methods[choice] for choice in choices] for choices in self.method_choices.T.tolist()]

    @cached_property
    def _usage(self) -> tuple[Ints, list[bool]]:
        """Which terms each classifier uses, and whether it is naive Bayes."""
        assert self.parameters is not None and self.masks is not None
        used = (self.parameters[:, 0] != 0) | (self.parameters[:, 1] != 0)
        return used, (used.dot(self.masks & self.masks - 1) == 0).tolist()

    @cached_property
    def _completions(self) -> list[Callable[..., Answer]]:
        return [variants(verdict, "name", "polynomial", "witness", "classifier") for verdict in self.verdicts]
