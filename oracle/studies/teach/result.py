"""What is asked of `teach`, and what it returns: a data set, or the reason why there is none."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, TypedDict, Unpack

import numpy as np

from oracle.answers.annotations import PointText
from oracle.answers.answer import Answer
from oracle.answers.question import normalise_limits, refuse_unknown
from oracle.answers.schema import Scope
from oracle.answers.validate import RULES, point_rule, require_field
from oracle.base.arithmetic.integers import Ints, integers
from oracle.base.errors import InputError
from oracle.base.limits import DEFAULT_TIME_LIMIT


class Lesson(StrEnum):
    """The kinds of data set that `teach` makes."""

    NOISE_FREE = "noise_free"
    DESCRIPTION = "description"
    NOISY = "noisy"
    MISLEADING = "misleading"


class TeachKeywords(TypedDict, total=False):
    """The keyword arguments that `teach` takes."""

    kind: str
    time_limit: float
    memory_limit: int | None


@dataclass(frozen=True, slots=True)
class TeachOptions:
    """What is asked of `teach`."""

    kind: Lesson = Lesson.NOISE_FREE
    time_limit: float = DEFAULT_TIME_LIMIT
    memory_limit: int | None = None

    def __post_init__(self) -> None:
        normalise_limits(self)

    @classmethod
    def of(cls, **given: Unpack[TeachKeywords]) -> TeachOptions:
        refuse_unknown(given, TeachKeywords)
        if not isinstance(kind := given.get("kind", Lesson.NOISE_FREE), str) or kind not in list(Lesson):
            raise InputError(f"kind must be one of {', '.join(Lesson)}, not {kind!r}")
        return cls(Lesson(kind), given.get("time_limit", DEFAULT_TIME_LIMIT), given.get("memory_limit"))


class Outcome(StrEnum):
    """The status of a `Teaching`, under the name that it has in the proto.

    Inseparable: the learner cannot recognise the concept at all. Impossible: no such data set exists.
    """

    SOLVED = "solved"
    INSEPARABLE = "inseparable"
    IMPOSSIBLE = "impossible"
    UNDECIDED = "undecided"


class Example(NamedTuple):
    """`copies` equal rows. Character i of `point` is variable i, and `label` is 1 for positive or 0."""

    point: str
    label: int
    copies: int


@dataclass(frozen=True, slots=True)
class Teaching:
    """A data set that was checked by learning from it.

    Attributes:
        order: that of the learner. It is 1, naive Bayes, but for noisy data about a concept of higher degree.
        misclassified: for a misleading description, a point that both learned classifiers get wrong.
        answer: the checked answer that the data were made from, or that proves the concept inseparable.
        reason: why there are no examples.
    """

    name: str
    variables: tuple[str, ...]
    kind: Lesson
    status: Outcome
    examples: tuple[Example, ...] = ()
    order: int = 1
    misclassified: PointText | None = None
    answer: Answer | None = field(default=None, repr=False)
    reason: str | None = None
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if bool(self.examples) != (self.status is Outcome.SOLVED):
            raise InputError("a teaching has examples exactly when it is solved")

    @property
    def rows(self) -> int:
        return sum(example.copies for example in self.examples)

    def arrays(self) -> tuple[Ints, Ints, Ints]:
        """The points, labels and counts: X, y and `sample_weight` in scikit-learn's terms."""
        bits = np.frombuffer("".join(example.point for example in self.examples).encode(), np.uint8) - ord("0")
        return (
            bits.reshape(len(self.examples), len(self.variables)).astype(np.int64),
            integers(example.label for example in self.examples),
            integers(example.copies for example in self.examples),
        )


def _example(example: Example, scope: Scope) -> Example:
    point_rule(example.point, scope, "point")
    require_field(example.label in (0, 1), "must be 0 or 1", "label")
    require_field(example.copies >= 1, "must be at least 1", "count")
    return example


RULES[Example] = _example
