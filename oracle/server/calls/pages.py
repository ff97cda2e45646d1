"""The file of a `SolveFile` call, read in a worker a page at a time.

A small compressed file can hold far more concepts than fit in memory, and a worker cannot wait for the caller
to take them. So each page is a job of its own, which reads the file from the start and skips what came before.
"""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from oracle.answers.answer import Answer
from oracle.answers.proto import envelope
from oracle.answers.proto.concept import concept_to_proto, concepts_in
from oracle.answers.proto.fields import parsed, within
from oracle.answers.proto.question import options_from_proto
from oracle.base.errors import InputError
from oracle.concepts.formats.as_concept import as_concept
from oracle.concepts.kinds import Concept, Unreadable
from oracle.v1 import concept_pb2, question_pb2

_PAGE_BYTES = 32 << 20
_ITEM_BYTES = 64
_FIRST_SECONDS = 0.1
_GROWTH = 4
"""A page may take so many times as long as skipping to it did, so that skipping is a small part of the work."""


@dataclass(slots=True)
class Page:
    """Serialised `concepts` with their `numbers` in the file, and `errors` for those that cannot be read.

    The next page starts at `following`, which is None after the last. `options` are still serialised.
    """

    options: bytes
    max_response_bytes: int
    numbers: list[int] = field(default_factory=list)
    concepts: list[bytes] = field(default_factory=list)
    errors: dict[int, Answer] = field(default_factory=dict)
    following: int | None = None


def read_page(data: bytes, first: int | None) -> Page:
    """From a serialised request. With no `first`, the page starts where the request says."""
    request = parsed(envelope.SolveFileRequest, data)
    file = within("file", parsed, concept_pb2.File, request.file)
    page = Page(request.options, request.max_response_bytes)
    options = within("options", parsed, question_pb2.Options, request.options)
    terms = within("options", options_from_proto, options).question.terms
    within("file", _fill, page, file, terms, first or file.concept_number or 1)
    return page


def _fill(page: Page, file: concept_pb2.File, terms: Any, first: int) -> None:
    start, until, size = time.process_time(), None, 0
    for number, item in islice(enumerate(_items(file, terms), 1), first - 1, None):
        now = time.process_time()
        until = until or now + max(_FIRST_SECONDS, _GROWTH * (now - start))
        if now > until or size > _PAGE_BYTES:
            page.following = number
            return
        try:
            page.concepts.append(concept_to_proto(as_concept(item), named=True).SerializeToString())
            page.numbers.append(number)
            size += _ITEM_BYTES + len(page.concepts[-1])
        except InputError as fault:
            page.errors[number] = Answer.error(item.name, str(fault))
            size += 16 * _ITEM_BYTES + len(item.name) + len(str(fault))


def _items(file: concept_pb2.File, terms: Any) -> Iterator[Concept | Unreadable]:
    """A fault in the file as a whole refuses the call, unless concepts came before it. Then it is the last."""
    concepts = concepts_in(file, None, terms)
    yield next(concepts)
    try:
        yield from concepts
    except InputError as fault:
        yield Unreadable(file.name or "file", str(fault))
