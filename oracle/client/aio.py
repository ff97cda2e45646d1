"""The asyncio client. gRPC's own threads do the waiting, so it is tied to no one event loop."""

import asyncio
import math
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, closing, suppress
from typing import Any, Self, Unpack

import grpc

from oracle.answers.answer import Answer
from oracle.answers.predicting.predict import predict
from oracle.answers.predicting.predictions import Predictions
from oracle.answers.question import Keywords, Options
from oracle.base.errors import InputError
from oracle.base.limits import DEFAULT_TIME_LIMIT
from oracle.client import streams, unary
from oracle.client.asking import SolveSettings
from oracle.client.attempts import ResponseStream
from oracle.client.base import BaseClient
from oracle.client.batch.stream import FEED_ITEMS, Batch, Progress
from oracle.client.classifying import ClassifyKeywords, classify, split_classify_keywords
from oracle.client.files import is_folder
from oracle.client.streams import FileKeywords, split_keywords
from oracle.client.studies import StudyMethods, study_exchange
from oracle.concepts.formats.as_concept import Item
from oracle.concepts.formats.read import read
from oracle.concepts.kinds import Concept
from oracle.concepts.truth_table import TruthTable
from oracle.studies.contract import Options as StudyOptions
from oracle.studies.contract import Result, Study
from oracle.studies.fit.result import Fit
from oracle.studies.separation.result import Separation

_LONG_RESPONSE = 1 << 16


