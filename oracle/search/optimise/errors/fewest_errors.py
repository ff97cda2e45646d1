"""Fewest errors as an answer: at one degree or family, or at each degree up to one that reaches the floor.

The *floor* is the number of errors that equal rows with different labels force on any classifier. A degree
reaches it if it separates each point's commonest label, which the plain search decides much faster than a
search for errors would.
"""

from dataclasses import dataclass, replace

import numpy as np

from oracle.answers.answer import Answer, Status, blank_answer
from oracle.answers.families import family_of
from oracle.answers.proof.finder import Finder
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.question import Options, Question
from oracle.base.errors import LimitError
from oracle.base.limits import TABLE_ROWS, Budget
from oracle.base.wording import count
from oracle.check.optimum.measures import error_floor, evident_bound
from oracle.concepts.kinds import Listed, class_sizes
from oracle.concepts.terms import Terms
from oracle.search.bounds import Bounds
from oracle.search.least_degree import search
from oracle.search.optimise.errors.cores import Candidate, fewest_errors
from oracle.search.optimise.majority import majorities
from oracle.search.optimise.optimum import Bound, Certified, certified


def answer_errors(concept: Listed, options: Options, budget: Budget) -> Answer:
    if (points := len(concept.labels)) > TABLE_ROWS:  # half of them may be wrong, and are listed one by one
        budget.reserve(64 * points, "listing the errors")
        budget.expect(5e4 * points)
    if concept.space.tabular:
        budget.reserve(24 * points * len(concept.classes), "the scores of the classes")
    question, table = options.question, _ErrorTable(concept, options)
    if question.terms is not None or question.degree is not None:
        table.add(question, budget)
        table.improve(len(table.entries) - 1, budget)
        return table.answer(budget, every_degree=False)
    # Each degree gets a part of the time, so that the higher ones are reached; what is left goes round again.
    settled = True
    while settled and budget.remaining and not table.at_floor:
        settled = table.add(Question(len(table.entries)), budget)
        table.improve(len(table.entries) - 1, budget.share(1 / 3))
    unproved = [index for index, entry in enumerate(table.entries) if not entry.settled]
    for done, index in enumerate(unproved):
        table.improve(index, budget.share(1 / (len(unproved) - done)))
    return table.answer(budget, every_degree=True)


@dataclass(slots=True)
class _Entry:
    degree: int
    best: Candidate
    bound: Bound

    @property
    def settled(self) -> bool:
        return self.bound.value == self.best.errors


class _ErrorTable:
    """For each degree tried, the best candidate and a lower bound on the errors."""

    def __init__(self, concept: Listed, options: Options) -> None:
        self.concept, self.options = concept, options
        self.entries: list[_Entry] = []
        self._blank, self._floor = blank_answer(concept, options.question), error_floor(concept)
        self._majorities, self._constant, self._proved = majorities(concept), _best_constant(concept), Bounds()

    @property
    def at_floor(self) -> bool:
        return bool(self.entries) and self.entries[-1].best.errors == self._floor

    def add(self, question: Question, budget: Budget) -> bool:
        """Start an entry. False if a limit kept the plain search from telling whether it reaches the floor."""
        degree = question.degree or max(map(len, question.terms or ()), default=0)
        plain = search(self._majorities, question, budget.share(0.5))
        if plain.witness is not None:
            self._proved.record(plain.witness)
        candidate = self.entries[-1].best if self.entries else self._constant
        if plain.status is Status.SOLVED and plain.polynomial is not None:
            candidate = Candidate.of(self.concept, plain.polynomial)
        self.entries.append(_Entry(degree, candidate, Bound(self._evident(degree))))
        return plain.status is not Status.UNDECIDED

    def improve(self, index: int, budget: Budget) -> None:
        """Search at one degree. Its candidate serves higher degrees too, and its bound lower ones."""
        entry = self.entries[index]
        if entry.settled:
            return
        try:
            family = family_of(self._blank.space, self.options.question, entry.degree, budget)
        except (LimitError, MemoryError):
            return
        entry.best, entry.bound = fewest_errors(
            self.concept, family, entry.best, entry.bound, self.options.backend, budget
        )
        for higher in self.entries[index:]:
            higher.best = min(higher.best, entry.best, key=lambda each: each.errors)
        for lower in self.entries[:index]:
            lower.bound = max(lower.bound, entry.bound, key=lambda each: each.value)

    def answer(self, budget: Budget, every_degree: bool) -> Answer:
        """With `every_degree`, the answer is the lowest degree with the fewest errors, and lists them all."""
        entries = self.entries or [_Entry(0, self._constant, Bound(self._evident(0)))]
        chosen = min(entries, key=lambda entry: entry.best.errors)
        wrong, polynomial = tuple(chosen.best.wrong.tolist()), chosen.best.polynomial
        bounds = (self._proved.lower, None if wrong else polynomial.degree)
        answer = replace(self._blank, bounds=bounds, polynomial=polynomial, witness=self._proved.witness)
        if every_degree and not wrong and bounds != (chosen.degree, chosen.degree):
            return replace(answer, reason="a limit was reached before the least degree was proved")
        if self.options.question.terms is not None:
            chosen.degree = polynomial.degree
        results = [
            self._certified(entry, budget.share(1 / (len(entries) - done)))
            for done, entry in enumerate(entries)
        ]
        objectives = {result.objective.degree: result.objective for result in results}
        notes = [*answer.notes, *(note for result in results for note in result.notes)]
        if not all(objective.optimal for objective in objectives.values()):
            notes.append("a limit was reached before the fewest errors were proved; the best found are given")
        if every_degree and chosen.best.errors > self._floor:
            notes.append(
                f"a limit was reached before a degree was found that makes just {count(self._floor, 'error')}"
            )
        return replace(
            answer,
            status=Status.SOLVED,
            degree=chosen.degree,
            objective=objectives[chosen.degree],
            wrong=wrong,
            errors_by_degree=tuple(objectives.values()) if every_degree else (),
            certificates=tuple(each for result in results for each in result.certificates),
            other_polynomials=tuple(entry.best.polynomial for entry in entries if entry is not chosen),
            notes=tuple(notes),
        )

    def _certified(self, entry: _Entry, budget: Budget) -> Certified:
        return certified(entry.best.errors, entry.bound, self._evident(entry.degree), entry.degree, budget)

    def _evident(self, degree: int) -> int:
        return evident_bound(replace(self._blank, witness=self._proved.witness), self.concept, degree)


def _best_constant(concept: Listed) -> Candidate:
    classes, best = len(concept.classes), class_sizes(concept).argmax()
    weights = np.array([1 if best else -1]) if classes <= 2 else np.eye(classes, dtype=np.int64)[:, [best]]
    return Candidate.of(concept, Polynomial(Terms([()]), weights, Finder.STRUCTURE))
