"""One `SolveFile` call. If its stream breaks it resumes at the first concept that has no answer yet."""

import threading
from collections.abc import Callable
from typing import Any

import grpc

from oracle.answer.answer import Answer
from oracle.answer.question import Keywords, Options
from oracle.client.asking import from_server
from oracle.client.attempts import Attempts
from oracle.client.files import file_message
from oracle.client.unary import Exchange
from oracle.errors import ServiceError
from oracle.formats.read import ReadKeywords
from oracle.limits import MESSAGE_BYTES
from oracle.v1 import service_pb2 as pb
from oracle.wire.proto.answer import answer_from_proto
from oracle.wire.proto.fields import parsed
from oracle.wire.proto.question import options_to_proto


class FileKeywords(ReadKeywords, Keywords, total=False):
    """Those of `read` and of `solve`."""


def split_keywords(keywords: Any) -> tuple[Any, Options]:
    reading = {key: value for key, value in keywords.items() if key in ReadKeywords.__annotations__}
    return reading, Options.of(**{key: value for key, value in keywords.items() if key not in reading})


class FileAnswers:
    """Gives each answer once, in the file's order if `ordered`. Any thread may `close` it."""

    def __init__(
        self, source: Any, keywords: Any, ordered: bool, attempts: Callable[[Exchange[Any]], Attempts]
    ) -> None:
        reading, options = split_keywords(keywords)
        self._request = pb.SolveFileRequest(
            file=file_message(source, **reading),
            options=options_to_proto(options),
            max_response_bytes=MESSAGE_BYTES,
        )
        self._attempts = attempts(Exchange("SolveFile", self._request.SerializeToString(), bytes))
        self._ordered, self._call = ordered, self._attempts.stream()
        # Every concept before `_first` has been given. Later ones are held here, or marked None once given.
        self._first = 1
        self._later: dict[int, Answer | None] = {}
        self._closed, self._opening = threading.Event(), threading.Lock()

    def receive(self) -> list[Answer] | None:
        """Waits for a response, and gives the answers that it frees, which may be none; None after the last."""
        while not self._closed.is_set():
            try:
                data = next(self._call)
            except StopIteration:
                if self._later:
                    raise ServiceError(f"the server ended the call with no answer {self._first}") from None
                break
            except grpc.RpcError as error:
                self._resume(error)
            else:
                return from_server(self._request.file.name, self._take, data)
        return None

    def _take(self, data: bytes) -> list[Answer]:
        response, freed = parsed(pb.SolveFileResponse, data), []
        for number, message in zip(response.numbers, response.answers, strict=False):
            if number >= self._first and number not in self._later:
                self._attempts.succeeded()
                answer = answer_from_proto(message)
                self._later[number] = answer if self._ordered else None
                freed += [answer] * (not self._ordered)
        while self._first in self._later:
            freed += filter(None, [self._later.pop(self._first)])
            self._first += 1
        return freed

    def _resume(self, error: grpc.RpcError) -> None:
        if self._closed.is_set():
            return
        self._closed.wait(self._attempts.failed(error))
        self._request.file.concept_number = self._first
        with self._opening:
            if not self._closed.is_set():
                self._call = self._attempts.stream(self._request.SerializeToString())

    def close(self) -> None:
        with self._opening:
            self._closed.set()
            self._call.cancel()
