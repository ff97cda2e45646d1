"""The blocking client."""

import math
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Any, Self, Unpack

import grpc

from oracle.answers.answer import Answer
from oracle.answers.predicting.predictions import Predictions
from oracle.answers.question import Keywords, Options
from oracle.base.errors import InputError
from oracle.base.limits import DEFAULT_TIME_LIMIT
from oracle.client import streams, unary
from oracle.client.asking import SolveSettings
from oracle.client.attempts import ResponseStream
from oracle.client.base import BaseClient
from oracle.client.batch.stream import Progress
from oracle.client.classifying import ClassifyKeywords, classify
from oracle.client.streams import FileKeywords, split_keywords
from oracle.client.studies import StudyMethods, study_exchange
from oracle.concepts.formats.as_concept import Item
from oracle.concepts.formats.read import read
from oracle.concepts.kinds import Concept
from oracle.studies.contract import Options as StudyOptions
from oracle.studies.contract import Result, Study
from oracle.studies.separation.result import Separation


class Client(BaseClient, StudyMethods):
    """Asks one or more servers, with the library's own arguments and answers. Threads may share it.

    Calls raise `InputError` for bad input, and `ServiceError` if no server can be reached or one refuses.
    """

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def solve(self, concept: Concept | str, **options: Unpack[Keywords]) -> Answer:
        """As `oracle.solve`."""
        return self._call(unary.solve(concept, SolveSettings(Options.of(**options), self._verify)))

    def watch(self, concept: Concept | str, **options: Unpack[Keywords]) -> Iterator[Answer]:
        """An undecided answer for each improvement of the proved bounds, and last what `solve` gives.

        Closing the iterator cancels the search.
        """
        with closing(ResponseStream(self._attempts())) as stream:
            yield from streams.watch(stream, concept, SolveSettings(Options.of(**options), self._verify))

    def degree(self, concept: Concept | str, *, time_limit: float = DEFAULT_TIME_LIMIT) -> int | None:
        """The least degree, or None if a point has two labels. Raises `LimitError` if it stays undecided."""
        return self._call(unary.degree(concept, time_limit, self._verify))

    def verify(
        self, answer: Answer | Separation, concept: Concept | str, *, time_limit: float = math.inf
    ) -> None:
        """As `oracle.verify`, but checked by the server."""
        self._call(unary.verify(answer, concept, time_limit))

    def classify(
        self, using: Answer | Concept | str, rows: Any, **options: Unpack[ClassifyKeywords]
    ) -> Predictions:
        """As `oracle.predict`. A concept is solved first, with any keywords of `solve`."""
        return self._call(classify(using, rows, self._verify, **options))

    def run_study(self, study: Study[StudyOptions, Result], concept: Concept, options: StudyOptions) -> Result:
        """Ask for any study. The methods named after the studies, such as `explain`, call this."""
        return self._call(study_exchange(study, concept, options, self._verify))

    def info(self) -> unary.ServerInfo:
        """The version and limits of one of the servers."""
        return self._call(unary.info())

    def solve_many(
        self,
        concepts: Iterable[Item],
        *,
        ordered: bool = True,
        progress: Progress | None = None,
        **options: Unpack[Keywords],
    ) -> Iterator[Answer]:
        """As `oracle.solve_many`: lazy, in constant memory, with exactly one answer for each concept.

        Unless `ordered`, answers come as they finish. `progress` is called with the number given so far.
        Closing the iterator cancels the rest.
        """
        if isinstance(concepts, str):
            raise InputError("solve_many takes several concepts; use solve for one")
        return self.answer_all(concepts, Options.of(**options), ordered, progress)

    def solve_file(
        self, source: Any, *, ordered: bool = True, **options: Unpack[FileKeywords]
    ) -> Iterator[Answer]:
        """An answer for each concept of a file, which the server reads. It takes the keywords of `read` too.

        To verify the answers a client needs their concepts, so then it reads the file itself.
        """
        reading, solving = split_keywords(options)
        if self._verify:
            yield from self.answer_all(read(source, **reading), solving, ordered)
            return
        with closing(ResponseStream(self._attempts())) as stream:
            for answers in streams.solve_file(stream, source, reading, solving, ordered):
                yield from answers

    def answer_all(
        self, items: Iterable[Item], options: Options, ordered: bool = True, progress: Progress | None = None
    ) -> Iterator[Answer]:
        source, news = iter(items), threading.Event()
        with closing(self._batch(options, ordered, progress, news.set)) as batch:
            while not batch.finished():
                if not batch.wants_items:
                    news.wait()
                elif batch.feed(source):
                    batch.end()
                news.clear()
                yield from batch.answers()

    def _call(self, exchange: unary.Exchange[unary.Value]) -> unary.Value:
        attempts = self._attempts()
        while True:
            try:
                response = attempts.send(exchange.method, exchange.request, exchange.timeout, wait=True)
            except grpc.RpcError as error:
                time.sleep(attempts.failed(error))
            else:
                attempts.succeeded()
                return exchange.read(response)
