"""The service's messages with concepts, options and answers left as bytes.

On the wire an embedded message is the same as a bytes field that holds its serialisation. So whoever
only routes items need not parse them, and a malformed item spoils no other.
"""

from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

from oracle.v1 import service_pb2

SERVICE = service_pb2.DESCRIPTOR.services_by_name["OracleService"]


def _envelope(name: str) -> Any:
    file = descriptor_pb2.FileDescriptorProto(name=name, syntax="proto3")
    message = file.message_type.add()
    service_pb2.DESCRIPTOR.message_types_by_name[name].CopyToProto(message)
    for field in message.field:
        if field.type == field.TYPE_MESSAGE:
            field.type = field.TYPE_BYTES
            field.ClearField("type_name")
    return message_factory.GetMessages([file], descriptor_pool.DescriptorPool())[name]


SolveRequest = _envelope("SolveRequest")
SolveResponse = _envelope("SolveResponse")
SolveBatchRequest = _envelope("SolveBatchRequest")
SolveBatchResponse = _envelope("SolveBatchResponse")
WatchResponse = _envelope("WatchResponse")
