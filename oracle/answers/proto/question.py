"""Questions and options to and from protobuf."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, ClassVar, Protocol, TypeVar

from google.protobuf.message import Message

from oracle.answers.proto.fields import optional
from oracle.answers.proto.records import record_from_proto, record_to_proto, register
from oracle.answers.question import Options, Question
from oracle.answers.schema import NO_SCOPE
from oracle.base.limits import DEFAULT_TIME_LIMIT
from oracle.v1 import question_pb2 as pb


class HasLimits(Protocol):
    """A dataclass of options that has a time limit and a memory limit."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    @property
    def time_limit(self) -> float: ...

    @property
    def memory_limit(self) -> int | None: ...


Limited = TypeVar("Limited", bound=HasLimits)

_REMEMBERED, _SHORT_BYTES = 32, 1024
"""Callers repeat their options, and converting them costs a fair part of a small call, so a few are kept."""


def question_to_proto(question: Question) -> pb.Question:
    fields = record_to_proto(question, NO_SCOPE, packed=True, skip=("terms",))
    if question.terms is not None:
        fields["terms"] = pb.Family(products=[pb.Product(names=term) for term in question.terms])
    return pb.Question(**fields)


def question_from_proto(message: pb.Question) -> Question:
    terms = optional(message, "terms", lambda family: tuple(tuple(each.names) for each in family.products))
    return record_from_proto(Question, message, NO_SCOPE, terms=terms)


def options_to_proto(options: Options) -> pb.Options:
    return pb.Options(**mirrored_fields(options))


def options_from_proto(message: pb.Options) -> Options:
    short = message.ByteSize() <= _SHORT_BYTES
    return _options_from_bytes(message.SerializeToString()) if short else mirrored_options(message, Options)


@lru_cache(_REMEMBERED)
def options_to_bytes(options: Options) -> bytes:
    return options_to_proto(options).SerializeToString()


@lru_cache(_REMEMBERED)
def _options_from_bytes(data: bytes) -> Options:
    return mirrored_options(pb.Options.FromString(data), Options)


def mirrored_fields(options: HasLimits) -> dict[str, Any]:
    """Return the fields of a message that mirrors the options' dataclass. They ask for packed results."""
    return record_to_proto(options, NO_SCOPE, packed=True) | {"packed": True}


def mirrored_options(message: Message, kind: type[Limited]) -> Limited:
    """Reads options whose message has the same fields as their dataclass."""
    options = record_from_proto(kind, message, NO_SCOPE, time_limit=DEFAULT_TIME_LIMIT, memory_limit=None)
    return with_limits(message, options)


def limits_to_proto(options: HasLimits) -> dict[str, Any]:
    """The fields that every call's options share. They ask for packed results, as a program wants them."""
    return {"time_limit": options.time_limit, "memory_limit": options.memory_limit, "packed": True}


def with_limits(message: Message, options: Limited) -> Limited:
    """The options with whichever limits the message sets. They are set in turn, so that a bad one is named."""
    timed = optional(message, "time_limit", lambda seconds: replace(options, time_limit=seconds)) or options
    return optional(message, "memory_limit", lambda size: replace(timed, memory_limit=size)) or timed


register(
    Question, lambda question, _, __: question_to_proto(question), lambda given, _: question_from_proto(given)
)
