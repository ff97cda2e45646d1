"""A compressed file of several streams is read whole, or refused."""

import bz2
import gzip
import io
import lzma
import random

import pytest

from oracle.base.errors import InputError
from oracle.concepts.formats.compression import decompressed

FIRST, SECOND = b"x,class\n1.5,no\n", b"2.5,yes\n" * 5
CODECS = pytest.mark.parametrize("codec", [gzip, bz2, lzma], ids=lambda codec: codec.__name__)


def pieces(data, size=1 << 18, **keywords):
    return list(decompressed(io.BufferedReader(io.BytesIO(data)), size, **keywords))


def content(data):
    """None if it is refused."""
    try:
        return b"".join(pieces(data))
    except Exception:  # the decompressors' errors share no base class
        return None


@CODECS
@pytest.mark.parametrize("padding", [0, 4, 20_000])
def test_every_stream_is_read_whatever_the_padding(codec, padding):
    streams = (codec.compress(part) + bytes(padding) for part in (FIRST, b"", SECOND))
    assert content(b"".join(streams)) == FIRST + SECOND


@CODECS
def test_a_later_stream_that_is_damaged_or_cut_short_is_refused(codec):
    first, second = codec.compress(FIRST), codec.compress(SECOND)
    for at in range(len(second)):
        damaged = second[:at] + bytes([second[at] ^ 0xFF]) + second[at + 1 :]
        assert content(first + damaged) in (None, FIRST + SECOND)
        assert at == 0 or content(first + second[:at]) is None
    assert content(first + SECOND) is None


@CODECS
def test_pieces_are_bounded(codec):
    data = bytes(100_000) + random.Random(0).randbytes(100_000)
    found = pieces(codec.compress(data) * 2, size=1000)
    assert b"".join(found) == data * 2 and all(0 < len(piece) <= 1000 for piece in found)


def test_a_lenient_reading_ends_where_it_did():
    assert pieces(lzma.compress(FIRST) + bytes(4) + lzma.compress(SECOND), lenient=True) == [FIRST]


@CODECS
def test_a_table_has_the_rows_of_every_stream_or_is_refused(table, codec):
    first, second = codec.compress(FIRST), codec.compress(SECOND)
    assert len(table(first + bytes(4) + second).lines) == 6
    with pytest.raises(InputError, match="damaged"):
        table(first + second[:12] + b"?" + second[13:])
