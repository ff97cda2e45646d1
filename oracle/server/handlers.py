"""The calls of `OracleService` as gRPC sees them. Requests and responses pass through as bytes."""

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
from oracle.base.errors import OracleError
from oracle.base.machine import version
from oracle.batch.following import Best
from oracle.batch.workers.turns import Lane
from oracle.server.access import unauthenticated
from oracle.server.calls.call import Allowance
from oracle.server.calls.responses import FRAMING_BYTES, STOCK_RESPONSE_BYTES, response_limit, shortened
from oracle.server.calls.unary import CALLS, interim_response
from oracle.server.engine import LONG_MESSAGE, Engine
from oracle.server.file_stream import FileStream
from oracle.server.log import log
from oracle.server.refusal import Refusal
from oracle.server.settings import BATCH_MESSAGE_ITEMS, Settings
from oracle.server.sharing import Visit
from oracle.server.stream import Stream
from oracle.server.tracing import end_span, request_id_of
from oracle.v1 import service_pb2 as pb

_Context: TypeAlias = "grpc.aio.ServicerContext[bytes, bytes]"
_Work: TypeAlias = Callable[[Engine, str, Visit], Awaitable[bytes | None]]


async def _watch(
    engine: Engine, request: bytes, allowance: Allowance, lane: Lane, write: Callable[[bytes], Awaitable[None]]
) -> None:
    """Solve, and write each improvement. They queue for a slow reader, so that the search need not wait."""
    asked = response_limit(parsed(envelope.WatchRequest, request).max_response_bytes)
    room = (asked or STOCK_RESPONSE_BYTES) - FRAMING_BYTES
    allowance = allowance._replace(response_bytes=math.inf)
    improvements: asyncio.Queue[Answer | None] = asyncio.Queue()
    best = Best(improvements.put_nowait)
    solving = asyncio.create_task(engine.respond("Solve", request, allowance, lane, best))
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


async def _one_question(engine: Engine, method: str, visit: Visit) -> bytes | None:
    """Serve a call that has one request, which counts against the quotas until the call ends."""
    shares, context = engine.shares, visit.context
    shares.calls.take(visit)
    request = await shares.only_request(visit)
    allowance = Allowance.of(engine.settings, context.time_remaining())
    lane = Lane(visit.caller, urgent=True)
    if method == "Watch":
        await _watch(engine, request, allowance, lane, context.write)
        return None
    response = await engine.respond(method, request, allowance, lane)
    if shares.memory_is_short and len(response) > LONG_MESSAGE:  # gRPC would hold it until the caller reads it
        raise Refusal.overloaded("it has no memory for a large response just now")
    return response


async def _batch(engine: Engine, method: str, visit: Visit) -> None:
    engine.shares.streams.take(visit)
    await (FileStream if method == "SolveFile" else Stream)(engine, visit).run()


async def refuse_stranger(engine: Engine, requests: object, context: _Context) -> None:
    """End a call that has no valid token."""
    refusal, request_id = unauthenticated(), request_id_of(context.invocation_metadata())
    code = refusal.code.name
    engine.metrics.call_counter("unknown", code).inc()
    log(
        "call",
        "warning",
        method="unknown",
        caller=engine.access.caller(context),
        request_id=request_id,
        code=code,
    )
    await refusal.send(context, request_id)


async def _serve(engine: Engine, method: str, work: _Work, requests: object, context: _Context) -> bytes | None:
    """Run a call, turn a fault into its status, and record how it ended.

    The call's id goes back in the trailers, which every call has. Early headers would stop gRPC's own retries.
    """
    start, code, caller = time.monotonic(), grpc.StatusCode.INTERNAL, engine.access.caller(context)
    request_id = request_id_of(metadata := context.invocation_metadata())
    span = engine.tracer and engine.tracer.start(method, metadata, request_id)
    try:
        context.set_trailing_metadata(((REQUEST_ID, request_id),))
        async with engine.shares.visit(caller, context) as visit:
            response = await work(engine, method, visit)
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
        ids = {"caller": caller, "request_id": request_id} | (
            {"trace_id": end_span(span, code)} if span else {}
        )
        log("call", "info", method=method, **ids, code=code.name, seconds=round(seconds, 4))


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
