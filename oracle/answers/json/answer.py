"""An answer as one line of JSON, and back. docs/answers.md describes the format.

A line stands on its own: a saved classifier predicts without the concept that it came from.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from functools import cache, partial
from operator import attrgetter
from typing import Any

from oracle.answers import validate
from oracle.answers.answer import Answer, AnyClassifier, Objective, Status
from oracle.answers.certificate import Certificate, Node
from oracle.answers.classifiers.posterior import PosteriorClassifier
from oracle.answers.json.classifier import (
    read_classes,
    read_classifier,
    read_posterior,
    write_classifier,
    write_posterior,
)
from oracle.answers.json.proof import read_polynomial
from oracle.answers.json.records import form_of, read_record, register, write_changed
from oracle.answers.json.space import read_space, write_space
from oracle.answers.json.values import Field, json_line
from oracle.answers.question import LEAST_DEGREE, Conflicts, Minimise, Question
from oracle.answers.schema import NO_SCOPE, Scope, field_specs
from oracle.base.errors import InputError
from oracle.concepts.space import BOOLEAN_CLASSES

FORMAT = 1

_HEAD = ("name", "space", "status", "degree", "bounds", "classes")
"""The fields that `write_answer` spells out. All others are optional, and written by their types."""
_ORDER = (
    *(
        "question",
        "polynomial",
        "sign_polynomial",
        "witness",
        "trade",
        "obstructions",
        "conflicts",
        "set_aside",
    ),
    *("classifier", "rung", "objective", "wrong", "errors_by_degree"),
)
"""The optional fields that come first on a line. The rest follow in the order of `Answer`."""

_KEYS = {field.name for field in fields(Answer)} - {"space"} | {
    "format",
    "variables",
    "columns",
    "reading",
    "groups",
    "posterior",
}

_PLAIN_NAME = re.compile(r"[ !#-\[\]-~]*")
"""Printable ASCII that JSON does not escape."""
_all_but_name = attrgetter(*(field.name for field in fields(Answer) if field.name != "name"))


def to_json(answer: Answer) -> str:
    """Write an answer as one line of JSON, without a line end.

    Args:
        answer: as `solve` or `from_json` returns it.
    """
    return json_line(write_answer(answer))


def to_json_lines(answers: Iterable[Answer]) -> Iterator[str]:
    """`to_json` of each. Without proofs, most answers of a batch differ from an earlier one only in name."""
    known: dict[object, tuple[object, str]] = {}
    for answer in answers:
        if (
            answer.polynomial is not None
            or answer.witness is not None
            or answer.space.tabular
            or not _PLAIN_NAME.fullmatch(answer.name)
        ):
            yield to_json(answer)
            continue
        head, rest = f'{{"format":{FORMAT},"name":"{answer.name}"', _all_but_name(answer)
        if (alike := known.get(answer.bounds)) is None or alike[0] != rest:
            alike = known[answer.bounds] = rest, to_json(answer).removeprefix(head)
        yield head + alike[1]


def write_answer(answer: Answer) -> dict[str, Any]:
    """What `json_line` takes. A part that is absent or has its default value is left out."""
    space = answer.space
    data: dict[str, Any] = {
        "format": FORMAT,
        "name": answer.name,
        "variables": space.variables,
        "status": answer.status,
        "degree": answer.degree,
        "bounds": answer.bounds,
    }
    if not space.boolean:
        data |= write_space(space)
    if answer.classes != BOOLEAN_CLASSES:
        data["classes"] = answer.classes
    scope, even_if_empty = Scope(space, answer.classes), _lists_asked_for(answer)
    for name, default, write in _optional_fields():
        value = getattr(answer, name)
        if value is default and not even_if_empty:  # the usual case, and a quick test
            continue
        if value != default or name in even_if_empty:
            data["posterior" if type(value) is PosteriorClassifier else name] = write(value, scope)
    return data


@cache
def _optional_fields() -> list[tuple[str, Any, Callable[[Any, Scope], Any]]]:
    """The name, the default and the writer of each, in the order of a line."""
    specs = {spec.name: spec for spec in field_specs(Answer) if spec.name not in _HEAD}
    ordered = [specs.pop(name) for name in _ORDER] + list(specs.values())
    return [(spec.name, spec.default, form_of(spec.kind).write) for spec in ordered]


def _lists_asked_for(answer: Answer) -> tuple[str, ...]:
    """The lists that are written even when empty, since the question asked for them."""
    if (question := answer.question) is LEAST_DEGREE:
        return ()
    set_aside = ("set_aside",) if question.conflicts is Conflicts.MAJORITY else ()
    counts_errors = answer.objective is not None and question.minimise is Minimise.ERRORS
    return (*set_aside, "wrong") if counts_errors else set_aside


def write_question(question: Question) -> dict[str, Any]:
    """The parts that differ from the default question."""
    return write_changed(question, NO_SCOPE)


def _write_any_classifier(classifier: AnyClassifier, _: Scope) -> dict[str, Any]:
    if isinstance(classifier, PosteriorClassifier):
        return write_posterior(classifier)
    return write_classifier(classifier)


def _write_objective(objective: Objective, _: Scope) -> dict[str, Any]:
    return {
        "value": objective.value,
        "bound": objective.bound,
        "optimal": objective.optimal,
        "rests_on_solver": objective.rests_on_solver,
        "degree": objective.degree,
    }


def _write_node(node: Node, _: Scope) -> dict[str, Any]:
    if node.unknown is None:
        return {"rows": node.rows, "multipliers": node.multipliers, "scale": node.scale}
    return {"unknown": node.unknown, "at_most": node.at_most}


def from_json(line: str | bytes) -> Answer:
    """Read an answer from a line of JSON. It is well formed, but not yet verified.

    Args:
        line: as `to_json` or `oracle solve --json` writes it.

    Raises:
        InputError: naming the first field that is malformed or contradicts another.
    """
    return _read_answer(Field.parse(line))


def read_nested_answer(field: Field) -> Answer:
    """An answer inside another result. Its fields are named as they would be on a line of its own."""
    return _read_answer(Field(field.value))


def unknown_fields(answer: Field) -> tuple[str, ...]:
    """The keys that reading passes over, such as a later release may add."""
    return tuple(sorted(answer.given_keys() - _KEYS))


def _read_answer(field: Field) -> Answer:
    if (version := field["format"].index()) > FORMAT:
        raise InputError(
            f"the answer has format {version}, but this version reads {FORMAT}; upgrade to read it"
        )
    if version != FORMAT:
        field["format"].expected(str(FORMAT))
    scope = Scope(read_space(field), field.optional("classes", read_classes) or BOOLEAN_CLASSES)
    degree = field.optional("degree", Field.index)
    lower, upper = field["bounds"].entries(2)
    polynomial = field.optional("polynomial", lambda given: read_polynomial(given, scope))
    posterior = {}
    if "posterior" in field:
        separator = field.passing(validate.posterior_polynomial, polynomial, "classifier" in field)
        posterior["classifier"] = read_posterior(field["posterior"], scope, separator)
    return read_record(
        Answer,
        field,
        scope,
        space=scope.space,
        classes=scope.classes,
        bounds=(lower.index(), None if upper.value is None else upper.index()),
        polynomial=polynomial,
        objective=field.optional("objective", lambda given: _read_objective(given, degree)),
        **posterior,
    )


def _read_distributions(field: Field, scope: Scope) -> AnyClassifier:
    classifier = read_classifier(scope.space, field)
    if classifier.classes != scope.classes:
        field["classes"].refuse("disagree with the answer's classes")
    return classifier


def _read_objective(field: Field, degree: int | None = None) -> Objective:
    """Its degree may be left out if it is the answer's `degree`."""
    objective = Objective(
        field["value"].integer(),
        field["bound"].integer(),
        field.optional("rests_on_solver", Field.flag) is not False,
        field["degree"].index() if "degree" in field or degree is None else degree,
    )
    field.agrees("optimal", Field.flag, objective.optimal, "the value and the bound")
    return objective


def parse_result(line: str | bytes) -> Field:
    """A line of another result than an answer. It must be in today's format, and not report an error."""
    field = Field.parse(line)
    if field["format"].index() != FORMAT:
        field["format"].expected(f"{FORMAT}, which this version reads")
    if field["status"].value == Status.ERROR:
        field.refuse(f"reports an error: {field['message'].text()}")
    return field


register(Answer, lambda answer, _: write_answer(answer), lambda field, _: read_nested_answer(field))
register(AnyClassifier, _write_any_classifier, _read_distributions)
register(Question, write_changed, lambda field, scope: read_record(Question, field, scope))
register(Certificate, write_changed, partial(read_record, Certificate))
register(Node, _write_node, partial(read_record, Node))
register(Objective, _write_objective, lambda field, _: _read_objective(field))
