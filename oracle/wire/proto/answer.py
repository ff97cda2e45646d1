"""Answers to and from protobuf, with nothing lost."""

from dataclasses import replace

from oracle.answer.answer import Answer, Objective, Obstruction, Rung, Status
from oracle.answer.question import LEAST_DEGREE
from oracle.classifier.posterior import PosteriorClassifier
from oracle.concept.space import BOOLEAN_CLASSES
from oracle.v1 import answer_pb2 as pb
from oracle.wire.proto.classifier import (
    classifier_from_proto,
    classifier_to_proto,
    posterior_from_proto,
    posterior_to_proto,
)
from oracle.wire.proto.fields import (
    FieldError,
    choice_from_proto,
    choice_to_proto,
    field,
    if_any,
    optional,
    parsed,
    repeated,
    required_choice,
)
from oracle.wire.proto.numbers import (
    integer_from_proto,
    integer_to_proto,
    list_from_proto,
    list_to_proto,
    pairs_from_proto,
)
from oracle.wire.proto.proof import (
    polynomial_from_proto,
    polynomial_to_proto,
    witness_from_proto,
    witness_to_proto,
)
from oracle.wire.proto.question import question_from_proto, question_to_proto
from oracle.wire.proto.space import space_from_proto, space_to_proto


def answer_to_proto(answer: Answer, packed: bool) -> pb.Answer:
    """Unless `packed`, short arrays are listed and a short polynomial is spelt out, for people to read."""
    space, classes = answer.space, answer.classes
    posterior = answer.classifier if isinstance(answer.classifier, PosteriorClassifier) else None
    return pb.Answer(
        name=answer.name,
        status=choice_to_proto(answer.status),
        degree=answer.degree,
        lower_bound=answer.bounds[0],
        upper_bound=answer.bounds[1],
        space=space_to_proto(space),
        classes=None if classes == BOOLEAN_CLASSES else map(str, classes),
        question=None if answer.question == LEAST_DEGREE else question_to_proto(answer.question),
        polynomial=if_any(answer.polynomial, polynomial_to_proto, space, packed),
        witness=if_any(answer.witness, witness_to_proto, packed),
        classifier=None
        if posterior
        else if_any(answer.classifier, classifier_to_proto, space, classes, packed),
        posterior=if_any(posterior, posterior_to_proto, packed),
        conflicts=[list_to_proto(conflict, packed) for conflict in answer.conflicts],
        rung=choice_to_proto(answer.rung),
        objective=if_any(answer.objective, objective_to_proto),
        wrong=list_to_proto(answer.wrong, packed) if answer.wrong else None,
        errors_by_degree=map(objective_to_proto, answer.errors_by_degree),
        sign_polynomial=if_any(answer.sign_polynomial, polynomial_to_proto, space, packed),
        obstructions=[
            pb.Obstruction(
                pairs=list_to_proto(each.pairs, packed), witness=witness_to_proto(each.witness, packed)
            )
            for each in answer.obstructions
        ],
        reason=answer.reason,
        message=answer.message,
        notes=answer.notes,
        set_aside=list_to_proto(answer.set_aside, packed) if answer.set_aside else None,
    )


def answer_from_proto(message: pb.Answer) -> Answer:
    status = field(message, "status", required_choice, pb.Status, Status)
    space, classes = field(message, "space", space_from_proto), tuple(message.classes) or BOOLEAN_CLASSES
    polynomial = optional(message, "polynomial", polynomial_from_proto, space)
    posterior = optional(message, "posterior", posterior_from_proto, space, classes, polynomial)
    if posterior is not None and message.HasField("classifier"):
        raise FieldError("stands in place of a classifier", "posterior")
    return Answer(
        name=message.name,
        space=space,
        status=status,
        degree=optional(message, "degree", int),
        bounds=(message.lower_bound, optional(message, "upper_bound", int)),
        polynomial=polynomial,
        witness=optional(message, "witness", witness_from_proto),
        classifier=posterior or optional(message, "classifier", classifier_from_proto, space, classes),
        classes=classes,
        question=optional(message, "question", question_from_proto) or LEAST_DEGREE,
        conflicts=repeated(message, "conflicts", list_from_proto),
        rung=field(message, "rung", choice_from_proto, pb.Rung, Rung),
        objective=optional(message, "objective", objective_from_proto),
        wrong=optional(message, "wrong", list_from_proto) or (),
        errors_by_degree=repeated(message, "errors_by_degree", objective_from_proto),
        sign_polynomial=optional(message, "sign_polynomial", polynomial_from_proto, space),
        obstructions=repeated(message, "obstructions", _obstruction),
        reason=optional(message, "reason", str),
        message=optional(message, "message", str),
        notes=tuple(message.notes),
        set_aside=optional(message, "set_aside", list_from_proto) or (),
    )


def answer_from_bytes(data: bytes, name: str) -> Answer:
    """Under the name that the caller kept."""
    return replace(answer_from_proto(parsed(pb.Answer, data)), name=name)


def objective_to_proto(objective: Objective) -> pb.Objective:
    return pb.Objective(
        value=integer_to_proto(objective.value),
        bound=integer_to_proto(objective.bound),
        rests_on_solver=objective.rests_on_solver,
        degree=objective.degree,
    )


def objective_from_proto(message: pb.Objective) -> Objective:
    value, bound = field(message, "value", integer_from_proto), field(message, "bound", integer_from_proto)
    return Objective(value, bound, message.rests_on_solver, message.degree)


def _obstruction(message: pb.Obstruction) -> Obstruction:
    return Obstruction(field(message, "pairs", pairs_from_proto), field(message, "witness", witness_from_proto))
