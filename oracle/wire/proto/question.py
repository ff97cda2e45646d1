"""Questions and options to and from protobuf."""

from dataclasses import replace
from typing import Any, TypeVar

from google.protobuf.message import Message

from oracle.answer.learning import LearnOptions
from oracle.answer.question import Backend, Basis, Conflicts, Detail, Method, Minimise, Model, Options, Question
from oracle.answer.teaching import TeachOptions
from oracle.v1 import question_pb2 as pb
from oracle.wire.proto.fields import choice_from_proto, choice_to_proto, field, optional

Limited = TypeVar("Limited", Options, LearnOptions, TeachOptions)


def question_to_proto(question: Question) -> pb.Question:
    terms = question.terms
    return pb.Question(
        degree=question.degree,
        terms=None if terms is None else pb.Family(products=[pb.Product(names=term) for term in terms]),
        model=choice_to_proto(question.model),
        minimise=choice_to_proto(question.minimise),
        basis=choice_to_proto(question.basis),
        conflicts=None if question.conflicts is Conflicts.REFUSE else choice_to_proto(question.conflicts),
    )


def question_from_proto(message: pb.Question) -> Question:
    return Question(
        optional(message, "degree", int),
        optional(message, "terms", lambda family: tuple(tuple(product.names) for product in family.products)),
        field(message, "model", choice_from_proto, pb.Model, Model) or Model.POLYNOMIAL,
        field(message, "minimise", choice_from_proto, pb.Minimise, Minimise),
        field(message, "basis", choice_from_proto, pb.Basis, Basis) or Basis.BINARY,
        field(message, "conflicts", choice_from_proto, pb.Conflicts, Conflicts) or Conflicts.REFUSE,
    )


def options_to_proto(options: Options) -> pb.Options:
    return pb.Options(
        question=question_to_proto(options.question),
        detail=choice_to_proto(options.detail),
        backend=choice_to_proto(options.backend),
        method=choice_to_proto(options.method),
        **limits_to_proto(options),
    )


def options_from_proto(message: pb.Options) -> Options:
    options = Options(
        field(message, "question", question_from_proto),
        field(message, "detail", choice_from_proto, pb.Detail, Detail) or Detail.FULL,
        backend=field(message, "backend", choice_from_proto, pb.Backend, Backend) or Backend.ORTOOLS,
        method=field(message, "method", choice_from_proto, pb.Method, Method) or Method.AUTO,
    )
    return with_limits(message, options)


def limits_to_proto(options: Limited) -> dict[str, Any]:
    """The fields that every call's options share. They ask for packed results, as a program wants them."""
    return {"time_limit": options.time_limit, "memory_limit": options.memory_limit, "packed": True}


def with_limits(message: Message, options: Limited) -> Limited:
    timed = optional(message, "time_limit", lambda seconds: replace(options, time_limit=seconds)) or options
    return optional(message, "memory_limit", lambda size: replace(timed, memory_limit=size)) or timed
