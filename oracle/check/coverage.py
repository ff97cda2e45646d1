"""What becomes of each field of a result: it is checked, or reported as taken on trust, or a mere remark.

`COVERAGE` has an entry for each record that a result can hold; a study adds its own beside its audit. After
adding a field, name it there:

- under `checked`, once a check rejects every false value of it. Records inside it need entries of their own;
- under `trusted`, with the claim that it makes. If only some values lack a proof, name it under both;
- under `remarks`, if it claims nothing about the concept.

A field that is named nowhere is reported as unchecked, and fails tests/check/test_coverage.py.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cache
from typing import Any, NamedTuple

from oracle.answers.answer import Answer, Objective, Obstruction
from oracle.answers.certificate import Certificate, Node
from oracle.answers.classifiers.gaussian import GaussianClassifier
from oracle.answers.classifiers.log_linear import LogLinearClassifier, ProbabilityTable
from oracle.answers.classifiers.mixed import MixedNaiveBayes
from oracle.answers.classifiers.posterior import PosteriorClassifier
from oracle.answers.overfitting import Chance
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.answers.question import Minimise, Question
from oracle.check.classifier.posterior import naive_bayes_decides
from oracle.check.optimum.measures import error_floor
from oracle.concepts.kinds import ListedOrWide, is_wide
from oracle.concepts.space import Column, Group, Space


class Trust(NamedTuple):
    """A `claim` that has no proof when the condition holds. That is given the record and its concept."""

    claim: str
    condition: Callable[[Any, ListedOrWide], object] = lambda record, concept: True


@dataclass(frozen=True)
class Coverage:
    """`checked` and `remarks` are the names of fields, with spaces between them."""

    checked: str
    remarks: str = ""
    trusted: Mapping[str, Trust] = field(default_factory=dict)

    @property
    def names(self) -> set[str]:
        return {*self.checked.split(), *self.remarks.split(), *self.trusted}


class Report(NamedTuple):
    """What a check that passed did not cover: claims as "field: what it claims", and the names of remarks."""

    unchecked: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()


def _degree_is_unproved(answer: Answer, concept: ListedOrWide) -> bool:
    """Asked for the fewest errors at any degree, an answer names the first degree that reaches the floor."""
    question, objective = answer.question, answer.objective
    if question.minimise is not Minimise.ERRORS or (question.degree, question.terms) != (None, None):
        return False
    if objective is None or not answer.wrong or is_wide(concept):
        return False  # with no error, the bounds prove the degree
    below = [entry.bound for entry in answer.errors_by_degree if entry.degree == objective.degree - 1]
    least = objective.degree == 0 or max(below, default=0) > objective.value
    return not least or objective.value != error_floor(concept)


def _has_uncounted_errors(answer: Answer, _: ListedOrWide) -> bool:
    """Whether some degree has no polynomial to show its errors. At degree 0, counting does."""
    return not answer.other_polynomials and any(
        entry != answer.objective and (entry.degree or entry.rests_on_solver or not entry.optimal)
        for entry in answer.errors_by_degree
    )


COVERAGE: dict[type, Coverage] = {
    Answer: Coverage(
        "space status degree bounds polynomial witness classifier classes question conflicts rung objective "
        "wrong errors_by_degree sign_polynomial obstructions set_aside certificates other_polynomials chance "
        "trade",
        remarks="name reason message notes held_out",
        trusted={
            "degree": Trust(
                "no higher degree makes fewer errors, and no lower one as few", _degree_is_unproved
            ),
            "errors_by_degree": Trust("the other degrees reach these numbers of errors", _has_uncounted_errors),
        },
    ),
    Chance: Coverage("rows terms terms_is_bound probability uneven"),
    Question: Coverage("degree terms model minimise basis conflicts all_degrees"),
    Space: Coverage("variables columns groups", remarks="reading rules"),
    Column: Coverage("name levels places indicates"),
    Group: Coverage("members negated"),
    Polynomial: Coverage("terms weights", remarks="method"),
    Witness: Coverage("degree points weights rivals", remarks="method"),
    Certificate: Coverage("degree tree order examples witnesses"),
    Node: Coverage("unknown at_most rows multipliers scale"),
    Obstruction: Coverage("pairs witness"),
    Objective: Coverage(
        "value bound rests_on_solver degree",
        trusted={"bound": Trust("no separator does better", lambda objective, _: objective.rests_on_solver)},
    ),
    LogLinearClassifier: Coverage("space classes log_priors terms parameters tables"),
    ProbabilityTable: Coverage("parent log_probabilities"),
    GaussianClassifier: Coverage("space classes log_priors means covariances scale floor"),
    PosteriorClassifier: Coverage(
        "space classes polynomial scale naive_bayes floor",
        trusted={
            "naive_bayes": Trust(
                "it gets right even the rows that are within its rounding error of a tie",
                lambda posterior, concept: not naive_bayes_decides(concept, posterior),
            )
        },
    ),
    MixedNaiveBayes: Coverage("space classes log_priors log_probabilities means variances"),
}

_UNKNOWN = Trust("the checker does not know this field")


def report_on(result: object, concept: ListedOrWide) -> Report:
    """For a result that has passed its check against the concept. A field that is absent claims nothing."""
    found = dict.fromkeys(_uncovered(result, concept, ""))
    unchecked = tuple(f"{path}: {claim}" for path, claim in found if claim)
    return Report(unchecked, tuple(path for path, claim in found if not claim))


def _uncovered(record: Any, concept: ListedOrWide, path: str) -> Iterator[tuple[str, str | None]]:
    """The path of each field that is trusted, with its claim; and of each remark, with None."""
    for name, default, checked, trust in _rules(record.__class__):
        value = getattr(record, name)
        parts = value if value.__class__ is tuple else (value,)
        if value is None or (not parts and default == ()):
            continue
        if trust is not None and trust.condition(record, concept):
            yield path + name, trust.claim
        if not checked and trust is None and (name != "name" or value != concept.name):
            yield name if name == "reading" else path + name, None  # a result and its models share one reading
        if checked and parts and _is_visited(parts[0].__class__, trust is not None):
            key = "posterior" if value.__class__ is PosteriorClassifier else name  # as it is in JSON
            for part in parts:
                yield from _uncovered(part, concept, f"{path}{key}.")


@cache
def _rules(kind: Any) -> list[tuple[str, object, bool, Trust | None]]:
    """Each field's name and default, whether it is checked, and what of it is trusted. A remark is neither."""
    coverage, rules = COVERAGE.get(kind, Coverage("")), []
    for each in fields(kind):
        if (kind, each.name) == (Space, "rules"):  # it is not saved, so a reader would not know the name
            continue
        trust = coverage.trusted.get(each.name) if each.name in coverage.names else _UNKNOWN
        rules.append((each.name, each.default, each.name in coverage.checked.split(), trust))
    return rules


@cache
def _is_visited(kind: Any, partly_trusted: bool) -> bool:
    """A record with no entry is covered by the trust that its field declares, if there is one."""
    return is_dataclass(kind) and (kind in COVERAGE or not partly_trusted)
