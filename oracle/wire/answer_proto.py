"""Answers to and from protobuf, with nothing lost."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from oracle.answer.answer import Answer, Objective, Obstruction, Rung, Status
from oracle.answer.question import LEAST_DEGREE
from oracle.classifier.base import BOOLEAN_CLASSES
from oracle.concept.integers import integers
from oracle.v1 import answer_pb2 as pb
from oracle.v1.numbers_pb2 import Integers
from oracle.wire.classifier_proto import classifier_from_proto, classifier_to_proto
from oracle.wire.fields_proto import FieldError, choice_from_proto, choice_to_proto, field, optional, repeated
from oracle.wire.numbers_proto import (
    integer_from_proto,
    integer_to_proto,
    integers_from_proto,
    integers_to_proto,
)
from oracle.wire.proof_proto import (
    polynomial_from_proto,
    polynomial_to_proto,
    witness_from_proto,
    witness_to_proto,
)
from oracle.wire.question_proto import question_from_proto, question_to_proto
from oracle.wire.space_proto import space_from_proto, space_to_proto

_Message = TypeVar("_Message")


def answer_to_proto(answer: Answer, packed: bool) -> pb.Answer:
    """Unless `packed`, short arrays are listed and a short polynomial is spelt out, for people to read."""
    space, classes = answer.space, answer.classes
    return pb.Answer(
        name=answer.name,
        status=choice_to_proto(answer.status),
        degree=answer.degree,
        lower_bound=answer.bounds[0],
        upper_bound=answer.bounds[1],
        space=space_to_proto(space),
        classes=None if classes == BOOLEAN_CLASSES else map(str, classes),
        question=None if answer.question == LEAST_DEGREE else question_to_proto(answer.question),
        polynomial=_if_any(answer.polynomial, polynomial_to_proto, space, packed),
        witness=_if_any(answer.witness, witness_to_proto, packed),
        classifier=_if_any(answer.classifier, classifier_to_proto, space, classes, packed),
        conflicts=[_list_to_proto(conflict, packed) for conflict in answer.conflicts],
        rung=choice_to_proto(answer.rung),
        objective=_if_any(answer.objective, _objective_to_proto),
        wrong=_list_to_proto(answer.wrong, packed) if answer.wrong else None,
        errors_by_degree=map(_objective_to_proto, answer.errors_by_degree),
        sign_polynomial=_if_any(answer.sign_polynomial, polynomial_to_proto, space, packed),
        obstructions=[
            pb.Obstruction(
                pairs=_list_to_proto(each.pairs, packed), witness=witness_to_proto(each.witness, packed)
            )
            for each in answer.obstructions
        ],
        reason=answer.reason,
        message=answer.message,
        notes=answer.notes,
    )


def answer_from_proto(message: pb.Answer) -> Answer:
    status = field(message, "status", choice_from_proto, pb.Status, Status)
    if status is None:
        raise FieldError("is required", "status")
    space, classes = field(message, "space", space_from_proto), tuple(message.classes) or BOOLEAN_CLASSES
    return Answer(
        name=message.name,
        space=space,
        status=status,
        degree=optional(message, "degree", int),
        bounds=(message.lower_bound, optional(message, "upper_bound", int)),
        polynomial=optional(message, "polynomial", polynomial_from_proto, space),
        witness=optional(message, "witness", witness_from_proto),
        classifier=optional(message, "classifier", classifier_from_proto, space, classes),
        classes=classes,
        question=optional(message, "question", question_from_proto) or LEAST_DEGREE,
        conflicts=repeated(message, "conflicts", _list),
        rung=field(message, "rung", choice_from_proto, pb.Rung, Rung),
        objective=optional(message, "objective", _objective),
        wrong=optional(message, "wrong", _list) or (),
        errors_by_degree=repeated(message, "errors_by_degree", _objective),
        sign_polynomial=optional(message, "sign_polynomial", polynomial_from_proto, space),
        obstructions=repeated(message, "obstructions", _obstruction),
        reason=optional(message, "reason", str),
        message=optional(message, "message", str),
        notes=tuple(message.notes),
    )


def _if_any(part: object, write: Callable[..., _Message], *context: object) -> _Message | None:
    return None if part is None else write(part, *context)


def _list_to_proto(values: Iterable[Any], packed: bool) -> Integers:
    return integers_to_proto(integers(values), packed)


def _list(message: Integers) -> tuple[int, ...]:
    return tuple(integers_from_proto(message).ravel().tolist())


def _objective_to_proto(objective: Objective) -> pb.Objective:
    return pb.Objective(
        value=integer_to_proto(objective.value),
        bound=integer_to_proto(objective.bound),
        rests_on_solver=objective.rests_on_solver,
        degree=objective.degree,
    )


def _objective(message: pb.Objective) -> Objective:
    value, bound = field(message, "value", integer_from_proto), field(message, "bound", integer_from_proto)
    return Objective(value, bound, message.rests_on_solver, message.degree)


def _obstruction(message: pb.Obstruction) -> Obstruction:
    axes = field(message, "pairs", _list)
    if len(axes) % 2:
        raise FieldError("expected two axes for each pair", "pairs")
    pairs = tuple(zip(axes[::2], axes[1::2], strict=True))
    return Obstruction(pairs, field(message, "witness", witness_from_proto))
