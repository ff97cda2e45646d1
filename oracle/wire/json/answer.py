"""An answer as one line of JSON, and back. docs/answers.md describes the format.

A line stands on its own: a saved classifier predicts without the concept that it came from.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import fields
from functools import partial
from operator import attrgetter
from typing import Any

from oracle.answer.answer import Answer, AnyClassifier, Objective, Obstruction, Rung, Status
from oracle.answer.question import LEAST_DEGREE, Basis, Conflicts, Minimise, Model, Question
from oracle.classifier.posterior import PosteriorClassifier
from oracle.concept.space import BOOLEAN_CLASSES, Classes, Space
from oracle.errors import InputError
from oracle.proof.polynomial import Polynomial
from oracle.wire.json.classifier import (
    read_classes,
    read_classifier,
    read_posterior,
    write_classifier,
    write_posterior,
)
from oracle.wire.json.proof import read_polynomial, read_witness, write_polynomial, write_witness
from oracle.wire.json.space import read_examples, read_space, write_examples, write_space
from oracle.wire.json.values import Field, json_line

FORMAT = 1

_PLAIN_NAME = re.compile(r"[ !#-\[\]-~]*")
"""Printable ASCII that JSON does not escape."""
_all_but_name = attrgetter(*(field.name for field in fields(Answer) if field.name != "name"))


def to_json(answer: Answer) -> str:
    """The answer as one line of JSON, without a line end."""
    return json_line(write_answer(answer))


def to_json_lines(answers: Iterable[Answer]) -> Iterator[str]:
    """`to_json` of each. Without proofs, most answers of a batch differ from an earlier one only in name."""
    known: dict[object, tuple[object, str]] = {}
    for answer in answers:
        if (
            answer.polynomial is not None
            or answer.witness is not None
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
    if answer.question is not LEAST_DEGREE and (question := write_question(answer.question)):
        data["question"] = question
    _add_proof(data, answer)
    _add_findings(data, answer)
    return data


def _add_proof(data: dict[str, Any], answer: Answer) -> None:
    space, classes = answer.space, answer.classes
    if answer.polynomial is not None:
        data["polynomial"] = write_polynomial(space, answer.polynomial)
    if answer.sign_polynomial is not None:
        data["sign_polynomial"] = write_polynomial(space, answer.sign_polynomial)
    if answer.witness is not None:
        data["witness"] = write_witness(space, classes, answer.witness)
    if answer.obstructions:
        data["obstructions"] = [
            {"pairs": obstruction.pairs, "witness": write_witness(space, classes, obstruction.witness)}
            for obstruction in answer.obstructions
        ]
    if answer.conflicts:
        data["conflicts"] = [write_examples(space, conflict) for conflict in answer.conflicts]
    if answer.question.conflicts is Conflicts.MAJORITY or answer.set_aside:
        data["set_aside"] = write_examples(space, answer.set_aside)
    if isinstance(answer.classifier, PosteriorClassifier):
        data["posterior"] = write_posterior(answer.classifier)
    elif answer.classifier is not None:
        data["classifier"] = write_classifier(answer.classifier)


def _add_findings(data: dict[str, Any], answer: Answer) -> None:
    if answer.rung is not None:
        data["rung"] = answer.rung
    if answer.objective is not None:
        data["objective"] = write_objective(answer.objective)
    if answer.wrong or (answer.objective is not None and answer.question.minimise is Minimise.ERRORS):
        data["wrong"] = write_examples(answer.space, answer.wrong)
    if answer.errors_by_degree:
        data["errors_by_degree"] = [write_objective(objective) for objective in answer.errors_by_degree]
    if answer.reason is not None:
        data["reason"] = answer.reason
    if answer.message is not None:
        data["message"] = answer.message
    if answer.notes:
        data["notes"] = answer.notes


def write_question(question: Question) -> dict[str, Any]:
    """The parts that differ from the default question."""
    return {
        key: value
        for key in ("degree", "terms", "model", "minimise", "basis", "conflicts")
        if (value := getattr(question, key)) != getattr(LEAST_DEGREE, key)
    }


def write_objective(objective: Objective) -> dict[str, Any]:
    return {
        "value": objective.value,
        "bound": objective.bound,
        "optimal": objective.optimal,
        "rests_on_solver": objective.rests_on_solver,
        "degree": objective.degree,
    }


def from_json(line: str | bytes) -> Answer:
    """The answer that a line of JSON holds. It is well formed, but not yet verified.

    Raises:
        InputError: naming the first field that is malformed or contradicts another.
    """
    return _read_answer(Field.parse(line))


def read_nested_answer(field: Field) -> Answer:
    """An answer inside another result. Its fields are named as they would be on a line of its own."""
    return _read_answer(Field(field.value))


def _read_answer(field: Field) -> Answer:
    if (version := field["format"].index()) > FORMAT:
        raise InputError(
            f"the answer has format {version}, but this version reads {FORMAT}; upgrade to read it"
        )
    if version != FORMAT:
        field["format"].expected(str(FORMAT))
    space = read_space(field)
    classes = field.optional("classes", read_classes) or BOOLEAN_CLASSES
    degree = field.optional("degree", Field.index)
    lower, upper = field["bounds"].entries(2)
    polynomial, examples = partial(read_polynomial, space, classes), partial(read_examples, space)
    separator = field.optional("polynomial", polynomial)
    classifier = _read_any_classifier(space, classes, separator, field)
    return Answer(
        name=field["name"].text(),
        space=space,
        status=field["status"].choice(Status),
        degree=degree,
        bounds=(lower.index(), None if upper.value is None else upper.index()),
        polynomial=separator,
        witness=field.optional("witness", partial(read_witness, space, classes)),
        classifier=classifier,
        classes=classes,
        question=field.optional("question", _read_question) or LEAST_DEGREE,
        conflicts=field.each("conflicts", examples),
        rung=field.optional("rung", lambda rung: rung.choice(Rung)),
        objective=field.optional("objective", partial(read_objective, degree)),
        wrong=field.optional("wrong", examples) or (),
        errors_by_degree=field.each("errors_by_degree", partial(read_objective, None)),
        sign_polynomial=field.optional("sign_polynomial", polynomial),
        obstructions=field.each("obstructions", partial(_read_obstruction, space, classes)),
        reason=field.optional("reason", Field.text),
        message=field.optional("message", Field.text),
        notes=field.each("notes", Field.text),
        set_aside=field.optional("set_aside", examples) or (),
    )


def _read_any_classifier(
    space: Space, classes: Classes, polynomial: Polynomial | None, answer: Field
) -> AnyClassifier | None:
    if "posterior" in answer:
        if polynomial is None or "classifier" in answer:
            answer["posterior"].refuse("needs a polynomial, and stands in place of a classifier")
        return read_posterior(space, classes, polynomial, answer["posterior"])
    classifier = answer.optional("classifier", partial(read_classifier, space))
    if classifier is not None and classifier.classes != classes:
        answer["classifier"]["classes"].refuse("disagree with the answer's classes")
    return classifier


def _read_question(field: Field) -> Question:
    return Question(
        field.optional("degree", Field.index),
        field.each("terms", Field.texts) if "terms" in field else None,
        field.optional("model", lambda model: model.choice(Model)) or LEAST_DEGREE.model,
        field.optional("minimise", lambda minimise: minimise.choice(Minimise)),
        field.optional("basis", lambda basis: basis.choice(Basis)) or LEAST_DEGREE.basis,
        field.optional("conflicts", lambda rule: rule.choice(Conflicts)) or LEAST_DEGREE.conflicts,
    )


def read_objective(degree: int | None, field: Field) -> Objective:
    objective = Objective(
        field["value"].integer(),
        field["bound"].integer(),
        field.optional("rests_on_solver", Field.flag) is not False,
        field["degree"].index() if "degree" in field or degree is None else degree,
    )
    field.agrees("optimal", Field.flag, objective.optimal, "the value and the bound")
    return objective


def _read_obstruction(space: Space, classes: Classes, field: Field) -> Obstruction:
    axes = len(space.sizes)
    ends = [pair.entries(2) for pair in field["pairs"].entries()]
    pairs = tuple((first.index(axes), second.index(axes)) for first, second in ends)
    return Obstruction(pairs, read_witness(space, classes, field["witness"]))
