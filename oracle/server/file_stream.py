"""One `SolveFile` call: a batch whose items are read from the caller's file."""

from collections import Counter
from collections.abc import AsyncGenerator, Iterator
from functools import partial

from oracle.answers.answer import Status
from oracle.answers.proto import envelope
from oracle.answers.proto.answer import answer_to_proto
from oracle.base.wording import shorten
from oracle.batch.chunking import halves
from oracle.batch.workers.turns import Lane
from oracle.server.calls.pages import Page, next_page, open_file
from oracle.server.calls.responses import FRAMING_BYTES, STOCK_RESPONSE_BYTES, batch_responses
from oracle.server.stream import Items, Stream
from oracle.v1 import service_pb2 as pb


class FileStream(Stream):
    """Serves one `SolveFile` call.

    Its answers are a batch's on the wire, with positions in the file for ids.
    """

    async def _arrivals(self) -> AsyncGenerator[Items, None]:
        engine, lane, first = self._engine, Lane(self._visit.caller), None
        data = await engine.shares.only_request(self._visit)
        read = partial(engine.pool.run, lane, limits=engine.backstop, keep=_has_more)
        try:
            while True:
                page = (await read(next_page) if first else None) or await read(open_file, data, first)
                assert page is not None
                yield await self._announced(page)
                if page.is_last:
                    return
                first = page.first + len(page.names)
        finally:
            engine.pool.dismiss(lane)

    async def _announced(self, page: Page) -> Items:
        """Send a page's names, if the caller takes stacks, and its errors. Return the rest."""
        request = envelope.SolveFileRequest.FromString(page.request)
        most_bytes = request.max_response_bytes or STOCK_RESPONSE_BYTES
        items = Items.of(page.numbers, page.concepts, request.options, request.stacks, most_bytes)
        names = _name_responses(page.first, page.names, most_bytes) if request.stacks and page.names else ()
        errors = [answer_to_proto(error, packed=True).SerializeToString() for error in page.errors.values()]
        responses = [*names, *batch_responses(list(page.errors), errors, items.form)]
        await self._send(responses, Counter([Status.ERROR] * len(errors)), 0)
        return items


def _has_more(page: Page | None) -> bool:
    return page is not None and not page.is_last


def _name_responses(first: int, names: list[str], most_bytes: int) -> Iterator[bytes]:
    """Yield the names in responses of at most so many bytes."""
    response = pb.SolveFileResponse(first_named=first, names=names).SerializeToString()
    if len(response) <= most_bytes:
        yield response
    elif len(names) == 1:  # a character takes up to 4 bytes
        yield from _name_responses(first, [shorten(names[0], most_bytes // 4 - FRAMING_BYTES)], most_bytes)
    else:
        front, back = halves(names)
        yield from _name_responses(first, front, most_bytes)
        yield from _name_responses(first + len(front), back, most_bytes)
