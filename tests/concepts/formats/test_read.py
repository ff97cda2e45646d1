import bz2
import gzip
import io
import lzma
import os
from pathlib import Path

import pytest

from oracle.base.errors import InputError, InputWarning
from oracle.concepts.formats.read import detect, read
from oracle.concepts.formats.text import Text
from oracle.concepts.kinds import Unreadable, list_if_narrow

EXAMPLES = Path(__file__).parents[3] / "examples"
SAMPLES = [
    "gates.truth",
    "three_inputs.hex",
    "adder.pla",
    "switch.bnet",
    "one_hot.cnf",
    "rules.formulas",
    "concepts.jsonl",
]


def essence(concept):
    return concept.variables, list_if_narrow(concept).labels.tolist()


@pytest.mark.parametrize("name", [*SAMPLES, "picnic.csv", "bolts.csv"])
def test_any_encoding_or_packing_reads_the_same_with_no_extension(read_text, name):
    text = (EXAMPLES / name).read_text()
    expected = [essence(c) for c in read(EXAMPLES / name)]
    half = len(text) // 2
    for data in [
        text.rstrip().encode("utf-8-sig"),
        text.replace("\n", "\r\n").encode("utf-16"),
        text.replace("\n", "\r").encode("utf-16-be"),
        text.replace("\n", "  \n\n").encode("utf-32"),
        ("# Größe\n" + text).encode("cp1252"),
        gzip.compress(text[:half].encode()) + gzip.compress(text[half:].encode()) + b"\0\0",
        text.encode("utf-16-le"),
        bz2.compress(text.encode()),
        lzma.compress(text.encode("utf-16")),
    ]:
        assert [essence(c) for c in read_text(data)] == expected


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ("0110", "truth"),
        ("e8", "hex"),
        ("222\n0x0000\n0x0001", "hex"),
        ("a & b", "formula"),
        ("a and b", "formula"),
        ("maj(a, b, c)", "formula"),
        ("a & & b", "formula"),
        ("a | b\nb | c\nc | d", "formula"),
        ("A, B & C\nB, A", "bnet"),
        ("A, 0\nB, 1", "table"),
        ("a|b|c\n0|1|0\n1|1|0", "table"),
        ("age income\n39 <=50K\n50 >50K", "table"),
        ("size (cm),class\n1,a", "table"),
        ("1 0 1\n0 0 1", "table"),
    ],
)
def test_format_by_content(text, format):
    assert detect(Text(io.BytesIO(text.encode() + b"\n"), "stdin", "stdin")) == format


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"# only this\n\n", "nothing but comments"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Git LFS pointer"),
        (b"PK\x03\x04\x14\0", "workbook is damaged"),
        (b"\xd0\xcf\x11\xe0\xa1", "workbook cannot be read"),
        (b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0", "binary file"),
        (gzip.compress(b"0110\n" * 99, mtime=0)[:-6], "cut short"),
        (gzip.compress(b"0110\n", mtime=0)[:-8] + b"12345678", "damaged"),
        (gzip.compress(gzip.compress(b"0110\n", mtime=0), mtime=0), "twice"),
        ("0110\n".encode("utf-16")[:-1], "UTF-16 text, but is damaged"),
    ],
)
def test_what_is_no_text_is_named(read_text, data, message):
    with pytest.raises(InputError, match=f"^t.truth[:,] .*{message}"):
        read_text(data, "t.truth")


def test_a_windows_letter_late_in_a_large_file(read_text):
    [table] = read_text(("town,class\n" + "Bonn,0\n" * 50_000 + "Köln,1\n").encode("cp1252"))
    assert table.columns[0].levels == ("Bonn", "Köln")


class Trickle(io.RawIOBase):
    def __init__(self, pieces):
        self.pieces = iter(pieces)

    def read(self, size):
        return next(self.pieces, b"")


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("line", ["a ^ b\n", "¬a\n", "a\n", "é & b\n", '"5 €" | b\n', 'a | b\n"Köln" & c\n'])
def test_the_shortest_texts_are_decoded_rightly_however_they_arrive(read_text, line, encoding):
    data, expected = line.encode(encoding), [essence(c) for c in read_text(line, format="formula")]
    for size in len(data), len("aa".encode(encoding)) - len("a".encode(encoding)):
        pieces = (data[at : at + size] for at in range(0, len(data), size))
        assert [essence(c) for c in read(Trickle(pieces), format="formula")] == expected


def test_bytes_that_windows_1252_lacks_stay_apart(read_text):
    [table] = read_text("town,class\nLübeck,0\nLìbeck,1\n".encode("cp850"))
    assert len(table.columns[0].levels) == 2 and "encoding: Latin-1" in table.notes


def test_a_change_of_encoding_is_an_error_on_its_line(read_text):
    with pytest.raises(InputError, match="line 50002: this starts as UTF-8"):
        read_text(("town,class\n" + "Köln,0\n" * 50_000).encode() + "Köln,1\n".encode("cp1252"))


def test_compression_goes_by_content_and_the_format_by_the_inner_extension(tmp_path):
    (tmp_path / "a.hex.gz").write_bytes(b"10\n")
    (tmp_path / "b.hex.xz").write_bytes(lzma.compress(b"10\n"))
    assert [len(concept.variables) for concept in read(tmp_path)] == [3, 3]


def test_a_missing_file_and_an_unknown_format(tmp_path):
    with pytest.raises(InputError, match=r"absent\.pla: cannot be read: No such file"):
        list(read(tmp_path / "absent.pla"))
    with pytest.raises(InputError, match="no format 'verilog'"):
        read("-", format="verilog")


@pytest.mark.parametrize("line", [b"0110\n", b"0x6\n", b"a ^ b\n", b'{"truth": "0110"}\n'])
def test_a_line_on_a_pipe_is_yielded_when_it_arrives(line):
    outlet, inlet = os.pipe()
    os.set_blocking(outlet, False)  # so reading ahead would end the stream, where it might hang the test
    with os.fdopen(outlet, "rb") as stream, os.fdopen(inlet, "wb", buffering=0) as writer:
        concepts = read(stream)
        for _ in range(3):
            writer.write(line)
            assert len(next(concepts).variables) == 2


def test_a_folder_is_read_in_order_and_tells_what_it_skips(tmp_path):
    files = {
        "b.hex": "e8",
        "a/z.truth": "10\n",
        "a/y.pla": ".i x",
        "LICENSE": "",
        "c.v": "",
        "README.txt": "",
        ".h.hex": "8",
    }
    (tmp_path / "a").mkdir()
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.warns(InputWarning, match="2 files of no known format, left unread: 'a/loop', 'c.v'"):
        concepts = list(read(tmp_path))
    assert [concept.name for concept in concepts] == ["a/y.pla", "a/z.truth:0", "b.hex:0"]
    assert isinstance(concepts[0], Unreadable) and "y.pla, line 1" in concepts[0].message


def test_a_folder_with_nothing_to_read(tmp_path):
    (tmp_path / "adder.v").touch()
    with pytest.raises(InputError, match=r"no file of a known format .*adder\.v"):
        list(read(tmp_path))


def test_the_public_boolean_files_read_without_a_fault(public_data):
    for folder, at_least in [("pla", 24), ("bnet", 400), ("cnf", 3), ("iwls2022", 700), ("made/npn4.hex", 222)]:
        names = [concept.name for concept in read(public_data / folder) if not isinstance(concept, Unreadable)]
        assert len(set(names)) == sum(1 for _ in read(public_data / folder)) >= at_least
