"""One batch call: its items go to the workers in chunks, and its answers back as they finish.

The next message is read only while the stream holds little, and an item is held until its answer has
been written. So a caller that sends faster than it is served, or does not read, is simply made to wait.
"""

import asyncio
import math
from collections import Counter
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from functools import partial

import grpc
from google.protobuf.message import DecodeError

from oracle.answers.answer import Answer
from oracle.answers.proto import envelope
from oracle.answers.proto.answer import answer_to_proto
from oracle.answers.proto.fields import parsed, within
from oracle.answers.proto.question import options_from_proto
from oracle.answers.question import Options
from oracle.base.errors import LimitError, OracleError
from oracle.batch.chunking import halves
from oracle.batch.workers.pool import Limits
from oracle.batch.workers.protocol import Crashed
from oracle.batch.workers.turns import Lane
from oracle.server.calls.call import Allowance
from oracle.server.calls.chunks import CHUNK_ITEM_BYTES, answer_chunk, open_message
from oracle.server.calls.responses import ResponseFormat, batch_responses, response_limit
from oracle.server.engine import LONG_MESSAGE, Engine
from oracle.server.refusal import Refusal
from oracle.server.sharing import Visit
from oracle.v1 import answer_pb2, question_pb2

_HELD_BYTES = 16 << 20
_ITEM_BYTES = 1024
"""What holding an item costs beyond its own bytes, if it has to wait alone."""

_CHUNK_SECONDS = 0.1
_SMALLEST_CHUNK, _LARGEST_CHUNK = 64, 2048
"""A chunk's size follows the cost of the last ones. Truth tables are cheap only when they fill a stack, so
chunks below the smallest size would look costly and never grow again."""


@dataclass(frozen=True, slots=True)
class Items:
    """Serialised concepts that share their options."""

    ids: list[int]
    concepts: list[bytes]
    serialised_options: bytes
    options: Options
    form: ResponseFormat

    @staticmethod
    def of(ids: list[int], concepts: list[bytes], options: bytes, stacks: bool, most_bytes: int) -> "Items":
        """Build them from the fields of a request."""
        message = within("options", parsed, question_pb2.Options, options)
        form = ResponseFormat(message.packed, stacks, response_limit(most_bytes) or None)
        return Items(ids, concepts, options, within("options", options_from_proto, message), form)

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, which: slice | Sequence[int]) -> "Items":
        if isinstance(which, slice):
            return replace(self, ids=self.ids[which], concepts=self.concepts[which])
        return replace(self, ids=[self.ids[i] for i in which], concepts=[self.concepts[i] for i in which])

    def size(self) -> int:
        return sum(map(len, self.concepts)) + _ITEM_BYTES * len(self)


