import io

import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file

import oracle
from oracle.base.errors import InputError
from tests.support.tables import contents


@pytest.mark.parametrize("first", [0, 1])
def test_what_scikit_learn_writes(table, first):
    rng = np.random.default_rng(first)
    rows, classes = rng.integers(-50, 50, (30, 6)) / 10 * (rng.random((30, 6)) < 0.4), rng.integers(0, 3, 30)
    dump_svmlight_file(rows, classes, data := io.BytesIO(), zero_based=not first, comment="c", query_id=classes)
    names = [f"x{first + i}" for i in range(6)]
    expected = oracle.from_rows(rows, classes, columns=names, numeric="all")
    assert contents(table(data.getvalue(), "train.txt")) == contents(expected)


def test_a_wide_table_stays_sparse_and_keeps_its_lines(table):
    found = table("+1 50000:1 3:2 # first\n\n-1\n-1 3:1e0\n", "a9a")
    assert (found.values.shape, len(found.values.entries)) == ((3, 50_000), 3)
    assert (found.lines.tolist(), found.labels.tolist()) == ([1, 3, 4], [1, 0, 0])
    assert oracle.solve(found, detail="degree").degree == 1


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1 2:1 2:3", "line 2: the index 2 occurs twice"),
        ("1 2:x", "line 2: expected index:value, as in 3:0.5, but found '2:x'"),
        ("1,2 2:1", "line 2: a row may have one class"),
        ("2:1 3:1", "line 2: a row starts with its class"),
        ("1 2:1e999", "line 2: a value is too large"),
        ("1 2:9007199254740993", "line 2: '9007199254740993' has too many digits"),
        ("1 2000000:1", "may have 1,000,000 columns"),
    ],
)
def test_faults_are_named(table, row, message):
    with pytest.raises(InputError, match=message):
        table(f"0 1:1\n{row}\n", "t.svm")


def test_the_target_cannot_be_changed(table):
    with pytest.raises(InputError, match="leave out --target"):
        table("0 1:1\n1 2:1\n", "t.svm", target=1)
