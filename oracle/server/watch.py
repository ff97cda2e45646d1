"""The `Watch` call: a `Solve` whose worker's reports are passed on to the caller."""

import asyncio
import math
from collections.abc import Awaitable, Callable

from oracle.answers.answer import Answer
from oracle.answers.proto import envelope
from oracle.answers.proto.fields import parsed
from oracle.batch.following import Best
from oracle.batch.workers.turns import Lane
from oracle.server.calls.allowance import Allowance
from oracle.server.calls.shortening import FRAMING_BYTES, STOCK_RESPONSE_BYTES, response_limit, shortened
from oracle.server.calls.unary import interim_response
from oracle.server.engine import Engine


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
