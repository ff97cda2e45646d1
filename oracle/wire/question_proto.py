"""Questions and options to and from protobuf."""

from dataclasses import replace

from oracle.answer.question import Backend, Basis, Detail, Minimise, Model, Options, Question
from oracle.limits import DEFAULT_TIME_LIMIT
from oracle.v1 import question_pb2 as pb
from oracle.wire.fields_proto import choice_from_proto, choice_to_proto, field, optional, within


def question_to_proto(question: Question) -> pb.Question:
    terms = question.terms
    return pb.Question(
        degree=question.degree,
        terms=None if terms is None else pb.Family(products=[pb.Product(names=term) for term in terms]),
        model=choice_to_proto(question.model),
        minimise=choice_to_proto(question.minimise),
        basis=choice_to_proto(question.basis),
    )


def question_from_proto(message: pb.Question) -> Question:
    return Question(
        optional(message, "degree", int),
        optional(message, "terms", lambda family: tuple(tuple(product.names) for product in family.products)),
        field(message, "model", choice_from_proto, pb.Model, Model) or Model.POLYNOMIAL,
        field(message, "minimise", choice_from_proto, pb.Minimise, Minimise),
        field(message, "basis", choice_from_proto, pb.Basis, Basis) or Basis.BINARY,
    )


def options_to_proto(options: Options) -> pb.Options:
    """Asks for packed answers, as a program wants them."""
    memory = options.memory_limit
    return pb.Options(
        question=question_to_proto(options.question),
        detail=choice_to_proto(options.detail),
        time_limit=options.time_limit,
        memory_limit=None if memory is None else int(min(max(memory, 1), 1 << 63)),
        backend=choice_to_proto(options.backend),
        packed=True,
    )


def options_from_proto(message: pb.Options) -> Options:
    options = Options(
        field(message, "question", question_from_proto),
        field(message, "detail", choice_from_proto, pb.Detail, Detail) or Detail.FULL,
        backend=field(message, "backend", choice_from_proto, pb.Backend, Backend) or Backend.ORTOOLS,
    )
    seconds = message.time_limit if message.HasField("time_limit") else DEFAULT_TIME_LIMIT
    options = within("time_limit", lambda: replace(options, time_limit=seconds))
    return optional(message, "memory_limit", lambda size: replace(options, memory_limit=size)) or options
