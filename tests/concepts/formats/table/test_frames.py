import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from oracle.base.errors import InputError
from oracle.concepts.formats.table.frames import from_rows

COLUMNS = {"size": [0.1, 2.5, 1e-3], "sky": ["wet", None, "wet"], "class": [True, False, True]}


@pytest.mark.parametrize(
    "make",
    [
        lambda: from_rows(COLUMNS),
        lambda: from_rows(pd.DataFrame(COLUMNS)),
        lambda: from_rows(pd.DataFrame(COLUMNS).convert_dtypes()),
        lambda: from_rows(pd.DataFrame(COLUMNS).astype({"size": "float32"})),
        lambda: from_rows(pd.DataFrame(COLUMNS).to_dict("records")),
        lambda: from_rows(pd.DataFrame(COLUMNS).to_records(index=False)),
        lambda: from_rows(pd.DataFrame(COLUMNS).to_numpy(), columns=list(COLUMNS)),
        lambda: from_rows(pd.DataFrame(COLUMNS)[["size", "sky"]], pd.DataFrame(COLUMNS)[["class"]]),
        lambda: from_rows(
            [[Decimal("0.1"), "wet"], [2.5, ""], ["0.001", "wet "]], COLUMNS["class"], columns=["size", "sky"]
        ),
    ],
)
def test_every_container_reads_alike_with_floats_at_their_shortest(make):
    table = make()
    assert [(c.name, c.levels, c.places) for c in table.columns] == [("size", (), 3), ("sky", ("wet", "?"), 0)]
    assert table.values.tolist() == [[100, 0], [2500, 1], [1, 0]]
    assert (table.classes, table.labels.tolist(), table.lines.tolist()) == (
        ("False", "True"),
        [1, 0, 1],
        [1, 2, 3],
    )


@pytest.mark.parametrize("kind", ["?", "i1", "u2", ">i4", "i8", "f2", "f4", "f8", "g", "O", "U3", "S3"])
def test_every_dtype(kind):
    table = from_rows(np.array([[0, 1], [1, 1], [0, 0]]).astype(kind), [0, 1, 1])
    assert (table.variables, table.values.tolist()) == (("x0", "x1"), [[0, 1], [1, 1], [0, 0]])


def test_sparse_and_masked_arrays():
    assert from_rows(scipy.sparse.eye(2, format="csr"), ["a", "b"]).values.tolist() == [[1, 0], [0, 1]]
    assert from_rows(np.ma.masked_equal([[2], [9]], 9), ["a", "b"], categorical="all").columns[0].levels == (
        "2",
        "?",
    )


def test_floats_far_apart_stay_exact():
    table = from_rows(np.array([[1e300], [5e-324], [0.1 + 0.2]]), [0, 1, 0])
    assert table.columns[0].places == 324
    assert table.values[:, 0].tolist() == [10**624, 5, 30000000000000004 * 10**307]


def test_a_category_is_categorical_and_a_bare_array_has_no_id():
    frame = pd.DataFrame({"dose": pd.Categorical([0.5, 1.5]), "class": [0, 1]})
    assert from_rows(frame).columns[0].levels == ("0.5", "1.5")
    names = [[f"n{i}", i % 2] for i in range(20)]
    with pytest.raises(InputError, match=r"'x0' has a level for each row.* categorical=\['x0'\]"):
        from_rows(names, [0, 1] * 10)
    assert from_rows(names, [0, 1] * 10, categorical=["x0"]).variables == ("x0", "x1")
    assert from_rows(names, [0, 1] * 10, columns=["who", "b"]).variables == ("b",)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((np.array([[1.5], [np.nan]]), [0, 1]), r"row 2: column 1 is numeric, .* missing.*ignore=1"),
        ((np.array([[1.5], [np.inf], [2.5]]), [0, 1, 1]), "row 2: .*'inf'"),
        (([[0], [1]], [0]), "'class' has 1 value, but 'x0' has 2"),
        (([[0, 1], [1]],), "row 2 has 1 value"),
        (([0, 1], [0, 1]), "row 1 is not a list"),
        (([[0], [1]], "class"), "use `target`"),
        (("data.csv",), "use read"),
        (([],), "no rows"),
        ((np.zeros((1, 2001)),), "2,000 columns"),
        ((np.zeros((1_000_001, 2), bool),), "1,000,000 rows"),
    ],
)
def test_a_fault_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        from_rows(*arguments)


def test_pandas_is_not_imported():
    script = (
        "import sys, oracle.concepts.formats.read, oracle.concepts.formats.table.frames;"
        " sys.exit('pandas' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
