"""What is asked of `separation`, and what it finds, to and from protobuf."""

from oracle.answers.proto.fields import field
from oracle.answers.proto.question import mirrored_options
from oracle.answers.proto.records import record_from_proto, record_to_proto
from oracle.answers.proto.space import space_from_proto, space_to_proto
from oracle.answers.schema import NO_SCOPE, Scope
from oracle.studies.separation.result import Separation, SeparationOptions
from oracle.v1 import separation_pb2 as pb


def separation_options_to_proto(options: SeparationOptions) -> pb.SeparationOptions:
    return pb.SeparationOptions(**record_to_proto(options, NO_SCOPE, packed=True), packed=True)


def separation_options_from_proto(message: pb.SeparationOptions) -> SeparationOptions:
    return mirrored_options(message, SeparationOptions)


def separation_to_proto(found: Separation, packed: bool) -> pb.Separation:
    fields = record_to_proto(found, Scope(found.space, found.classes), packed, skip=("space",))
    return pb.Separation(space=space_to_proto(found.space), **fields)


def separation_from_proto(message: pb.Separation) -> Separation:
    space = field(message, "space", space_from_proto)
    return record_from_proto(Separation, message, Scope(space, tuple(message.classes)), space=space)
