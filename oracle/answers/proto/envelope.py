"""The service's messages with concepts, options and answers left as bytes.

On the wire an embedded message is the same as a bytes field that holds its serialisation. So whoever
only routes items need not parse them, and a malformed item spoils no other.
"""

from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

from oracle.v1 import concept_pb2, service_pb2

SERVICE = service_pb2.DESCRIPTOR.services_by_name["OracleService"]
REQUEST_ID = "x-request-id"
"""The key of a call's id in its metadata."""
REQUEST_ID_PATTERN = r"[A-Za-z0-9._:/+=@-]{1,128}"
PING_MILLISECONDS = 900_000
"""How long either side waits for a ping to return: enough for 9 MB of buffers to drain at 10 kB a second."""


def _envelope(name: str, module: Any = service_pb2) -> Any:
    file = descriptor_pb2.FileDescriptorProto(name=name, syntax="proto3")
    message = file.message_type.add()
    module.DESCRIPTOR.message_types_by_name[name].CopyToProto(message)
    for field in message.field:
        if field.type == field.TYPE_MESSAGE:
            field.type = field.TYPE_BYTES
            field.ClearField("type_name")
    return message_factory.GetMessages([file], descriptor_pool.DescriptorPool())[name]


SolveRequest = _envelope("SolveRequest")
SolveResponse = _envelope("SolveResponse")
SolveBatchRequest = _envelope("SolveBatchRequest")
SolveBatchResponse = _envelope("SolveBatchResponse")
WatchRequest = _envelope("WatchRequest")
WatchResponse = _envelope("WatchResponse")
SolveFileRequest = _envelope("SolveFileRequest")
SolveFileResponse = _envelope("SolveFileResponse")
Concept = _envelope("Concept", concept_pb2)
