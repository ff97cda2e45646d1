"""What is asked of `teach`, and what it returns, to and from protobuf."""

from oracle.answers.proto.answer import answer_from_proto
from oracle.answers.proto.fields import field, optional
from oracle.answers.proto.numbers import integer_from_proto, integer_to_proto
from oracle.answers.proto.records import record_from_proto, record_to_proto, register
from oracle.answers.schema import Scope
from oracle.concepts.space import Space
from oracle.studies.teach.result import Example, Teaching
from oracle.v1 import teaching_pb2 as pb


def teaching_to_proto(teaching: Teaching, packed: bool) -> pb.Teaching:
    return pb.Teaching(**record_to_proto(teaching, Scope(Space(teaching.variables)), packed))


def teaching_from_proto(message: pb.Teaching) -> Teaching:
    answer = optional(message, "answer", answer_from_proto)
    return record_from_proto(Teaching, message, Scope(Space(tuple(message.variables))), answer=answer)


register(
    Example,
    lambda each, _, __: pb.Example(point=each.point, label=each.label, count=integer_to_proto(each.copies)),
    lambda given, _: Example(given.point, given.label, field(given, "count", integer_from_proto)),
)
