"""Answers to and from protobuf, with nothing lost."""

from oracle.answers import validate
from oracle.answers.answer import Answer, AnyClassifier, Objective
from oracle.answers.classifiers.posterior import PosteriorClassifier
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proto.classifier import (
    classifier_from_proto,
    classifier_to_proto,
    posterior_from_proto,
    posterior_to_proto,
)
from oracle.answers.proto.fields import field, optional, parsed
from oracle.answers.proto.proof import polynomial_from_proto
from oracle.answers.proto.question import question_to_proto
from oracle.answers.proto.records import record_from_proto, record_to_proto, register
from oracle.answers.proto.space import space_from_proto, space_to_proto
from oracle.answers.question import LEAST_DEGREE
from oracle.answers.schema import Scope
from oracle.concepts.space import BOOLEAN_CLASSES
from oracle.v1 import answer_pb2 as pb

_SPELT_OUT = ("bounds", "space", "classes", "question", "classifier")
"""The fields that the message does not simply mirror. All others are written by their types."""


def answer_to_proto(answer: Answer, packed: bool) -> pb.Answer:
    """Unless `packed`, short arrays are listed and a short polynomial is spelt out, for people to read."""
    space, classes, model = answer.space, answer.classes, answer.classifier
    fields = record_to_proto(answer, Scope(space, classes), packed, _SPELT_OUT)
    if isinstance(model, PosteriorClassifier):
        fields["posterior"] = posterior_to_proto(model, packed)
    elif model is not None:
        fields["classifier"] = classifier_to_proto(model, space, classes, packed)
    return pb.Answer(
        lower_bound=answer.bounds[0],
        upper_bound=answer.bounds[1],
        space=space_to_proto(space),
        classes=None if classes == BOOLEAN_CLASSES else map(str, classes),
        question=None if answer.question == LEAST_DEGREE else question_to_proto(answer.question),
        **fields,
    )


def _objective_from_proto(message: pb.Objective, scope: Scope) -> Objective:
    """A stored message may have `certified`, which overrides `rests_on_solver`."""
    trusted = message.rests_on_solver and not message.certified
    return record_from_proto(Objective, message, scope, rests_on_solver=trusted)


def answer_from_proto(message: pb.Answer, name: str | None = None) -> Answer:
    scope = Scope(field(message, "space", space_from_proto), tuple(message.classes) or BOOLEAN_CLASSES)
    polynomial = optional(message, "polynomial", polynomial_from_proto, scope)
    return record_from_proto(
        Answer,
        message,
        scope,
        name=message.name if name is None else name,
        space=scope.space,
        classes=scope.classes,
        bounds=(message.lower_bound, optional(message, "upper_bound", int)),
        polynomial=polynomial,
        classifier=_any_classifier(message, scope, polynomial),
    )


def _any_classifier(message: pb.Answer, scope: Scope, polynomial: Polynomial | None) -> AnyClassifier | None:
    if not message.HasField("posterior"):
        return optional(message, "classifier", classifier_from_proto, scope.space, scope.classes)
    polynomial = validate.posterior_polynomial(polynomial, message.HasField("classifier"))
    return field(message, "posterior", posterior_from_proto, scope.space, scope.classes, polynomial)


def answer_from_bytes(data: bytes, name: str) -> Answer:
    """A client does not send a concept's name, so it puts the name back here."""
    return answer_from_proto(parsed(pb.Answer, data), name)


register(Objective, record_to_proto, _objective_from_proto)
register(
    Answer, lambda answer, _, packed: answer_to_proto(answer, packed), lambda given, _: answer_from_proto(given)
)
