"""An input as numbered lines of text, read lazily and within a size limit."""

import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from oracle.concept.kinds import Unreadable
from oracle.errors import InputError
from oracle.formats.decoding import decode
from oracle.limits import FORMULA_BYTES

_LONGEST_PREAMBLE = 16 << 20
_HELD_PLAIN = 128 << 20


class Text:
    """`source` names the input in messages, and `name` in the names of its concepts."""

    def __init__(self, stream: BinaryIO, source: str, name: str) -> None:
        self.source, self.name = source, name
        self.notes: list[str] = []
        self._ahead: deque[tuple[int, str]] = deque()
        self._rest = self._whole_lines(decode(stream, self.notes))

    def error(self, cause: str, line: int | None = None, column: int | None = None) -> InputError:
        return InputError(cause, self.source, line, column)

    def unreadable(self, name: str, error: InputError, line: int) -> Unreadable:
        """Stands in for the concept on this line, which could not be read."""
        return Unreadable(name, str(self.error(error.cause, line, error.column)))

    def name_of(self, part: int | str) -> str:
        return f"{self.name}:{part}"

    def head(self, least: int) -> list[str]:
        """The first lines that are neither blank nor comments, stripped, without consuming them.

        It waits for `least` of them, and gives any others that have arrived with those.
        """
        found = [line for _, block in self._ahead for line in _significant(block)]
        size = 0
        while len(found) < least and size < _LONGEST_PREAMBLE and (block := next(self._rest, None)):
            self._ahead.append(block)
            size += len(block[1])
            found += _significant(block[1])
        return found

    def blocks(self) -> Iterator[tuple[int, str]]:
        """Runs of whole lines, each ended by \\n, with the number of the first."""
        while self._ahead:
            yield self._ahead.popleft()
        yield from self._rest

    def statements(self) -> Iterator[tuple[int, str]]:
        """Numbered lines, leaving out blank ones and those that start with #."""
        return _statements(self.blocks())

    def statements_within(self, size: int, what: str) -> Iterator[tuple[int, str]]:
        return _statements(within(self.blocks(), size, what))

    def _whole_lines(self, pieces: Iterator[str]) -> Iterator[tuple[int, str]]:
        number, blank, waiting = 1, 0, 0
        parts: list[str] = []
        try:
            for piece in pieces:
                blank = blank + len(piece) if piece.isspace() else 0
                end = piece.rfind("\n") + 1
                _check(blank, waiting + (piece.find("\n") if end else len(piece)), number)
                if end:
                    block, parts, waiting = "".join([*parts, piece[:end]]), [], 0
                    yield number, block
                    number += piece.count("\n")
                parts.append(piece[end:])
                waiting += len(piece) - end
        except InputError as error:
            raise self.error(error.cause, error.line) from None
        except OSError as error:
            raise self.error(f"cannot be read: {error.strerror or error}") from None
        if waiting:
            yield number, "".join([*parts, "\n"])


def within(blocks: Iterable[tuple[int, str]], size: int, what: str) -> Iterator[tuple[int, str]]:
    """The blocks, once all of them are known to fit: measuring is far quicker than parsing.

    Meanwhile a large input waits compressed, so that a gzip bomb never takes its full size in memory.
    """
    held: deque[tuple[int, str | bytes]] = deque()
    taken = 0
    for number, block in blocks:
        taken += len(block) if block.isascii() else len(block.encode())
        if taken > size:
            amount = f"{size >> 30} GB" if size >> 30 else f"{size >> 20} MB"
            raise InputError(f"{what} may take {amount} once unzipped; this one takes more")
        held.append((number, block if taken <= _HELD_PLAIN else zlib.compress(block.encode(), 1)))
    while held:
        number, kept = held.popleft()
        yield number, kept if isinstance(kept, str) else zlib.decompress(kept).decode()


def _check(blank: int, line_length: int, number: int) -> None:
    if line_length > FORMULA_BYTES:
        raise InputError(f"a line may take {FORMULA_BYTES >> 20} MB; this one takes more", line=number)
    if blank > FORMULA_BYTES:
        raise InputError(f"more than {FORMULA_BYTES >> 20} MB of it is blank")


def _significant(block: str) -> list[str]:
    return [line for line in map(str.strip, block.strip().split("\n")) if line and line[0] not in "#%"]


def _statements(blocks: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    for first, block in blocks:
        if not block.isspace():
            for number, line in enumerate(block.split("\n"), first):
                if line and line.lstrip()[:1] not in "#":
                    yield number, line
