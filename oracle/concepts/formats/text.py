"""An input as numbered lines of text, read lazily and within a size limit."""

import codecs
import io
import os
import sys
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from oracle.base.errors import InputError
from oracle.base.limits import FORMULA_BYTES
from oracle.base.wording import as_unicode
from oracle.concepts.formats.allowance import check_time, expect, fits, hold
from oracle.concepts.formats.compression import decompressed
from oracle.concepts.formats.foreign import refuse_foreign_bytes
from oracle.concepts.formats.recorded import Recorded
from oracle.concepts.kinds import Unreadable

_LONGEST_PREAMBLE = 16 << 20
_HELD_PLAIN = 128 << 20
_PIECE = 1 << 18
_LEAST_GROWTH = 3
_NOT_TEXT = "this is a binary file, not text; if it is text, save it as UTF-8"
_ENCODINGS = {
    **dict.fromkeys(("utf-8", "utf-8-sig"), "UTF-8"),
    **dict.fromkeys(("utf-16", "utf-16-le", "utf-16-be"), "UTF-16"),
    **dict.fromkeys(("utf-32", "utf-32-le", "utf-32-be"), "UTF-32"),
    "cp1252": "Windows-1252",
    "iso8859-1": "Latin-1",
}


class Text:
    """`source` names the input in messages, and `name` in the names of its concepts.

    Nothing is decoded until lines are asked for, so a format that is not text can take `data` instead.
    `recorded` is what a saved result says of it, and a `folder` of Parquet parts stands in for the stream.
    `format_given` says that the user named the format. `ends_in_mid_line` is known once the last line is given.
    `growth` is the memory that the format takes for each byte of text.
    """

    def __init__(self, stream: BinaryIO, source: str, name: str) -> None:
        self.source, self.name, self.format_given = source, name, False
        self.is_piped = not getattr(stream, "seekable", bool)()
        self.ends_in_mid_line, self.growth = False, _LEAST_GROWTH
        self.recorded = Recorded()
        self.format: str | None = None
        self.folder: Path | None = None
        self.notes: list[str] = []
        self._ahead: deque[tuple[int, str]] = deque()
        self.pieces = self._unpacked(stream)
        self._rest = self._whole_lines()

    @cached_property
    def opening(self) -> bytes:
        """The first bytes once unpacked, without consuming them."""
        return next(self.pieces, b"")

    def _unpacked(self, stream: BinaryIO) -> Iterator[bytes]:
        """Lazily, as `recorded` is set after opening."""
        pieces = unpacked(stream, self.lenient and self.recorded.reading is not None)
        yield from _with_stray_bytes_mapped(pieces) if self.recorded.stray_bytes else pieces

    @property
    def lenient(self) -> bool:
        """Whether guesses stand, as they did for the saved result."""
        return self.recorded.lenient

    def _all_pieces(self) -> Iterator[bytes]:
        yield self.opening
        yield from self.pieces

    def data(self, size: int, what: str) -> bytes:
        """All the bytes once unpacked, if there are at most `size`. No line may have been asked for."""
        whole = io.BytesIO()
        for piece in self._all_pieces():
            if whole.tell() + len(piece) > size:
                raise too_large(size, what)
            hold(2 * len(piece))
            whole.write(piece)
        return whole.getvalue()

    def whole(self, size: int, what: str) -> str:
        """All the text, if it takes at most `size` bytes."""
        return "".join(block for _, block in within(self.blocks(), size, what, self.growth))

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
        while block := self._ahead.popleft() if self._ahead else next(self._rest, None):
            expect(self.growth * len(block[1]))
            yield block

    def statements(self) -> Iterator[tuple[int, str]]:
        """Numbered lines, leaving out blank ones and those that start with #."""
        return _statements(self.blocks())

    def statements_within(self, size: int, what: str) -> Iterator[tuple[int, str]]:
        return _statements(within(self.blocks(), size, what, self.growth))

    def _whole_lines(self) -> Iterator[tuple[int, str]]:
        number, blank, waiting = 1, 0, 0
        parts: list[str] = []
        try:
            refuse_foreign_bytes(self.opening)
            for piece in decode(self._all_pieces(), self.notes):
                blank = blank + len(piece) if piece.isspace() else 0
                end = piece.rfind("\n") + 1
                _check(blank, waiting + (piece.find("\n") if end else len(piece)), number)
                expect(self.growth * waiting)
                if end:
                    block, parts, waiting = "".join([*parts, piece[:end]]), [], 0
                    yield number, block
                    number += piece.count("\n")
                parts.append(piece[end:])
                waiting += len(piece) - end
        except InputError as error:
            raise self.error(error.cause, error.line) from None
        if waiting:
            self.ends_in_mid_line = True
            yield number, "".join([*parts, "\n"])


@contextmanager
def opened(source: Any, name: str | None = None) -> Iterator[Text]:
    """A file, standard input ("-") or a binary stream. An `InputError` from within is made to name it."""
    with ExitStack() as files:
        if isinstance(source, str) and source == "-":
            if sys.stdin is None:
                raise InputError("standard input is closed")
            text = Text(sys.stdin.buffer, name or "stdin", name or "stdin")
        elif isinstance(source, str | os.PathLike) and os.path.isdir(source):  # noqa: PTH112 (is_dir may raise)
            text = Text(io.BytesIO(), as_unicode(str(source)), name or as_unicode(Path(source).resolve().name))
            text.folder = Path(source)
        elif isinstance(source, str | os.PathLike):
            path = Path(source)
            try:
                file = files.enter_context(path.open("rb"))
            except (OSError, ValueError) as error:
                cause = getattr(error, "strerror", error)
                raise InputError(f"cannot be read: {cause}", as_unicode(str(path))) from None
            text = Text(file, as_unicode(str(path)), name or as_unicode(path.name))
        else:
            own = getattr(source, "name", None)
            name = name or (as_unicode(Path(own).name) if isinstance(own, str) else "stream")
            text = Text(source, name, name)
        try:
            yield text
        except InputError as error:
            raise text.error(error.cause, error.line, error.column) from None
        except MemoryError:
            raise text.error("there is not enough memory to read it") from None