class AsyncClient(BaseClient, StudyMethods):
    """`Client` for asyncio. Cancelling a task cancels its call, which frees the server's worker."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.close()

    async def solve(
        self, concept: Concept | str, *, earlier: Answer | None = None, **options: Unpack[Keywords]
    ) -> Answer:
        """As `Client.solve`."""
        return await self.answer_one(concept, Options.of(**options), earlier)

    async def answer_one(
        self, concept: Concept | str, options: Options, earlier: Answer | None = None
    ) -> Answer:
        """Do what `solve` does, with the options in one object."""
        return await self._call(unary.solve(concept, SolveSettings(options, self._verify), earlier))

    async def watch(
        self, concept: Concept | str, *, earlier: Answer | None = None, **options: Unpack[Keywords]
    ) -> AsyncIterator[Answer]:
        """As `Client.watch`, for `async for`."""
        stream, settings = ResponseStream(self._attempts()), SolveSettings(Options.of(**options), self._verify)
        async with aclosing(_in_thread(streams.watch(stream, concept, settings, earlier), stream)) as answers:
            async for answer in answers:
                yield answer

    async def degree(self, concept: Concept | str, *, time_limit: float = DEFAULT_TIME_LIMIT) -> int | None:
        """As `Client.degree`."""
        return await self._call(unary.degree(concept, time_limit, self._verify))

    async def verify(
        self, answer: Answer | Separation, concept: Concept | str, *, time_limit: float = math.inf
    ) -> None:
        """As `Client.verify`."""
        await self._call(unary.verify(answer, concept, time_limit))

    async def classify(
        self, using: Answer | Fit | Concept | str, rows: Any, **options: Unpack[ClassifyKeywords]
    ) -> Predictions:
        """As `Client.classify`."""
        if is_folder(rows):
            own, solving = split_classify_keywords(using, options)
            answer = using if isinstance(using, Answer | Fit) else await self.solve(using, **solving)
            return await asyncio.to_thread(predict, answer, rows, **own)
        return await self._call(await asyncio.to_thread(classify, using, rows, self._verify, **options))

    async def run_study(
        self, study: Study[StudyOptions, Result], concept: Concept, options: StudyOptions
    ) -> Result:
        """Ask for any study. The methods named after the studies, such as `explain`, call this."""
        return await self._call(study_exchange(study, concept, options, self._verify))

    async def info(self) -> unary.ServerInfo:
        """The version and limits of one of the servers."""
        return await self._call(unary.info())

    def solve_many(
        self,
        concepts: Iterable[Item] | AsyncIterable[Item],
        *,
        ordered: bool = True,
        progress: Progress | None = None,
        **options: Unpack[Keywords],
    ) -> AsyncIterator[Answer]:
        """As `Client.solve_many`, for `async for`. The concepts may come from an asynchronous iterable."""
        if isinstance(concepts, str):
            raise InputError("solve_many takes several concepts; use solve for one")
        return self.answer_all(concepts, Options.of(**options), ordered, progress)

    async def solve_file(
        self, source: Any, *, ordered: bool = True, **options: Unpack[FileKeywords]
    ) -> AsyncIterator[Answer]:
        """As `Client.solve_file`, for `async for`."""
        reading, solving = split_keywords(options)
        if self._verify or is_folder(source):
            async with aclosing(self.answer_all(read(source, **reading), solving, ordered)) as checked:
                async for answer in checked:
                    yield answer
            return
        stream = ResponseStream(self._attempts())
        reader = streams.solve_file(stream, source, reading, solving, ordered)
        async with aclosing(_in_thread(reader, stream)) as responses:
            async for answers in responses:
                for answer in answers:
                    yield answer

    async def answer_all(
        self,
        items: Iterable[Item] | AsyncIterable[Item],
        options: Options,
        ordered: bool = True,
        progress: Progress | None = None,
    ) -> AsyncGenerator[Answer, None]:
        news = asyncio.Event()
        batch = self._batch(options, ordered, progress, _from_any_thread(news.set))
        with closing(batch), closing(_Source(items, news.set)) as source:
            while not batch.finished():
                if batch.wants_items and source.ready:
                    source.feed(batch)
                    await asyncio.sleep(0)
                else:
                    await news.wait()
                news.clear()
                for answer in batch.answers():
                    yield answer
                    if self._verify:
                        await asyncio.sleep(0)  # checking a whole message of proofs would stall other tasks

    async def _call(self, exchange: unary.Exchange[unary.Value]) -> unary.Value:
        attempts = self._attempts()
        while True:
            try:
                call = attempts.send(exchange.method, exchange.request, exchange.timeout, wait=False)
                response = await _result(call)
            except grpc.RpcError as error:
                await asyncio.sleep(attempts.failed(error))
            else:
                attempts.succeeded()
                slow = self._verify or len(response) > _LONG_RESPONSE
                return await asyncio.to_thread(exchange.read, response) if slow else exchange.read(response)


class _Source:
    """A caller's items. Asynchronous ones are drawn by a task, so answers flow while the next is awaited."""

    def __init__(self, items: Iterable[Item] | AsyncIterable[Item], notify: Callable[[], None]) -> None:
        self._drawn: deque[Item] = deque()
        self._room = asyncio.Event()
        self._plain: Iterator[Item] = iter(())
        self._task: asyncio.Task[None] | None = None
        if isinstance(items, AsyncIterable):
            self._task = asyncio.create_task(self._draw(items, notify))
            self._task.add_done_callback(lambda _: notify())
        else:
            self._plain = iter(items)

    async def _draw(self, items: AsyncIterable[Item], notify: Callable[[], None]) -> None:
        async for item in items:
            self._drawn.append(item)
            notify()
            if len(self._drawn) >= FEED_ITEMS or not _is_small(item):
                self._room.clear()
                await self._room.wait()

    @property
    def ready(self) -> bool:
        return self._task is None or self._task.done() or bool(self._drawn)

    def feed(self, batch: Batch) -> None:
        if self._task is None:
            if batch.feed(self._plain):
                batch.end()
            return
        batch.feed(self._drawn.popleft() for _ in range(len(self._drawn)))
        if not self._drawn:
            self._room.set()
            if self._task.done():
                batch.end(self._task.exception())

    def close(self) -> None:
        if self._task is not None:
            self._task.cancel()


def _is_small(item: Item) -> bool:
    """Whether many like it may be drawn ahead."""
    return (
        len(item.labels) <= 4096
        if isinstance(item, TruthTable)
        else isinstance(item, str) and len(item) <= 4096
    )


async def _in_thread(
    reader: Iterator[unary.Value], stream: ResponseStream
) -> AsyncGenerator[unary.Value, None]:
    """Run a reader of the stream in a thread of its own, as a few long searches would use up the loop's."""
    loop, thread = asyncio.get_running_loop(), ThreadPoolExecutor(1)
    try:
        while (value := await loop.run_in_executor(thread, next, reader, None)) is not None:
            yield value
    finally:
        stream.close()
        thread.shutdown(wait=False)


async def _result(call: Any) -> bytes:
    """Await a gRPC future."""
    done = asyncio.Event()
    notify = _from_any_thread(done.set)
    call.add_done_callback(lambda _: notify())
    try:
        await done.wait()
    finally:
        call.cancel()
    response: bytes = call.result()
    return response


def _from_any_thread(callback: Callable[[], None]) -> Callable[[], None]:
    loop = asyncio.get_running_loop()

    def call() -> None:
        with suppress(RuntimeError):  # the loop has closed, so nobody is waiting
            loop.call_soon_threadsafe(callback)

    return call
