"""Find the separator with the fewest terms, as a hitting set, starting from the plain search's polynomial.

With two classes an item is a term with a sign, since a core can then say which sign a term must have, and so
rules out more. With more classes an item is a term.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from oracle.answers.answer import Answer, Status
from oracle.answers.certificate import Certificate
from oracle.answers.families import family_of
from oracle.answers.proof.finder import Finder
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.question import Backend, Basis, Options
from oracle.base.arithmetic.integers import Bools, Floats, Ints, primitive, product
from oracle.base.errors import LimitError
from oracle.base.limits import Budget, limit_reason
from oracle.check.optimum.measures import count_terms
from oracle.concepts.kinds import Listed, class_sizes
from oracle.concepts.terms import Term
from oracle.search.least_degree import search
from oracle.search.linear.system import Dependency, Separator, System
from oracle.search.optimise.optimum import (
    Bound,
    Optimum,
    in_basis,
    sign_expansion,
    system_of,
    with_optimum,
)
from oracle.search.optimise.selection import Selection
from oracle.search.optimise.solvers.hitting import Core, HittingSet, close_gap


def fewest_terms(
    concept: Listed,
    family: Sequence[Term],
    basis: Basis,
    start: Polynomial,
    ceiling: int,
    backend: Backend,
    budget: Budget,
) -> Optimum:
    """Improve on `start`, which has `ceiling` terms in this basis. The result is always on 0/1 variables."""
    binary = system_of(concept, family, budget)
    signed = _SignSystem(binary, sign_expansion(family, binary.width, budget)) if basis is Basis.SIGN else None
    search = _Search(signed or binary, len(family), ceiling, budget)
    hitting, limit = HittingSet(np.ones(search.selection.count, np.int64), backend), None
    try:
        with suppress(LimitError, MemoryError):
            search.cores(np.ones(search.selection.count, bool), budget.share(0.5))
        close_gap(search, hitting, budget)
    except (LimitError, MemoryError) as reached:
        limit = limit_reason(reached)

    def prove(degree: int, budget: Budget) -> tuple[int, Certificate]:
        proved, cores = hitting.proof(budget)
        witnesses = tuple(binary.witness(search.dependencies[core], None) for core in cores)
        return proved.bound, Certificate(degree, proved.tree, witnesses=witnesses)

    bound = Bound(hitting.bound, prove)
    if search.weights is None:
        return Optimum(start, bound, limit)
    weights = product(signed.expansion, search.weights) if signed else search.weights
    return Optimum(binary.polynomial(Separator(primitive(weights), Finder.INTEGER_PROGRAM)), bound, limit)


class _Search:
    """The `Problem` for the hitting set. `weights` are the best so far, if any beat the ceiling."""

    def __init__(self, system: System, terms: int, ceiling: int, budget: Budget) -> None:
        term_of = np.arange(system.width) % terms
        self.selection = Selection(
            system, np.stack([term_of, term_of + terms * (system.width == terms)]), budget
        )
        self.value, self._terms = ceiling, terms
        self.weights: Ints | None = None
        self.dependencies: dict[Core, Dependency] = {}

    def cores(self, chosen: Bools, budget: Budget) -> list[Core]:
        result = self.selection.decide(chosen, budget)
        if not isinstance(result, Separator):
            result = self.selection.tightened(self.selection.core(result), budget) or result
            self.dependencies[core := self.selection.core(result)] = result
            return [core]
        self._keep(result)
        sizes = np.abs(result.weights).reshape(-1, self._terms).max(axis=0)
        lightest_first = sorted(self.selection.items_of(result.weights), key=lambda i: sizes[i % self._terms])
        if pruned := self.selection.pruned(lightest_first, budget):
            self._keep(pruned)
        return []

    def cuts(self, chosen: Floats) -> list[Core]:
        return []

    def _keep(self, separator: Separator) -> None:
        count = len(self.selection.items_of(separator.weights))
        if count < self.value:
            self.value, self.weights = count, separator.weights


@dataclass(frozen=True, slots=True)
class _SignSystem:
    """The same inequalities on weights of ±1 products, which `expansion` turns into those of 0/1 products."""

    binary: System
    expansion: Ints

    @property
    def width(self) -> int:
        return self.binary.width

    def seeds(self) -> list[int]:
        return self.binary.seeds()

    def rows(self, keys: list[int]) -> Ints:
        return product(self.binary.rows(keys), self.expansion)

    def violated(self, weights: Ints, most: int) -> list[int]:
        return self.binary.violated(product(self.expansion, weights), most)


def answer_terms(concept: Listed, options: Options, budget: Budget) -> Answer:
    question = options.question
    answer = search(concept, question, budget)
    if answer.status is not Status.SOLVED or answer.polynomial is None:
        return answer
    start = (
        answer.polynomial if class_sizes(concept).any() else replace(Polynomial.of({}), method=Finder.STRUCTURE)
    )
    best, ceiling = Optimum(start), count_terms(in_basis(start, question.basis, answer.space))
    try:
        if ceiling > 1:
            family = family_of(answer.space, question, answer.degree or 0, budget)
            best = fewest_terms(concept, family, question.basis, start, ceiling, options.backend, budget)
    except (LimitError, MemoryError) as limit:
        best = Optimum(start, limit=limit_reason(limit))
    counted = in_basis(best.polynomial, question.basis, answer.space)
    answer = replace(answer, sign_polynomial=counted if question.basis is Basis.SIGN else None)
    return with_optimum(answer, concept, best, count_terms(counted), budget)
