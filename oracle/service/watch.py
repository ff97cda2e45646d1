"""The `Watch` call: a `Solve` whose worker's reports are passed on to the caller."""

import asyncio
from collections.abc import Awaitable, Callable

from oracle.answer.answer import Answer
from oracle.batch.following import Best
from oracle.service.calls.allowance import Allowance
from oracle.service.calls.unary import interim_response
from oracle.service.engine import Engine
from oracle.v1 import service_pb2 as pb
from oracle.workers.turns import Lane

_LAST = pb.WatchResponse(last=True).SerializeToString()
"""A `SolveResponse` is a `WatchResponse` on the wire, and appending these bytes sets the field."""


async def watch(
    engine: Engine, request: bytes, allowance: Allowance, write: Callable[[bytes], Awaitable[None]]
) -> None:
    """The search does not wait for a caller that reads slowly: the improvements queue."""
    improvements: asyncio.Queue[Answer | None] = asyncio.Queue()
    best = Best(improvements.put_nowait)
    solving = asyncio.create_task(engine.respond("Solve", request, allowance, Lane(urgent=True), best))
    solving.add_done_callback(lambda _: improvements.put_nowait(None))
    try:
        while (answer := await improvements.get()) is not None:
            await write(await asyncio.to_thread(interim_response, request, answer))
        await write(await solving + _LAST)
    finally:
        solving.cancel()
