"""From the bytes of a file or pipe to text, piece by piece. Gzip, encoding and line ends go by content."""

import codecs
import io
import re
import zlib
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

from oracle.errors import InputError

_PIECE = 1 << 18
_GZIP = b"\x1f\x8b"
_AS_CSV = "; save it as CSV"
_UNPACK = "; unpack it first (only gzip is read directly)"
_NOT_TEXT = {
    b"PK\x03\x04": "a spreadsheet (.xlsx, .ods) or a zip archive; save it as CSV, or unpack it",
    b"\xd0\xcf\x11\xe0": "an Excel workbook (.xls)" + _AS_CSV,
    b"PAR1\x15": "a Parquet file" + _AS_CSV,
    b"\x93NUMPY": "a NumPy file; load it in Python and pass the array, or save it as CSV",
    b"%PDF-": "a PDF document, not data",
    b"BZh91AY": "compressed with bzip2" + _UNPACK,
    b"\xfd7zXZ": "compressed with xz" + _UNPACK,
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard" + _UNPACK,
    _GZIP: "gzipped twice; unpack it once",
    b"version https://git-lfs": "a Git LFS pointer, not the data; fetch the data with `git lfs pull`",
}
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_NOT_UTF8 = re.compile("[\udc80-\udcff]")
_WINDOWS_1252 = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(0x80, 0x100)
}


def decode(stream: BinaryIO, notes: list[str]) -> Iterator[str]:
    """Pieces of text with \\n for every line end. Any encoding but UTF-8 goes in `notes` once seen."""
    head, pieces = _peek(_arrivals(stream))
    if head.startswith(_GZIP):
        head, pieces = _peek(_unzip(pieces))
    for magic, what in _NOT_TEXT.items():
        if head.startswith(magic):
            raise InputError(f"this is {what}")
    encoding = _encoding(head)
    if encoding != "utf-8-sig":
        notes.append(f"encoding: {encoding[:6].upper()}")
    errors = "surrogateescape" if encoding == "utf-8-sig" else "strict"
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(errors), translate=True)
    try:
        for piece in chain(pieces, [b""]):
            yield _tidy(decoder.decode(piece, final=not piece), notes)
    except UnicodeError:
        raise InputError(f"this starts as {encoding[:6].upper()} text, but is damaged or cut short") from None


def _arrivals(stream: BinaryIO) -> Iterator[bytes]:
    """Whatever has arrived, without waiting for a full buffer: a line on a slow pipe is answered at once."""
    take = getattr(stream, "read1", stream.read)
    while piece := take(_PIECE):
        yield piece.encode(errors="replace") if isinstance(piece, str) else piece


def _peek(pieces: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    head = b""
    while len(head) < 32 and b"\n" not in head and (piece := next(pieces, b"")):
        head += piece
    return head, chain([head] if head else [], pieces)


def _unzip(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """Output comes in bounded pieces, however well the input is compressed."""
    member = zlib.decompressobj(wbits=31)
    try:
        for data in pieces:
            while data := data.lstrip(b"\0") if member.eof else data:
                if member.eof:
                    member = zlib.decompressobj(wbits=31)
                while piece := member.decompress(data, _PIECE):
                    yield piece
                    if member.eof:
                        break
                    data = member.unconsumed_tail
                data = member.unused_data
    except zlib.error:
        raise InputError("the gzip data is damaged") from None
    if not member.eof:
        raise InputError("the gzip data is cut short; was the file copied whole?")


def _encoding(head: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    even, odd = head[:256:2].count(0), head[1:256:2].count(0)
    if max(even, odd) > len(head[:256]) / 4 and min(even, odd) * 8 <= max(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8-sig"


def _tidy(text: str, notes: list[str]) -> str:
    if "\0" in text:
        raise InputError("this is a binary file, not text (it holds NUL bytes)")
    if not text.isascii():
        if _NOT_UTF8.search(text):
            text = text.translate(_WINDOWS_1252)
            notes[:] = ["encoding: not UTF-8, so read as Windows-1252"]
        text = text.replace("\ufeff", "")  # files that were joined carry a byte-order mark each
    return text.replace("\x1a", "")  # DOS's end-of-file mark
