"""What is asked of `teach`, and what it returns, to and from protobuf."""

from oracle.answer.teaching import Example, Lesson, Outcome, Teaching, TeachOptions
from oracle.concept.truth_table import is_point_text
from oracle.errors import InputError
from oracle.v1 import teaching_pb2 as pb
from oracle.wire.proto.answer import answer_from_proto, answer_to_proto
from oracle.wire.proto.fields import (
    FieldError,
    choice_from_proto,
    choice_to_proto,
    field,
    optional,
    repeated,
    required_choice,
)
from oracle.wire.proto.numbers import integer_from_proto, integer_to_proto
from oracle.wire.proto.question import limits_to_proto, with_limits


def teach_options_to_proto(options: TeachOptions) -> pb.TeachOptions:
    return pb.TeachOptions(kind=choice_to_proto(options.kind), **limits_to_proto(options))


def teach_options_from_proto(message: pb.TeachOptions) -> TeachOptions:
    kind = field(message, "kind", choice_from_proto, pb.Lesson, Lesson)
    return with_limits(message, TeachOptions(kind or Lesson.NOISE_FREE))


def teaching_to_proto(teaching: Teaching, packed: bool) -> pb.Teaching:
    return pb.Teaching(
        name=teaching.name,
        variables=teaching.variables,
        kind=choice_to_proto(teaching.kind),
        status=choice_to_proto(teaching.status),
        examples=(
            pb.Example(point=point, label=label, count=integer_to_proto(copies))
            for point, label, copies in teaching.examples
        ),
        order=teaching.order,
        misclassified=teaching.misclassified,
        answer=None if teaching.answer is None else answer_to_proto(teaching.answer, packed),
        reason=teaching.reason,
        notes=teaching.notes,
    )


def teaching_from_proto(message: pb.Teaching) -> Teaching:
    n = len(message.variables)
    return Teaching(
        name=message.name,
        variables=tuple(message.variables),
        kind=field(message, "kind", required_choice, pb.Lesson, Lesson),
        status=field(message, "status", required_choice, pb.Outcome, Outcome),
        examples=repeated(message, "examples", _example, n),
        order=message.order,
        misclassified=optional(message, "misclassified", _point, n),
        answer=optional(message, "answer", answer_from_proto),
        reason=optional(message, "reason", str),
        notes=tuple(message.notes),
    )


def _example(message: pb.Example, n: int) -> Example:
    if message.label > 1:
        raise FieldError("must be 0 or 1", "label")
    if (copies := field(message, "count", integer_from_proto)) < 1:
        raise FieldError("must be at least 1", "count")
    return Example(field(message, "point", _point, n), message.label, copies)


def _point(text: str, n: int) -> str:
    if not is_point_text(text, n):
        raise InputError(f"expected {n} characters, each 0 or 1")
    return text
