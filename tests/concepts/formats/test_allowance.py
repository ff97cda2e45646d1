"""The limits cover reading, in every format."""

import gzip
import io
import itertools
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest

import oracle
from oracle.concepts.formats import allowance
from oracle.concepts.kinds import Unreadable
from tests.support.command import oracle as command

LIMIT = 40 << 20
NAMES = [f"c{i}" for i in range(600)]


def parquet(column):
    pyarrow, writer = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    file = io.BytesIO()
    writer.write_table(pyarrow.table(column(pyarrow)), file)
    return file.getvalue()


def arff():
    attributes = "".join(f"@attribute {name} numeric\n" for name in NAMES)
    return f"@relation r\n{attributes}@attribute class {{p,q}}\n@data\n" + "{1 1}\n" * 200_000


LARGE = {
    "constant.parquet": lambda: parquet(lambda _: dict.fromkeys(NAMES, np.ones(10_000, int))),
    "repeated.parquet": lambda: parquet(
        lambda arrow: {"a": arrow.DictionaryArray.from_arrays([0] * 9000, ["x" * 9000]), "class": [0] * 9000}
    ),
    "zipped.csv": lambda: gzip.compress((b"0.25," * 999 + b"1\n") * 1000) * 12,
    "sparse.arff": arff,
    "wide.libsvm": lambda: "1 1:1 900000:1\n-1 2:1\n",
    "announced.aig": lambda: "aig 2000000 2000000 0 1 0\n2\n",
    "cubes.pla": lambda: gzip.compress(b".i 30\n.o 1\n") + gzip.compress((b"01-" * 10 + b" 1\n") * 10**5) * 9,
    "clauses.cnf": lambda: "p cnf 30 2000000\n" + "1 0\n" * 2_000_000,
    "cubes.blif": lambda: ".model m\n.inputs a\n.outputs y\n.names a y\n" + "1 1\n" * 800_000,
    "line.hex": lambda: "f" * (4 << 20),
}


def refusal(source, **limits):
    """The message, whether it is about the whole source or its first concept."""
    try:
        first = next(oracle.read(source, **limits))
    except oracle.InputError as error:
        assert isinstance(error, oracle.LimitError)
        return str(error)
    assert isinstance(first, Unreadable)
    return first.message


def saved(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


@pytest.mark.parametrize("name", LARGE)
def test_a_file_that_would_pass_the_memory_limit_is_refused_before_it_does(name, tmp_path):
    path = saved(tmp_path, name, LARGE[name]())
    tracemalloc.start()
    try:
        message, peak = refusal(path, memory_limit=LIMIT), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert name in message and message.endswith("would pass the memory limit of 40 MB") and peak < LIMIT


def test_a_formula_with_long_runs_fails_alone(tmp_path):
    path = saved(tmp_path, "runs.formula", f"sum({', '.join(['x1..x9999'] * 1000)}) > 3\na & b\n")
    first, second = oracle.read(path, memory_limit=LIMIT)
    assert "memory limit" in first.message and second.variables == ("a", "b")


def test_rows_in_memory_are_held_to_the_limits():
    rows, labels = np.broadcast_to(1, (100_000, 600)), np.arange(100_000) % 2
    with pytest.raises(oracle.LimitError, match="memory limit of 40 MB"):
        oracle.from_rows(rows, labels, memory_limit=LIMIT)
    assert len(oracle.from_rows(rows[:9], labels[:9], memory_limit=1, time_limit=1e-9).labels) == 9
    with pytest.raises(oracle.InputError, match="time_limit must be a positive number"):
        oracle.from_rows(rows, labels, time_limit=-1)


@pytest.fixture
def slow(monkeypatch):
    """Each look at the clock takes a second."""
    monkeypatch.setattr(allowance, "time", SimpleNamespace(thread_time=itertools.count().__next__))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("rows.csv", ",".join([*NAMES, "class\n"]) + "1," * 600 + "p\n" + "0," * 600 + "q\n"),
        ("long.formula", "a ^ " * 50_000 + "a"),
        ("clauses.cnf", "p cnf 30 900000\n" + "1 0\n" * 900_000),
        ("inputs.aig", "aig 50000 50000 0 1 0\n2\n"),
    ],
    ids=["table", "formula", "cnf", "netlist"],
)
def test_reading_stops_at_the_time_limit(name, text, tmp_path, slow):
    assert "the time limit of 10 s was reached" in refusal(saved(tmp_path, name, text), time_limit=10)


def test_each_concept_gets_the_time_limit(tmp_path, slow):
    path = saved(tmp_path, "many.formula", ("a ^ " * 5000 + "b\n") * 8)
    assert [item.variables for item in oracle.read(path, time_limit=10)] == [("a", "b")] * 8


@pytest.mark.parametrize("verb", ["solve", "learn"])
def test_the_command_line_gives_its_limits_to_the_reader(verb, tmp_path):
    result = command(verb, saved(tmp_path, "a.aig", LARGE["announced.aig"]()), "--memory-limit", "500M")
    assert result.code == 2 and "a.aig: reading it would pass the memory limit of 500 MB" in result.err


@pytest.mark.parametrize("output", ["out.jsonl", "out.csv"])
def test_resuming_with_a_higher_limit_reads_what_was_refused(output, tmp_path):
    path = saved(tmp_path, "wide.csv", "a,note,class\n" + f"0,{'x' * 999},p\n1,{'x' * 999},q\n" * 6000)
    arguments = ("solve", path, "--ignore", "note", "--detail", "degree", "-o", tmp_path / output)
    assert command(*arguments, "--memory-limit", "40M").code == 2
    assert command(*arguments, "--resume").code == 0
    assert "solved" in (tmp_path / output).read_text()