class Stream:
    """Serves one `SolveBatch` call."""

    def __init__(self, engine: Engine, visit: Visit) -> None:
        self._engine, self._visit, self._context = engine, visit, visit.context
        self._queue = engine.shares.queue
        self._allowance = Allowance.of(engine.settings, visit.context.time_remaining())
        self._tasks = asyncio.TaskGroup()
        self._writing = asyncio.Lock()
        self._progress = asyncio.Event()
        # Chunks and lone items queue apart, so that hard items do not hold up the cheap ones behind them.
        self._chunk_lane, self._alone_lane = Lane(visit.caller), Lane(visit.caller)
        self._alone_places = asyncio.Semaphore(engine.settings.workers + 16)
        self._chunk_size = _SMALLEST_CHUNK
        self._chunks = self._held = 0

    async def run(self) -> None:
        """Answer every item. A draining server answers what it has read, and then refuses the rest."""
        try:
            async with self._tasks:
                reading = self._tasks.create_task(self._read_all())
                draining = self._tasks.create_task(self._engine.draining.wait())
                await asyncio.wait((reading, draining), return_when=asyncio.FIRST_COMPLETED)
                reading.cancel()
                draining.cancel()
        except ExceptionGroup as faults:
            raise faults.exceptions[0] from None
        if reading.cancelled():
            raise Refusal(grpc.StatusCode.UNAVAILABLE, "the server is shutting down; send the rest elsewhere")

    async def _read_all(self) -> None:
        async with aclosing(self._arrivals()) as arrivals:
            async for items in arrivals:
                await self._admit(items)
                del items
                await self._until(lambda: self._held < _HELD_BYTES)

    async def _arrivals(self) -> AsyncGenerator[Items, None]:
        """The items of each request, which is read only when they are asked for."""
        received = 0
        while (data := await self._visit.read()) is not None:
            await self._take_room(size := len(data))
            if size > LONG_MESSAGE:  # a worker's memory is watched, and it can be replaced
                opened = await self._engine.pool.run(Lane(self._visit.caller, urgent=True), open_message, data)
            else:
                opened = open_message(data)
            ids, concepts, options, stacks, most_bytes = opened
            del data, opened  # the concepts hold the same bytes, and are counted in their place
            self._queue.give_back(self._visit, size)
            first, received = received, received + len(concepts)
            yield Items.of(ids or list(range(first, received)), concepts, options, stacks, most_bytes)
            del concepts

    async def _admit(self, items: Items) -> None:
        """Cut the items into chunks as workers need them, of the size that the last chunks suggest."""
        start = 0
        await self._take_room(sum(map(len, items.concepts)))
        while start < len(items):
            await self._until(
                lambda: self._chunks < self._engine.settings.workers + 2 and self._held < _HELD_BYTES
            )
            chunk = items[start : start + self._chunk_size]
            size, start = chunk.size(), start + len(chunk)
            await self._take_room(_ITEM_BYTES * len(chunk))
            self._held += size
            if max(map(len, chunk.concepts)) > CHUNK_ITEM_BYTES:
                long = [len(concept) > CHUNK_ITEM_BYTES for concept in chunk.concepts]
                self._start_alone(chunk[[i for i, is_long in enumerate(long) if is_long]])
                chunk = chunk[[i for i, is_long in enumerate(long) if not is_long]]
            self._start_chunk(chunk)

    async def _take_room(self, size: int) -> None:
        """Count bytes in the server's queue. If it is full, first wait for this stream's own items to leave."""
        await self._until(lambda: not self._held or self._queue.has_room(size))
        self._queue.take(self._visit, size)

    async def _until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            self._progress.clear()
            await self._progress.wait()

    def _start_chunk(self, items: Items) -> None:
        if len(items) > 1:
            self._chunks += 1
            self._tasks.create_task(self._answer_chunk(items))
        else:
            self._start_alone(items)

    def _start_halves(self, items: Items) -> None:
        for half in halves(items):
            self._start_chunk(half)

    def _start_alone(self, items: Items) -> None:
        for i in range(len(items)):
            self._tasks.create_task(self._answer_alone(items[i : i + 1]))

    async def _answer_chunk(self, items: Items) -> None:
        arguments = items.ids, items.concepts, items.options, items.form, self._allowance
        try:
            result = await self._engine.pool.run(
                self._chunk_lane, answer_chunk, *arguments, limits=Limits(longest=10)
            )
        except (Crashed, LimitError):
            self._start_halves(items)  # until the item at fault stands alone
        else:
            answered = result.statuses.total()
            fitting = int(_CHUNK_SECONDS * (answered + len(result.alone)) / max(result.seconds, 1e-4))
            self._chunk_size = max(_SMALLEST_CHUNK, min(fitting, 4 * self._chunk_size, _LARGEST_CHUNK))
            alone, unreached = items[result.alone], items[result.unreached]
            self._start_alone(alone)
            self._start_halves(unreached)
            if answered:
                await self._send(
                    result.responses, result.statuses, items.size() - alone.size() - unreached.size()
                )
        self._chunks -= 1
        self._progress.set()

    async def _answer_alone(self, item: Items) -> None:
        async with self._alone_places:
            request = envelope.SolveRequest(concept=item.concepts[0], options=item.serialised_options)
            seconds = min(self._allowance.seconds, item.options.time_limit)
            allowance = self._allowance._replace(seconds=seconds, response_bytes=math.inf)  # it is fitted below
            try:
                data = await self._engine.respond(
                    "Solve", request.SerializeToString(), allowance, self._alone_lane
                )
                answer = envelope.SolveResponse.FromString(data).answer
            except OracleError as fault:
                error = Answer.error(_name(item.concepts[0]), str(Refusal.of(fault)))
                answer = answer_to_proto(error, packed=True).SerializeToString()
            fit = partial(batch_responses, item.ids, [answer], item.form)
            responses = await asyncio.to_thread(fit) if len(answer) > LONG_MESSAGE else fit()
            await self._send(responses, Counter([_status(answer)]), item.size())

    async def _send(self, responses: list[bytes], statuses: Counter[str], size: int) -> None:
        async with self._writing:
            for response in responses:
                await self._context.write(response)
        for status, count in statuses.items():
            self._engine.metrics.items.labels(status).inc(count)
        self._held -= size
        self._queue.give_back(self._visit, size)
        self._progress.set()


def _name(concept: bytes) -> str:
    try:
        return str(envelope.Concept.FromString(concept).name)
    except DecodeError:
        return ""


def _status(answer: bytes) -> str:
    return (
        str(answer_pb2.Status.Name(answer_pb2.Answer.FromString(answer).status)).removeprefix("STATUS_").lower()
    )
