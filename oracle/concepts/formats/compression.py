"""Decompressing a file to its end.

`bz2` and `lzma` take a damaged later stream, or xz's padding between streams, for the end of the file, and
raise no error. So their streams are joined here. The readers of gzip and Zstandard have no such fault.
"""

import bz2
import io
import lzma
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

_DECOMPRESSORS: dict[bytes, Callable[[], Any]] = {
    b"BZh": bz2.BZ2Decompressor,
    b"\xfd7zXZ\0": partial(lzma.LZMADecompressor, lzma.FORMAT_XZ),
}


def decompressed(file: io.BufferedReader, size: int, lenient: bool = False) -> Iterator[bytes]:
    """Yield the content in pieces of at most `size` bytes. With `lenient`, padding after a stream ends it."""
    from xopen import xopen

    for magic, decompressor in _DECOMPRESSORS.items():
        if not lenient and file.peek().startswith(magic):
            return _streams(file, decompressor, size)
    content: Any = xopen(file, "rb", threads=0)
    return iter(partial(content.read1, size), b"")


def _streams(file: io.BufferedReader, decompressor: Callable[[], Any], size: int) -> Iterator[bytes]:
    """Only zeros may stand between streams or after the last."""
    stream, data = decompressor(), b""
    while True:
        if stream.eof:
            data = stream.unused_data
            while not (data := data.lstrip(b"\0")):
                if not (data := file.read1(io.DEFAULT_BUFFER_SIZE)):
                    return
            stream = decompressor()
        elif stream.needs_input and not (data := file.read1(io.DEFAULT_BUFFER_SIZE)):
            raise EOFError
        piece, data = stream.decompress(data, size), b""
        if piece:
            yield piece
