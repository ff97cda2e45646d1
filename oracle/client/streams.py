"""`Watch` and `SolveFile`: a stream of answers to one request. A break loses and repeats none."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from oracle.answers.answer import Answer
from oracle.answers.proto import envelope
from oracle.answers.proto.fields import parsed
from oracle.answers.proto.question import options_to_proto
from oracle.answers.question import Detail, Keywords, Options
from oracle.base.errors import ServiceError
from oracle.base.limits import MESSAGE_BYTES
from oracle.check.as_found import improves, tightened
from oracle.client import unary
from oracle.client.asking import SolveSettings, from_server
from oracle.client.attempts import ResponseStream
from oracle.client.batch.replies import Reply
from oracle.client.files import file_message
from oracle.concepts.formats.read import ReadKeywords
from oracle.concepts.kinds import Concept
from oracle.v1 import service_pb2 as pb


class FileKeywords(ReadKeywords, Keywords, total=False):
    """Those of `read` and of `solve`."""


def split_keywords(keywords: Any) -> tuple[Any, Options]:
    names = ReadKeywords.__annotations__.keys() - Keywords.__annotations__.keys()
    reading = {key: value for key, value in keywords.items() if key in names}
    return reading, Options.of(**{key: value for key, value in keywords.items() if key not in names})


def watch(
    stream: ResponseStream, concept: Concept | str, settings: SolveSettings, earlier: Answer | None
) -> Iterator[Answer]:
    """Yield each improvement, and then the answer. A call that breaks is made again with the best so far."""
    detail = settings.options.detail
    if detail is Detail.DEGREE:  # a server takes no bound without its proof
        settings = replace(settings, options=replace(settings.options, detail=Detail.PROOF))
    solve, best = unary.solve(concept, settings, earlier), None  # the two calls' messages agree on the wire
    request = envelope.WatchRequest.FromString(solve.request)
    request.max_response_bytes = MESSAGE_BYTES
    for data in stream.responses("Watch", request, dispensable="earlier"):
        answer = tightened(solve.read(data), best)
        if envelope.WatchResponse.FromString(data).last:
            stream.progressed()
            stream.await_status()
            yield answer.trimmed(detail)
            return
        if best is None or improves(answer.bounds, best.bounds):
            stream.progressed()
            best, request.earlier = answer, unary.earlier_to_bytes(answer)
            yield answer.trimmed(detail)
    raise ServiceError("the server ended the call before its answer")


def solve_file(
    stream: ResponseStream, source: Any, reading: Any, options: Options, ordered: bool
) -> Iterator[list[Answer]]:
    """Yield the answers that each response completes.

    A broken call resumes at the first concept that has none.
    """
    file = file_message(source, **reading)
    request = pb.SolveFileRequest(
        file=file, options=options_to_proto(options), max_response_bytes=MESSAGE_BYTES, stacks=True
    )
    first = 1  # every concept before it has been given
    later: dict[int, Answer | None] = {}  # None for one that was given ahead of its turn
    names: dict[int, str] = {}
    for data in stream.responses("SolveFile", request):
        received = from_server(file.name, _numbered_answers, data, names)
        fresh = {number: answer for number, answer in received if number >= first and number not in later}
        if fresh:
            stream.progressed()
        later |= fresh if ordered else dict.fromkeys(fresh)
        in_turn = []
        while first in later:
            in_turn.append(later.pop(first))
            first += 1
        request.file.concept_number = first
        yield list(filter(None, in_turn) if ordered else fresh.values())
    if later:
        raise ServiceError(f"the server ended the call with no answer {first}")


def _numbered_answers(data: bytes, names: dict[int, str]) -> list[tuple[int, Answer]]:
    """Read a response. Names come ahead of their answers, and are kept in `names` until then."""
    named = parsed(envelope.SolveFileResponse, data)
    names.update(enumerate(named.names, named.first_named))
    reply = Reply(data)
    return [(number, reply.answer(number, names.pop(number, ""))) for number in reply.rows]