def decode(pieces: Iterable[bytes], notes: list[str]) -> Iterator[str]:
    """Pieces of text as they arrive, with \\n for every line end. Any encoding but UTF-8 goes in `notes`.

    Plain ASCII tells nothing about what follows, so the first piece that holds more decides the encoding.
    """
    encoding, decoder = "", codecs.getincrementaldecoder("ascii")()
    line_ends, line = io.IncrementalNewlineDecoder(None, translate=True), 1
    for piece in chain(pieces, [b""]):
        if not encoding and (not piece.isascii() or b"\0" in piece):
            encoding = _encoding_of(piece)
            decoder = codecs.getincrementaldecoder(encoding)()
            notes += [f"encoding: {_ENCODINGS[encoding]}"] * (_ENCODINGS[encoding] != "UTF-8")
        try:
            text = line_ends.decode(decoder.decode(piece, final=not piece), final=not piece)
        except UnicodeDecodeError as error:
            cause = f"this starts as {_ENCODINGS[encoding]} text, but is damaged, cut short or changes encoding"
            raise InputError(cause, line=line + error.object.count(b"\n", 0, error.start)) from None
        if (nul := text.find("\0")) >= 0:
            raise InputError(f"{_NOT_TEXT}, and without NUL bytes", line=line + text.count("\n", 0, nul))
        line += text.count("\n")
        yield text.replace("\ufeff", "").replace("\x1a", "")  # the marks of joined files' starts and DOS's ends


def _encoding_of(piece: bytes) -> str:
    import chardet

    sample = piece if len(piece) >= 10 else piece * 5  # chardet wants ten bytes to tell UTF-16
    found = chardet.detect(
        sample, max_bytes=len(sample), include_encodings=_ENCODINGS, prefer_superset=True, compat_names=False
    )
    if found["encoding"] is None:
        raise InputError(_NOT_TEXT)
    return found["encoding"]


def _with_stray_bytes_mapped(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Read each byte that is not UTF-8 as a letter of Windows-1252."""
    letters = {0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(128, 256)}
    return (text.translate(letters).encode() for text in codecs.iterdecode(pieces, "utf-8", "surrogateescape"))


def unpacked(stream: BinaryIO, lenient: bool = False) -> Iterator[bytes]:
    """The bytes in bounded pieces, however well they are compressed."""
    try:
        pieces = decompressed(io.BufferedReader(_Arrivals(stream), _PIECE), _PIECE, lenient)
        for piece in pieces:
            while _is_fragment(piece) and (more := next(pieces, b"")):
                piece += more
            yield piece
    except EOFError:
        raise InputError("the compressed data is cut short or damaged; was the file copied whole?") from None
    except MemoryError:
        raise
    except Exception as error:  # the decompressors' errors share no base class
        cause = getattr(error, "strerror", None) or f"it may be damaged ({error})"
        raise InputError(f"cannot be read: {cause}") from None


def _is_fragment(piece: bytes) -> bool:
    """Whether a piece is less than a line, or may end within a letter. That is too little to go by."""
    return len(piece) <= _PIECE and (b"\n" not in piece or not piece[-1:].isascii())


class _Arrivals(io.RawIOBase):
    """Whatever a stream has so far, with no wait for a full buffer, so that a slow pipe is answered at once.

    It has no name, so that compression is told by content alone; and closing it leaves the stream open.
    """

    def __init__(self, stream: BinaryIO) -> None:
        self._take, self._held = getattr(stream, "read1", stream.read), b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        piece = self._held or self._take(len(buffer)) or b""
        piece = piece.encode(errors="replace") if isinstance(piece, str) else piece
        size = min(len(piece), len(buffer))
        buffer[:size], self._held = piece[:size], piece[size:]
        return size


def within(
    blocks: Iterable[tuple[int, str]], size: int, what: str, growth: int = _LEAST_GROWTH
) -> Iterator[tuple[int, str]]:
    """The blocks, once all of them are known to fit: measuring is far quicker than parsing.

    Meanwhile a large input waits compressed, so that a gzip bomb never takes its full size in memory.
    """
    held: deque[tuple[int, str | bytes]] = deque()
    taken = 0
    for number, block in blocks:
        taken += len(block) if block.isascii() else len(block.encode())
        if taken > size:
            raise too_large(size, what)
        if fits(growth * taken):  # else it is only measured, as the size limit is the better cause to name
            held.append((number, block if taken <= _HELD_PLAIN else zlib.compress(block.encode(), 1)))
    hold(growth * taken)
    while held:
        check_time()
        number, kept = held.popleft()
        yield number, kept if isinstance(kept, str) else zlib.decompress(kept).decode()


def too_large(size: int, what: str) -> InputError:
    amount = f"{size >> 30} GB" if size >> 30 else f"{size >> 20} MB"
    return InputError(f"{what} may take {amount} once unzipped; this one takes more")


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
