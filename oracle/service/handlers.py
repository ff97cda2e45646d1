"""The calls of `OracleService` as gRPC sees them. Requests and responses pass through as bytes."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, TypeAlias

import grpc

from oracle import limits
from oracle.errors import InputError, OracleError
from oracle.installed import version
from oracle.service.calls.allowance import Allowance
from oracle.service.calls.unary import CALLS
from oracle.service.engine import Engine
from oracle.service.file_stream import FileStream
from oracle.service.identity import request_id_of
from oracle.service.log import log
from oracle.service.refusal import Refusal
from oracle.service.settings import BATCH_MESSAGE_ITEMS, Settings
from oracle.service.stream import Stream
from oracle.service.watch import watch
from oracle.v1 import service_pb2 as pb
from oracle.wire.proto.envelope import REQUEST_ID, SERVICE
from oracle.workers.turns import Lane

_Context: TypeAlias = "grpc.aio.ServicerContext[bytes, bytes]"


def service_handler(engine: Engine) -> grpc.GenericRpcHandler:
    info = _info(engine.settings).SerializeToString()

    async def get_info(request: bytes, context: _Context) -> bytes:
        context.set_trailing_metadata(((REQUEST_ID, request_id_of(context.invocation_metadata())),))
        return info

    # A unary call is served as a stream of one, which is the same on the wire: gRPC then leaves the
    # request unread until the call has been admitted.
    methods: dict[str, Any] = {
        name: grpc.stream_unary_rpc_method_handler(partial(_unary, engine, name)) for name in CALLS
    }
    for name, kind in (("SolveBatch", Stream), ("SolveFile", FileStream)):
        methods[name] = grpc.stream_stream_rpc_method_handler(partial(_batch, engine, name, kind))
    methods["Watch"] = grpc.stream_stream_rpc_method_handler(partial(_watch, engine))
    methods["GetInfo"] = grpc.unary_unary_rpc_method_handler(get_info)
    return grpc.method_handlers_generic_handler(SERVICE.full_name, methods)


async def _unary(engine: Engine, name: str, requests: object, context: _Context) -> bytes:
    async with _admitted(engine, name, context) as (request, allowance):
        return await engine.respond(name, request, allowance, Lane(urgent=True))


async def _watch(engine: Engine, requests: object, context: _Context) -> None:
    async with _admitted(engine, "Watch", context) as (request, allowance):
        await watch(engine, request, allowance, context.write)


@asynccontextmanager
async def _admitted(engine: Engine, name: str, context: _Context) -> AsyncIterator[tuple[bytes, Allowance]]:
    """The one request of a call, which counts against the quotas until the call ends."""
    async with _served(engine, name, context):
        with engine.calls.holding():
            request = await context.read()
            if not isinstance(request, bytes):
                raise InputError("no request arrived")
            with engine.queue.holding(len(request)):
                yield request, Allowance.of(engine.settings, context.time_remaining())


async def _batch(engine: Engine, name: str, kind: type[Stream], requests: object, context: _Context) -> None:
    async with _served(engine, name, context):
        with engine.streams.holding():
            await kind(engine, context).run()


@asynccontextmanager
async def _served(engine: Engine, method: str, context: _Context) -> AsyncIterator[None]:
    """Turns a fault into the call's status, and records how the call ended.

    The call's id goes back in the trailers, which every call has. Early headers would stop gRPC's own retries.
    """
    start, code = time.monotonic(), grpc.StatusCode.INTERNAL
    request_id = request_id_of(metadata := context.invocation_metadata())
    facts: dict[str, Any] = {"request_id": request_id}
    with engine.tracer.span(method, metadata, facts):
        try:
            context.set_trailing_metadata(((REQUEST_ID, request_id),))
            yield
            code = grpc.StatusCode.OK
        except (
            asyncio.CancelledError,
            grpc.aio.InternalError,
        ):  # the second: a write to a caller that has left
            late = context.time_remaining() == 0
            code = grpc.StatusCode.DEADLINE_EXCEEDED if late else grpc.StatusCode.CANCELLED
            raise asyncio.CancelledError from None
        except OracleError as fault:
            refusal = Refusal.of(fault)
            code = refusal.code
            await refusal.send(context, request_id)
        finally:
            seconds, facts["code"] = time.monotonic() - start, code.name
            engine.metrics.calls.labels(method, code.name).inc()
            engine.metrics.call_seconds.labels(method).observe(seconds)
            log("call", method=method, **facts, seconds=round(seconds, 4))


def _info(settings: Settings) -> pb.GetInfoResponse:
    return pb.GetInfoResponse(
        version=version(),
        workers=settings.workers,
        max_time_limit=settings.max_time_limit,
        memory_limit=settings.memory_limit,
        max_message_bytes=settings.max_message_bytes,
        max_batch_items=BATCH_MESSAGE_ITEMS,
        max_truth_table_variables=limits.TRUTH_TABLE_VARIABLES,
        max_formula_variables=limits.FORMULA_VARIABLES,
        max_formula_nesting=limits.FORMULA_NESTING,
        max_table_rows=limits.TABLE_ROWS,
        max_table_columns=limits.TABLE_COLUMNS,
    )
