"""One `SolveFile` call: a batch whose items are read from the caller's file."""

from collections import Counter
from collections.abc import AsyncGenerator

from oracle.answers.answer import Status
from oracle.answers.proto.answer import answer_to_proto
from oracle.base.errors import InputError
from oracle.batch.following import longest_run
from oracle.batch.workers.pool import Lane, Limits
from oracle.server.calls.pages import read_page
from oracle.server.calls.responses import STOCK_RESPONSE_BYTES, batch_responses
from oracle.server.stream import Items, Stream


class FileStream(Stream):
    """A `SolveFileResponse` is a `SolveBatchResponse` on the wire, with the concepts' numbers for ids."""

    async def _arrivals(self) -> AsyncGenerator[Items, None]:
        engine, request, first = self._engine, await self._context.read(), None
        if not isinstance(request, bytes):
            raise InputError("no request arrived")
        lane, limits = Lane(), Limits(longest_run(engine.settings.max_time_limit))
        while True:
            await self._await_room(len(request))
            with engine.queue.holding(len(request)):
                page = await engine.pool.run(lane, read_page, request, first, limits=limits)
            most_bytes = page.max_response_bytes or STOCK_RESPONSE_BYTES
            items = Items.of(page.numbers, page.concepts, page.options, False, most_bytes)
            errors = [answer_to_proto(error, packed=True).SerializeToString() for error in page.errors.values()]
            responses = batch_responses(list(page.errors), errors, items.form)
            await self._send(responses, Counter([Status.ERROR] * len(errors)), 0)
            yield items
            if (first := page.following) is None:
                return
