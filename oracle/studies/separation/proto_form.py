"""What is asked of `separation`, and what it finds, to and from protobuf."""

from oracle.answers.proto.fields import field
from oracle.answers.proto.records import record_from_proto, record_to_proto
from oracle.answers.proto.space import space_from_proto, space_to_proto
from oracle.answers.schema import Scope
from oracle.studies.separation.result import Separation
from oracle.v1 import separation_pb2 as pb


def separation_to_proto(found: Separation, packed: bool) -> pb.Separation:
    fields = record_to_proto(found, Scope(found.space, found.classes), packed, skip=("space",))
    return pb.Separation(space=space_to_proto(found.space), **fields)


def separation_from_proto(message: pb.Separation) -> Separation:
    space = field(message, "space", space_from_proto)
    return record_from_proto(Separation, message, Scope(space, tuple(message.classes)), space=space)
