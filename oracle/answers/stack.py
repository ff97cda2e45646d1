"""Holds the answers for many small truth tables of one size in arrays, with a row for each table.

The answers for a run of items may mix rows of such stacks with single answers.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, TypeAlias, TypeGuard

import numpy as np

from oracle.answers.answer import Answer
from oracle.answers.classifiers.log_linear import LogLinearClassifier, ProbabilityTable
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.base.arithmetic.integers import Bools, Floats, Ints
from oracle.base.arithmetic.transforms import degrees_of_masks, masks_by_degree
from oracle.base.variants import variants
from oracle.concepts.formula import Formula
from oracle.concepts.space import BOOLEAN_CLASSES, Space
from oracle.concepts.terms import Terms

MOST_VARIABLES = 10
_MOST_GATES = 1000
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

    def verdict(self, row: int, name: str) -> Answer:
        """The answer without its proof and classifier."""
        return self._completions[self.choices[row]](name, None, None, None)

    def part(self, rows: slice) -> "AnswerStack":
        names = ("choices", "polynomials", "witnesses", "parameters", "log_tables", "method_choices")
        return replace(self, **{name: own[rows] for name in names if (own := getattr(self, name)) is not None})

    def _polynomial(self, row: int) -> Polynomial:
        assert self.polynomials is not None and self.masks is not None
        weights = self.polynomials[row]
        used = weights.nonzero()
        return Polynomial(Terms.from_masks(self.masks[used]), weights[used], self.finders[0][row])

    def _witness(self, row: int, degree: int) -> Witness:
        assert self.witnesses is not None
        weights = self.witnesses[row]
        (points,) = weights.nonzero()
        return Witness(degree, points, weights[points], None, self.finders[1][row])

    def _classifier(self, row: int, space: Space) -> LogLinearClassifier | None:
        if self.parameters is None:
            return None
        assert self.masks is not None and self.log_tables is not None
        (columns,) = self.classifier_terms[row].nonzero()
        logs = self.log_tables[row, :, :, None].copy() if self.orders[row] <= 1 else ()
        return LogLinearClassifier(
            space,
            BOOLEAN_CLASSES,
            _EQUAL_PRIORS.copy(),
            Terms.from_masks(self.masks[columns]),
            self.parameters[row].take(columns, axis=1),
            tuple([ProbabilityTable(None, table) for table in logs]),
        )

    @cached_property
    def finders(self) -> list[list[str | None]]:
        """What found each row's polynomial, and each row's witness. A message need not say."""
        if self.method_choices is None:
            return [[None] * len(self.choices)] * 2
        return [[self.methods[choice] for choice in choices] for choices in self.method_choices.T.tolist()]

    @cached_property
    def classifier_terms(self) -> Bools:
        """By row and term, whether the classifier uses it."""
        assert self.parameters is not None
        return np.asarray(np.logical_or(self.parameters[:, 0], self.parameters[:, 1]))

    @cached_property
    def orders(self) -> list[int]:
        """Of each row's classifier; 0 where there are none."""
        if self.parameters is None or self.masks is None:
            return [0] * len(self.choices)
        return list((self.classifier_terms * np.bitwise_count(self.masks)).max(axis=1).tolist())

    @cached_property
    def _completions(self) -> list[Callable[..., Answer]]:
        return [variants(verdict, "name", "polynomial", "witness", "classifier") for verdict in self.verdicts]


@cache
def masks_up_to(n: int, degree: int) -> Ints:
    """The terms of a stack whose upper bound is this degree."""
    return masks_by_degree(n)[: np.count_nonzero(degrees_of_masks(n) <= max(0, degree))]


def is_small_formula(item: object) -> TypeGuard[Formula]:
    """Whether it is quick to list, and its table fits a stack."""
    return (
        isinstance(item, Formula) and len(item.variables) <= MOST_VARIABLES and len(item.gates) <= _MOST_GATES
    )


Placed: TypeAlias = tuple[list[int], AnswerStack | Answer]
"""Answers with the positions of their items: a stack with a position for each row, or one answer with one."""


def unstacked(placed: Placed, names: Sequence[str]) -> Iterator[tuple[int, Answer]]:
    """Each position with its answer. `names` are the items', by position."""
    positions, found = placed
    if isinstance(found, Answer):
        return iter([(positions[0], found)])
    return ((position, found.answer(row, names[position])) for row, position in enumerate(positions))


class PlacedAnswers(Sequence[Answer]):
    """They leave their stacks only when one is asked for. A caller that can use the `parts` saves that."""

    def __init__(self, parts: list[Placed], names: list[str]) -> None:
        self.parts, self.names = parts, names

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, index: Any) -> Any:
        return self._answers[index]

    def __iter__(self) -> Iterator[Answer]:
        return iter(self._answers)

    @cached_property
    def _answers(self) -> list[Answer]:
        found = dict(pair for part in self.parts for pair in unstacked(part, self.names))
        return [found[position] for position in range(len(self))]
