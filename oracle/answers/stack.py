"""Holds the answers for many small truth tables of one size in arrays, with a row for each table.

The answers for a run of items may mix rows of such stacks with single answers.
"""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, NamedTuple, TypeAlias, TypeGuard

import numpy as np

from oracle.answers.answer import Answer
from oracle.answers.certificate import Certificate, Node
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
_OWN_FIELDS = ("name", "space", "polynomial", "witness", "classifier", "certificates")
_EQUAL_PRIORS = np.full(2, -math.log(2))


class StackCertificates(NamedTuple):
    """Certificates of least weights at degree 1 whose trees are single leaves, with a row for each table.

    Attributes:
        orders: the variables by falling weight.
        multipliers: one for each step of the order, and then one for each point.
        scales: their denominators.
    """

    orders: Ints
    multipliers: Ints
    scales: Ints

    def select(self, rows: Ints | slice) -> "StackCertificates":
        return StackCertificates(*(part[rows] for part in self))

    def certificate(self, row: int) -> Certificate:
        multipliers, steps = self.multipliers[row], self.orders.shape[1] - 1
        used = multipliers.nonzero()[0].tolist()
        examples = tuple([place - steps for place in used if place >= steps])
        rows = (*used[: len(used) - len(examples)], *range(steps, steps + len(examples)))
        leaf = Node(rows=rows, multipliers=tuple(multipliers[used].tolist()), scale=int(self.scales[row]))
        return Certificate(1, (leaf,), tuple((self.orders[row] + 1).tolist()), examples)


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
        certificates: of least weights. A verdict whose objective is below 2 needs none, and has none.
        variables: each row's own, where they are not its verdict's, as for the cuts of a netlist.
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
    certificates: StackCertificates | None = None
    variables: list[tuple[str, ...]] | None = None

    def answer(self, row: int, name: str) -> Answer:
        """It shares no array with the stack, which it would otherwise keep alive."""
        if self.polynomials is None:
            return self.verdict(row, name)
        complete, verdict = self._completions[choice := self.choices[row]], self.verdicts[choice]
        (lower, upper), space = verdict.bounds, self._space(row)
        witness = self._witness(row, lower - 1) if lower else None
        if upper is None:
            return complete(name, space, None, witness, None, ())
        certificates: tuple[Certificate, ...] = ()
        if self.certificates is not None and verdict.objective is not None and verdict.objective.bound > 1:
            certificates = (self.certificates.certificate(row),)
        return complete(name, space, self._polynomial(row), witness, self._classifier(row, space), certificates)

    def verdict(self, row: int, name: str) -> Answer:
        """The answer without its proof and classifier."""
        return self._completions[self.choices[row]](name, self._space(row), None, None, None, ())

    def part(self, rows: slice) -> "AnswerStack":
        names = (
            "choices",
            "polynomials",
            "witnesses",
            "parameters",
            "log_tables",
            "method_choices",
            "variables",
        )
        parts = {name: own[rows] for name in names if (own := getattr(self, name)) is not None}
        return replace(self, **parts, certificates=self.certificates and self.certificates.select(rows))

    def with_named_verdicts(self) -> "AnswerStack":
        """The same answers, with every row's variables in its verdict."""
        if self.variables is None:
            return self
        kinds = list(zip(self.choices, self.variables, strict=True))
        choices, rows = numbered(kinds)
        verdicts = tuple([self.verdict(row, "") for row in rows])
        return replace(self, verdicts=verdicts, choices=choices, variables=None)

    def _space(self, row: int) -> Space:
        return self.verdicts[self.choices[row]].space if self.variables is None else Space(self.variables[row])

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
        return [variants(verdict, *_OWN_FIELDS) for verdict in self.verdicts]


def numbered(keys: Sequence[Hashable]) -> tuple[list[int], list[int]]:
    """A number for each key, the same for equal keys; and for each number, the place of one key that has it."""
    places = dict(zip(keys, range(len(keys)), strict=True))
    if len(places) == len(keys):
        return list(range(len(keys))), list(places.values())
    numbers = dict(zip(places, range(len(places)), strict=True))
    return list(map(numbers.__getitem__, keys)), list(places.values())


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
