"""A call that ends with a status other than OK, and the google.rpc details that go with it."""

from __future__ import annotations

from typing import Any, NoReturn

import grpc
from google.protobuf.duration_pb2 import Duration
from google.rpc import error_details_pb2, status_pb2

from oracle.answers.proto.envelope import REQUEST_ID
from oracle.answers.validate import FieldError
from oracle.base.errors import InputError, LimitError, OracleError, ServiceError
from oracle.batch.workers.protocol import Crashed
from oracle.server.log import log

_LONGEST_MESSAGE = 1000
"""In bytes. A status travels in the trailers, of which clients accept only a few kilobytes."""


class Refusal(ServiceError):
    def __init__(
        self, code: grpc.StatusCode, message: str, field: str | None = None, retry: bool = False
    ) -> None:
        super().__init__(code, message, field, retry)
        self.code, self.field, self.retry = code, field, retry
        self.message = message.encode(errors="backslashreplace")[:_LONGEST_MESSAGE].decode(errors="ignore")

    def __str__(self) -> str:
        return f"{self.field}: {self.message}" if self.field else self.message

    @classmethod
    def of(cls, fault: OracleError) -> Refusal:
        """The status that stands for an exception. One that no request should cause is logged."""
        if isinstance(fault, Refusal):
            return fault
        if isinstance(fault, FieldError):
            return cls(grpc.StatusCode.INVALID_ARGUMENT, fault.cause, fault.source)
        if isinstance(fault, InputError):
            return cls(grpc.StatusCode.INVALID_ARGUMENT, str(fault), "")
        if isinstance(fault, LimitError):
            return cls(grpc.StatusCode.RESOURCE_EXHAUSTED, str(fault))
        if isinstance(fault, Crashed) and fault.trace:
            log("fault", level="error", trace=fault.trace)
        return cls(grpc.StatusCode.INTERNAL, str(fault))

    @classmethod
    def overloaded(cls, cause: str) -> Refusal:
        return cls(grpc.StatusCode.RESOURCE_EXHAUSTED, f"the server is overloaded: {cause}", retry=True)

    async def send(self, context: grpc.aio.ServicerContext[Any, Any], request_id: str) -> NoReturn:
        status = status_pb2.Status(code=self.code.value[0], message=str(self))
        if self.field is not None:
            violation = error_details_pb2.BadRequest.FieldViolation(field=self.field, description=self.message)
            status.details.add().Pack(error_details_pb2.BadRequest(field_violations=[violation]))
        if self.retry:
            status.details.add().Pack(error_details_pb2.RetryInfo(retry_delay=Duration(nanos=200_000_000)))
        trailers = (("grpc-status-details-bin", status.SerializeToString()), (REQUEST_ID, request_id))
        await context.abort(self.code, status.message, trailers)
