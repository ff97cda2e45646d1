"""The result of a question about one concept, with the rules for which of its fields go together."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from oracle.answers.annotations import AxisPairs, BigInt, Examples
from oracle.answers.certificate import Certificate
from oracle.answers.classifiers.gaussian import GaussianClassifier
from oracle.answers.classifiers.log_linear import LogLinearClassifier
from oracle.answers.classifiers.posterior import PosteriorClassifier
from oracle.answers.held_out import HeldOut
from oracle.answers.overfitting import Chance
from oracle.answers.printable import Printable
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.answers.question import LEAST_DEGREE, Basis, Conflicts, Detail, Minimise, Model, Question
from oracle.base.errors import InputError
from oracle.base.wording import listing, quote
from oracle.concepts.formats.cells.levels import LevelFinder, is_missing_number
from oracle.concepts.formats.encoding import encode
from oracle.concepts.kinds import Concept
from oracle.concepts.reading import Reading, guesses_in
from oracle.concepts.space import BOOLEAN_CLASSES, Classes, Space, own_labels

AnyClassifier: TypeAlias = LogLinearClassifier | GaussianClassifier | PosteriorClassifier


class Status(StrEnum):
    SOLVED = "solved"
    INSEPARABLE = "inseparable"
    UNDECIDED = "undecided"
    ERROR = "error"


class Rung(StrEnum):
    """The Gaussian models, weakest first. The constant one needs no columns: there is a single class."""

    CONSTANT = "constant"
    SHARED = "shared_covariance"
    NAIVE = "naive_bayes"
    FULL = "full_covariance"


@dataclass(frozen=True, slots=True)
class Objective:
    """The best `value` found at `degree`, and a lower `bound` on any other.

    The bound follows from counting or from the answer's certificate of that degree, unless it
    `rests_on_solver`: a limit then left it as an integer solver's word, which `verify` cannot check.
    """

    value: BigInt
    bound: BigInt
    rests_on_solver: bool
    degree: int

    @property
    def optimal(self) -> bool:
        return self.value == self.bound


@dataclass(frozen=True, slots=True)
class Obstruction:
    """Every separator of degree 2 joins one of these `pairs` of axes: the witness rules out all other terms."""

    pairs: AxisPairs
    witness: Witness


@dataclass(frozen=True, slots=True, repr=False)
class Answer(Printable):
    """What was proved about a concept. `FIELD_RULES`, below, says which of the optional fields go together.

    Attributes:
        space: gives the terms their meaning. `variables` are its names.
        degree: when solved, the least degree; or, if the question fixed a degree or a family, that one's.
            Over all degrees, it is that of the best separator.
        bounds: on the least degree. The witness proves the lower and the polynomial the upper.
        classifier: class distributions that recognise the concept. With numeric columns, or where a limit
            was reached, it is a `PosteriorClassifier`: the class probabilities that the polynomial gives.
        conflicts: why no degree will do: each entry is the lines of equal rows with different labels,
            or one Boolean point that has both labels.
        rung: the lowest Gaussian model that separates the rows. The witness is against the one below.
        objective: what `minimise` reached. For errors, `wrong` lists the lines or points given up, and
            `errors_by_degree` has an entry for each degree tried.
        sign_polynomial: a multiple of `polynomial` on products of ±1 variables, where those were counted.
        obstructions: why no tree of pairs will do: no forest holds a pair from each.
        reason: which limit left the answer undecided.
        message: what was wrong with the input.
        notes: how the input was read, and anything that the answer leaves out.
        set_aside: the lines or points that the majority rule leaves out. All else is about the rest.
        chance: for a table or a partly labelled concept that was fitted, whether random labels would be too.
        certificates: the proofs of the objectives' bounds, by rising degree, where counting does not give them.
        other_polynomials: for each entry of `errors_by_degree` but the objective, one with so many errors.
        trade: for a game whose witness is against a higher degree, two coalitions against two at degree 1.
        held_out: for a table, the accuracy on rows that the fit did not see. Those also fit the probabilities.
    """

    name: str
    space: Space
    status: Status
    degree: int | None = None
    bounds: tuple[int, int | None] = (0, None)
    polynomial: Polynomial | None = None
    witness: Witness | None = None
    classifier: AnyClassifier | None = None
    classes: Classes = BOOLEAN_CLASSES
    question: Question = LEAST_DEGREE
    conflicts: tuple[Examples, ...] = ()
    rung: Rung | None = None
    objective: Objective | None = None
    wrong: Examples = ()
    errors_by_degree: tuple[Objective, ...] = ()
    sign_polynomial: Polynomial | None = None
    obstructions: tuple[Obstruction, ...] = ()
    reason: str | None = None
    message: str | None = None
    notes: tuple[str, ...] = ()
    set_aside: Examples = ()
    chance: Chance | None = None
    certificates: tuple[Certificate, ...] = ()
    other_polynomials: tuple[Polynomial, ...] = ()
    trade: Witness | None = None
    held_out: HeldOut | None = None

    def __post_init__(self) -> None:
        if (self.degree is None) == (self.status is Status.SOLVED):
            raise InputError("an answer has a degree exactly when it is solved")

    def __repr__(self) -> str:
        degree = f"bounds={self.bounds}" if self.degree is None else f"degree={self.degree}"
        return f"<Answer {self.name!r}: {self.status}, {degree}>"

    @classmethod
    def error(cls, name: str, message: str) -> Answer:
        return cls(name, Space(()), Status.ERROR, message=message)

    @property
    def variables(self) -> tuple[str, ...]:
        return self.space.variables

    @property
    def warnings(self) -> tuple[str, ...]:
        """The guesses about the input on which a saved answer rests. A new answer rests on none."""
        return guesses_in(self.notes)

    @property
    def reading(self) -> Reading | None:
        """How the table was read, if the answer is about one."""
        return self.space.reading

    def predict(self, points: Iterable[Any], *, labels: Iterable[Any] | None = None) -> list[Any]:
        """The class that the polynomial gives each point, in exact arithmetic. A tie goes to the first.

        The classes are the labels that `from_rows` was given, and a file's are text. Give `labels`, such as a
        column read by pandas, to get the matching ones of those.
        """
        if self.polynomial is None:
            raise InputError(f"the answer for {self.name!r} has no polynomial")
        scores = self.polynomial.scores(self.space, encode(self.space, points))
        classes = own_labels(self.space, self.classes) if labels is None else labels_among(self.classes, labels)
        return [classes[min(best, len(classes) - 1)] for best in scores.argmax(axis=1)]

    def trimmed(self, detail: Detail) -> Answer:
        """Without the parts that this level of detail leaves out."""
        return cleared(self, fields_beyond(detail))


@dataclass(frozen=True, slots=True)
class FieldRule:
    """When an answer may have one of its optional fields.

    Attributes:
        detail: the least detail that keeps the field.
        status: the only status that has it, or None for any.
        asked: whether a question calls for it.
    """

    detail: Detail = Detail.DEGREE
    status: Status | None = None
    asked: Callable[[Question], bool] = lambda question: True

    def allows(self, answer: Answer) -> bool:
        return self.status in (None, answer.status) and self.asked(answer.question)


FIELD_RULES = {
    "polynomial": FieldRule(Detail.PROOF),
    "witness": FieldRule(Detail.PROOF),
    "trade": FieldRule(Detail.PROOF),
    "classifier": FieldRule(Detail.FULL),
    "held_out": FieldRule(Detail.PROOF),
    "rung": FieldRule(status=Status.SOLVED, asked=lambda q: q.model is Model.GAUSSIAN),
    "objective": FieldRule(status=Status.SOLVED, asked=lambda q: q.minimise is not None),
    "wrong": FieldRule(status=Status.SOLVED, asked=lambda q: q.minimise is Minimise.ERRORS),
    "errors_by_degree": FieldRule(status=Status.SOLVED, asked=lambda q: q.minimise is Minimise.ERRORS),
    "sign_polynomial": FieldRule(Detail.PROOF, Status.SOLVED, lambda q: q.basis is Basis.SIGN),
    "obstructions": FieldRule(Detail.PROOF, Status.INSEPARABLE, lambda q: q.model is Model.TAN),
    "set_aside": FieldRule(asked=lambda q: q.conflicts is Conflicts.MAJORITY),
    "certificates": FieldRule(Detail.PROOF, Status.SOLVED, lambda q: q.minimise is not None),
    "other_polynomials": FieldRule(Detail.PROOF, Status.SOLVED, lambda q: q.minimise is Minimise.ERRORS),
}
"""A field that is not listed may be in any answer. `verify` rejects an answer that breaks a rule."""

_DEFAULTS: dict[str, Any] = {field.name: field.default for field in fields(Answer)}


@cache
def fields_beyond(detail: Detail) -> tuple[str, ...]:
    """The fields that this level of detail leaves out."""
    levels = list(Detail)
    return tuple(name for name, rule in FIELD_RULES.items() if levels.index(rule.detail) > levels.index(detail))


def misplaced_fields(answer: Answer) -> list[str]:
    """The fields that the answer has, although its question or its status does not allow them."""
    return [name for name, rule in FIELD_RULES.items() if _is_given(answer, name) and not rule.allows(answer)]


def cleared(answer: Answer, names: Sequence[str]) -> Answer:
    """With these fields back at their defaults."""
    defaults = {name: _DEFAULTS[name] for name in names if _is_given(answer, name)}
    return replace(answer, **defaults) if defaults else answer


def _is_given(answer: Answer, name: str) -> bool:
    value, default = getattr(answer, name), _DEFAULTS[name]
    return value is not default and value != default


def blank_answer(concept: Concept, question: Question, reason: str | None = None) -> Answer:
    """An undecided answer that claims nothing, to be filled in with `dataclasses.replace`."""
    return Answer(
        concept.name,
        concept.space,
        Status.UNDECIDED,
        classes=concept.classes,
        question=question,
        reason=reason,
        notes=concept.notes,
    )


def labels_among(classes: Classes, labels: Iterable[Any]) -> list[Any]:
    """For each class, the one of these labels that it was made from."""
    if isinstance(labels, str) or not isinstance(labels, Iterable):
        raise InputError("`labels` must hold the labels that the table was made from, such as y")
    names = tuple(map(str, classes))
    finder = LevelFinder(names, any_case=True)
    found: list[dict[Any, None]] = [{} for _ in classes]
    for label in dict.fromkeys(np.asarray(labels).ravel() if hasattr(labels, "__array__") else labels):
        text = label.decode(errors="replace") if isinstance(label, bytes) else str(label)
        index = finder.find(text.strip())
        if index is None and names[0] == f"not {names[-1]}" and not is_missing_number(text):
            index = 0
        if index is not None:
            found[index][label] = None
    for name, own in zip(map(str, classes), found, strict=True):
        if not own:
            raise InputError(f"none of the labels is the class {quote(name)}; give a label for every class")
        if len(own) > 1 and name == f"not {classes[-1]}":
            raise InputError(
                f"the class {quote(name)} stands for several labels ({listing(map(str, own))});"
                f" leave out `labels`, and compare with {quote(str(classes[-1]))}"
            )
    return [next(iter(own)) for own in found]
