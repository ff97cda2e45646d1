"""Reads the file of a `SolveFile` call in a worker, a page at a time.

A small compressed file can hold far more concepts than fit in memory. So each page is a job of its own, and
between pages the worker is set aside with the file open. Only if that worker is lost is the file read again.
"""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from oracle.answers.answer import Answer
from oracle.answers.proto import envelope
from oracle.answers.proto.bulk_concepts import ConceptWriter
from oracle.answers.proto.concept import concept_to_proto, concepts_in
from oracle.answers.proto.fields import parsed, within
from oracle.answers.proto.question import options_from_proto
from oracle.answers.question import Options
from oracle.base.errors import InputError
from oracle.concepts.formats.as_concept import as_concept
from oracle.concepts.kinds import Concept, Unreadable
from oracle.concepts.truth_table import TruthTable
from oracle.v1 import concept_pb2, question_pb2

_PAGE_BYTES = 4 << 20
_PAGE_SECONDS = 0.1
_ITEM_BYTES = 64


@dataclass(slots=True)
class Page:
    """Some concepts of a file.

    Attributes:
        request: the call's serialised request, without its file.
        first: the position in the file of the page's first concept. `names` has an entry for each from there.
        concepts: serialised, with their positions in `numbers`.
        errors: by position, for the concepts that cannot be read.
        is_last: whether the file has ended.
    """

    request: bytes
    first: int
    names: list[str] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    concepts: list[bytes] = field(default_factory=list)
    errors: dict[int, Answer] = field(default_factory=dict)
    is_last: bool = False


_unread: Iterator[Page] = iter(())
"""The rest of the file that this worker has open."""


def open_file(data: bytes, first: int | None) -> Page | None:
    """Open the file of a serialised request, and read a page from `first` or from where the request says."""
    global _unread
    request = parsed(envelope.SolveFileRequest, data)
    file = within("file", parsed, concept_pb2.File, request.file)
    options = within("options", parsed, question_pb2.Options, request.options)
    asked = within("options", options_from_proto, options)
    request.ClearField("file")
    page = Page(request.SerializeToString(), first or file.concept_number or 1)
    _unread = _pages(islice(_items(file, asked), page.first - 1, None), page, request.stacks)
    return next_page()


def next_page() -> Page | None:
    """Read on in the open file. None if this worker has none."""
    global _unread
    page: Page | None = within("file", next, _unread, None)
    if page and page.is_last:
        _unread = iter(())
    return page


def _pages(items: Iterator[Concept | Unreadable], page: Page, stacks: bool) -> Iterator[Page]:
    """Fill one page after another. With `stacks`, truth tables go without names, so that they are alike."""
    write, size, until = ConceptWriter().write, 0, None
    for number, item in enumerate(items, page.first):
        until = until or time.monotonic() + _PAGE_SECONDS
        if size > _PAGE_BYTES or time.monotonic() > until:
            yield page
            page, size, until = Page(page.request, number), 0, None
        page.names.append(item.name)
        size += _ITEM_BYTES + len(item.name)
        try:
            if stacks and isinstance(item, TruthTable):
                data = write(item)
            else:
                data = concept_to_proto(as_concept(item), named=True).SerializeToString()
        except InputError as fault:
            page.errors[number] = Answer.error(item.name, str(fault))
            size += 16 * _ITEM_BYTES + len(str(fault))
        else:
            page.concepts.append(data)
            page.numbers.append(number)
            size += len(data)
    page.is_last = True
    yield page


def _items(file: concept_pb2.File, options: Options) -> Iterator[Concept | Unreadable]:
    """Yield the file's concepts. A fault in the whole file is raised, or after some concepts comes last."""
    concepts = concepts_in(
        file, None, options.question.terms, time_limit=options.time_limit, memory_limit=options.memory_limit
    )
    yield next(concepts)
    try:
        yield from concepts
    except InputError as fault:
        yield Unreadable(file.name or "file", str(fault))
