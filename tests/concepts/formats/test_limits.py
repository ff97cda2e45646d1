"""Gzip bombs past each limit are refused by a process that may not take the memory to hold them."""

import gzip
import os
import subprocess
import sys

import pytest

from oracle.base.errors import InputError
from oracle.concepts.formats.formula.parser import from_formula

MEMORY_CAP = 600 << 20
READER = f"""
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, ({MEMORY_CAP}, {MEMORY_CAP}))
from oracle.base.errors import InputError
from oracle.concepts.formats.read import read
try:
    print(next(concept.message for concept in read(sys.argv[1]) if hasattr(concept, "message")))
except InputError as error:
    print(error)
"""
WIDE_ROW = b",".join([b"0" * 40] * 1000) + b"\n"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize(
    ("name", "opening", "filling", "message"),
    [
        ("zeros.csv", b"", b"\0", "binary file"),
        ("line.truth", b"", b"0", "a line may take 64 MB"),
        ("blank.hex", b"0xe8\n", b"\n", "64 MB of it is blank"),
        ("comments.hex", b"", b"# nothing\n", "nothing but comments"),
        ("long.formulas", b"", b"a & ", "a line may take 64 MB"),
        ("deep.formulas", b"(" * 2**22 + b"\n", b"\n", "nest 100,000 deep"),
        ("runs.formulas", b"sum(" + b"x1..x9999," * 10**5 + b"y) > 1\n", b"\n", "64 MB, with its runs"),
        ("cubes.pla", b".i 2\n.o 1\n", b"11 1\n", "a cover may take 64 MB"),
        ("clauses.cnf", b"p cnf 2 9\n", b"1 2 0\n", "a formula may take 64 MB"),
        ("rules.bnet", b"", b"A, B\n", "a network may take 64 MB"),
        ("rows.csv", b"a,b\n", b"0,1\n", "1,000,000 rows"),
        ("spaced.csv", b"a,b\n", b"0,1\n\n", "1,000,000 rows"),
        ("rows.arff", b"@relation r\n@attribute a real\n@data\n", b"0\n", "1,000,000 rows"),
        ("columns.csv", b"0," * 2**24 + b"\n", b"0,1\n", "2,000 columns"),
        ("bytes.csv", b"", WIDE_ROW, "a table may take 1 GB"),
    ],
    ids=lambda value: value if isinstance(value, str) and "." in value else "",
)
def test_a_bomb_is_refused(tmp_path, name, opening, filling, message):
    path = tmp_path / f"{name}.gz"
    path.write_bytes(gzip.compress(opening) + gzip.compress(filling * (2**20 // len(filling))) * 4096)
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    run = subprocess.run(
        [sys.executable, "-c", READER, path], capture_output=True, text=True, env=environment, timeout=300
    )
    assert message in run.stdout, run.stdout + run.stderr


def test_a_formula_past_64_mb():
    with pytest.raises(InputError, match="64 MB"):
        from_formula("a" * (2**26 + 1))


def test_2000_columns_work_and_no_more(table):
    assert len(table(("0," * 1999 + "1\n") * 2, target=2000).columns) == 1999
    with pytest.raises(InputError, match="2,000 columns; this one has 2,001"):
        table(("0," * 2000 + "1\n") * 2)


def test_a_million_rows_work_and_no_more(table):
    assert len(table("a,b\n" + "0,1\n" * 10**6, target="b").labels) == 10**6
    with pytest.raises(InputError, match="1,000,000 rows"):
        table("a,b\n" + "0,1\n" * (10**6 + 1))
