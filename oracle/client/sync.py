"""The blocking client."""

import math
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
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
from oracle.client.batch.stream import Progress
from oracle.client.classifying import ClassifyKeywords, classify, split_classify_keywords
from oracle.client.files import is_folder
from oracle.client.streams import FileKeywords, split_keywords
from oracle.client.studies import StudyMethods, study_exchange
from oracle.concepts.formats.as_concept import Item
from oracle.concepts.formats.read import read
from oracle.concepts.kinds import Concept
from oracle.studies.contract import Options as StudyOptions
from oracle.studies.contract import Result, Study
from oracle.studies.fit.result import Fit
from oracle.studies.separation.result import Separation


class Client(BaseClient, StudyMethods):
    """Asks one or more servers, with the library's own arguments and answers. Threads may share it.

    Calls raise `InputError` for bad input, and `ServiceError` if no server can be reached or one refuses.
    """

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def solve(
        self, concept: Concept | str, *, earlier: Answer | None = None, **options: Unpack[Keywords]
    ) -> Answer:
        """Find the least degree of a concept on a server, as `oracle.solve` does here.

        Args:
            concept: a concept, or the text of a formula.
            earlier: an answer about the same concept. The server checks its proofs and starts from their
                bounds.
            options: those of `oracle.solve`.
        """
        return self.answer_one(concept, Options.of(**options), earlier)

    def answer_one(self, concept: Concept | str, options: Options, earlier: Answer | None = None) -> Answer:
        """Do what `solve` does, with the options in one object."""
        return self._call(unary.solve(concept, SolveSettings(options, self._verify), earlier))

    def watch(
        self, concept: Concept | str, *, earlier: Answer | None = None, **options: Unpack[Keywords]
    ) -> Iterator[Answer]:
        """Yield an undecided answer for each improvement of the proved bounds, and last what `solve` gives.

        The arguments are those of `solve`. If the server is lost, the search goes on elsewhere from the bounds
        so far. Closing the iterator cancels it.
        """
        with closing(ResponseStream(self._attempts())) as stream:
            settings = SolveSettings(Options.of(**options), self._verify)
            yield from streams.watch(stream, concept, settings, earlier)

    def degree(self, concept: Concept | str, *, time_limit: float = DEFAULT_TIME_LIMIT) -> int | None:
        """Return the least degree, or None if a point has two labels.

        Args:
            concept: a concept, or the text of a formula.
            time_limit: in seconds. If it is reached, `LimitError` is raised.
        """
        return self._call(unary.degree(concept, time_limit, self._verify))

    def verify(
        self, answer: Answer | Separation, concept: Concept | str, *, time_limit: float = math.inf
    ) -> None:
        """Have the server check a result, as `oracle.verify` does here. Raises `ProofError` for a false one.

        Args:
            answer: an answer, or a diagnosis of separation.
            concept: what it is about.
            time_limit: in seconds. If it is reached, `LimitError` is raised.
        """
        self._call(unary.verify(answer, concept, time_limit))

    def classify(
        self, using: Answer | Fit | Concept | str, rows: Any, **options: Unpack[ClassifyKeywords]
    ) -> Predictions:
        """Give each row a class and probabilities, as `oracle.predict` does.

        Args:
            using: an answer, or a concept to solve first.
            rows: a file, or rows in memory. A folder of Parquet parts is not sent, but classified here.
            options: those of `oracle.predict`; for a concept, those of `oracle.solve` too.
        """
        if is_folder(rows):
            own, solving = split_classify_keywords(using, options)
            answer = using if isinstance(using, Answer | Fit) else self.solve(using, **solving)
            return predict(answer, rows, **own)
        return self._call(classify(using, rows, self._verify, **options))

    def run_study(self, study: Study[StudyOptions, Result], concept: Concept, options: StudyOptions) -> Result:
        """Ask for any study. The methods named after the studies, such as `explain`, call this."""
        return self._call(study_exchange(study, concept, options, self._verify))

    def info(self) -> unary.ServerInfo:
        """Return the version and limits of one of the servers."""
        return self._call(unary.info())

    def solve_many(
        self,
        concepts: Iterable[Item],
        *,
        ordered: bool = True,
        progress: Progress | None = None,
        **options: Unpack[Keywords],
    ) -> Iterator[Answer]:
        """Yield exactly one answer for each concept, lazily and in constant memory, like `oracle.solve_many`.

        Closing the iterator cancels the rest.

        Args:
            concepts: concepts, or texts of formulas.
            ordered: give the answers in the concepts' order, not as they finish.
            progress: is called with the number of answers given so far.
            options: those of `oracle.solve`.
        """
        if isinstance(concepts, str):
            raise InputError("solve_many takes several concepts; use solve for one")
        return self.answer_all(concepts, Options.of(**options), ordered, progress)

    def solve_file(
        self, source: Any, *, ordered: bool = True, **options: Unpack[FileKeywords]
    ) -> Iterator[Answer]:
        """Yield an answer for each concept of a file, which the server reads.

        A folder is read here instead. So is any file if the client verifies, as it then needs the concepts.

        Args:
            source: a path, "-" or a binary stream.
            ordered: give the answers in the file's order, not as they finish.
            options: those of `oracle.read` and `oracle.solve`.
        """
        reading, solving = split_keywords(options)
        if self._verify or is_folder(source):
            yield from self.answer_all(read(source, **reading), solving, ordered)
            return
        with closing(ResponseStream(self._attempts())) as stream:
            for answers in streams.solve_file(stream, source, reading, solving, ordered):
                yield from answers

    def answer_all(
        self, items: Iterable[Item], options: Options, ordered: bool = True, progress: Progress | None = None
    ) -> Iterator[Answer]:
        """Do what `solve_many` does, with the options in one object."""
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
