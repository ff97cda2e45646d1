"""The calls of `OracleService` as gRPC sees them. Requests and responses pass through as bytes.

The `Watch` call: a `Solve` whose worker's reports are passed on to the caller.
"""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeAlias

import grpc

from oracle.answers.answer import Answer
from oracle.answers.proto import envelope
from oracle.answers.proto.envelope import REQUEST_ID, SERVICE
from oracle.answers.proto.fields import parsed
from oracle.base import limits
from oracle.base.errors import InputError, OracleError
from oracle.base.machine import version
from oracle.batch.following import Best
from oracle.batch.workers.pool import Lane
from oracle.server.calls.call import Allowance
from oracle.server.calls.responses import FRAMING_BYTES, STOCK_RESPONSE_BYTES, response_limit, shortened
from oracle.server.calls.unary import CALLS, interim_response
from oracle.server.engine import Engine
from oracle.server.file_stream import FileStream
from oracle.server.identity import end_span, request_id_of
from oracle.server.log import log
from oracle.server.refusal import Refusal
from oracle.server.settings import BATCH_MESSAGE_ITEMS, Settings
from oracle.server.stream import Stream
from oracle.v1 import service_pb2 as pb

_Context: TypeAlias = "grpc.aio.ServicerContext[bytes, bytes]"
_Work: TypeAlias = Callable[[Engine, str, _Context], Awaitable[bytes | None]]


async def watch(
    engine: Engine, request: bytes, allowance: Allowance, write: Callable[[bytes], Awaitable[None]]
) -> None:
    """The search does not wait for a caller that reads slowly: the improvements queue."""
    asked = response_limit(parsed(envelope.WatchRequest, request).max_response_bytes)
    room = (asked or STOCK_RESPONSE_BYTES) - FRAMING_BYTES
    allowance = allowance._replace(response_bytes=math.inf)
    improvements: asyncio.Queue[Answer | None] = asyncio.Queue()
    best = Best(improvements.put_nowait)
    solving = asyncio.create_task(engine.respond("Solve", request, allowance, Lane(urgent=True), best))
    solving.add_done_callback(lambda _: improvements.put_nowait(None))
    try:
        while (answer := await improvements.get()) is not None:
            interim = await asyncio.to_thread(interim_response, request, answer)
            await write(await asyncio.to_thread(_fitted, interim, room, last=False))
        await write(await asyncio.to_thread(_fitted, await solving, room, last=True))
    finally:
        solving.cancel()


def _fitted(solve_response: bytes, room: int, last: bool) -> bytes:
    answer = envelope.SolveResponse.FromString(solve_response).answer
    response = envelope.WatchResponse(
        answer=shortened(answer, room) if len(answer) > room else answer, last=last
    )
    return bytes(response.SerializeToString())


def service_handler(engine: Engine) -> grpc.GenericRpcHandler:
    info = _info(engine.settings).SerializeToString()

    async def get_info(request: bytes, context: _Context) -> bytes:
        context.set_trailing_metadata(((REQUEST_ID, request_id_of(context.invocation_metadata())),))
        return info

    # A unary call is served as a stream of one, which is the same on the wire: gRPC then leaves the
    # request unread until the call has been admitted.
    methods: dict[str, Any] = {
        name: grpc.stream_unary_rpc_method_handler(partial(_serve, engine, name, _one_question))
        for name in CALLS
    }
    for name, work in (("Watch", _one_question), ("SolveBatch", _batch), ("SolveFile", _batch)):
        methods[name] = grpc.stream_stream_rpc_method_handler(partial(_serve, engine, name, work))
    methods["GetInfo"] = grpc.unary_unary_rpc_method_handler(get_info)
    return grpc.method_handlers_generic_handler(SERVICE.full_name, methods)


async def _one_question(engine: Engine, method: str, context: _Context) -> bytes | None:
    """Its request counts against the quotas until the call ends."""
    with engine.calls.holding():
        request = await context.read()
        if not isinstance(request, bytes):
            raise InputError("no request arrived")
        with engine.queue.holding(len(request)):
            allowance = Allowance.of(engine.settings, context.time_remaining())
            if method != "Watch":
                return await engine.respond(method, request, allowance, Lane(urgent=True))
            await watch(engine, request, allowance, context.write)
            return None


async def _batch(engine: Engine, method: str, context: _Context) -> None:
    with engine.streams.holding():
        await (FileStream if method == "SolveFile" else Stream)(engine, context).run()


async def _serve(engine: Engine, method: str, work: _Work, requests: object, context: _Context) -> bytes | None:
    """Turns a fault into the call's status, and records how the call ended.

    The call's id goes back in the trailers, which every call has. Early headers would stop gRPC's own retries.
    """
    start, code = time.monotonic(), grpc.StatusCode.INTERNAL
    request_id = request_id_of(metadata := context.invocation_metadata())
    span = engine.tracer and engine.tracer.start(method, metadata, request_id)
    try:
        context.set_trailing_metadata(((REQUEST_ID, request_id),))
        response = await work(engine, method, context)
        code = grpc.StatusCode.OK
        return response
    except (asyncio.CancelledError, grpc.aio.InternalError):  # the second: a write to a caller that has left
        late = context.time_remaining() == 0
        code = grpc.StatusCode.DEADLINE_EXCEEDED if late else grpc.StatusCode.CANCELLED
        raise asyncio.CancelledError from None
    except OracleError as fault:
        refusal = Refusal.of(fault)
        code = refusal.code
        await refusal.send(context, request_id)
    finally:
        seconds = time.monotonic() - start
        engine.metrics.call_counter(method, code.name).inc()
        engine.metrics.call_timer(method).observe(seconds)
        trace = {"trace_id": end_span(span, code)} if span else {}
        log(
            "call",
            "info",
            method=method,
            request_id=request_id,
            **trace,
            code=code.name,
            seconds=round(seconds, 4),
        )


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
