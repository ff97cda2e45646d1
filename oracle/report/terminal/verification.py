"""The summary of `oracle verify`: which questions were verified, and what was left unchecked."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Protocol

from oracle.answers.answer import Answer
from oracle.answers.question import Basis, Conflicts, Minimise, Model, Question
from oracle.base.wording import count, shorten
from oracle.check.coverage import Report

_MODELS = {
    Model.POLYNOMIAL: "the least degree",
    Model.TAN: "whether tree-augmented naive Bayes will do",
    Model.GAUSSIAN: "the lowest Gaussian model",
}
_GOALS = {
    Minimise.WEIGHTS: "the least weights",
    Minimise.TERMS: "the fewest terms",
    Minimise.ERRORS: "the fewest errors",
}


class _Asked(Protocol):
    """An answer, or the diagnosis of a regression."""

    @property
    def question(self) -> Question: ...


def question_text(result: _Asked) -> str:
    """Say what was asked. An answer proves only that, so the reader must be able to see it."""
    return _question_text(result.question, not isinstance(result, Answer))


@lru_cache(maxsize=16)
def _question_text(question: Question, regression: bool) -> str:
    family = None
    if question.degree is not None:
        family = f"degree {question.degree}"
    elif question.terms is not None:
        family = f"the terms {shorten(', '.join(['1', *map('*'.join, question.terms)]), 200)}"
    if regression:
        text = f"whether a logistic regression with {family} has finite estimates"
    elif question.minimise is None:
        text = f"whether {family} will do" if family else _MODELS[question.model]
    else:
        goal = _GOALS[question.minimise] + " on ±1 variables" * (question.basis is Basis.SIGN)
        unless_given = (
            "any degree" if question.minimise is Minimise.ERRORS or question.all_degrees else "the least degree"
        )
        text = f"{goal} with {family or unless_given}"
    return text + ", once the majority rule has set conflicts aside" * (
        question.conflicts is Conflicts.MAJORITY
    )


class Tally:
    """Counts the questions and the unchecked claims of the answers that passed their check."""

    def __init__(self) -> None:
        self._questions: Counter[str] = Counter()
        self._claims: Counter[str] = Counter()
        self._remarks: set[str] = set()
        self._trusting = 0

    def add(self, question: str, report: Report) -> None:
        self._questions[question] += 1
        # To a reader, the record of how a table was read is one of its notes.
        self._remarks.update("notes" if name == "reading" else name for name in report.remarks)
        if report.unchecked:
            self._claims.update(report.unchecked)
            self._trusting += 1

    def lines(self, counts: str) -> Iterator[str]:
        """The last is `counts`, which is qualified if anything was taken on trust."""
        for question, answers in self._questions.items():
            yield f"Question: {question} ({count(answers, 'answer')})"
        for claim, answers in self._claims.items():
            yield f"Unchecked, and taken on trust: {claim} ({count(answers, 'answer')})"
        if self._remarks:
            yield f"Remarks, which are no part of a proof: {', '.join(sorted(self._remarks))}"
        yield counts + f"; {count(self._trusting, 'answer')} with unchecked claims" * bool(self._trusting)
