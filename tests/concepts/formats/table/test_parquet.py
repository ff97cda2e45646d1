import datetime
import io
import sys
from decimal import Decimal

import pandas
import pyarrow
import pyarrow.parquet
import pytest

from oracle.base.errors import InputError
from tests.support.tables import contents


def parquet(columns, **options):
    pyarrow.parquet.write_table(pyarrow.table(columns), data := io.BytesIO(), **options)
    return data.getvalue()


def test_values_read_as_in_csv(table):
    columns = {
        "single": pyarrow.array([0.1, 2.5, None], pyarrow.float32()),
        "double": [1e-7, float("nan"), 3.0],
        "long": [2**62 + 1, None, 2**62],
        "price": [Decimal("1.10"), Decimal("2.25"), Decimal("0.05")],
        "day": [datetime.date(2024, 5, 1)] * 3,
        "word": [" é", None, "b"],
        "class": [True, False, True],
    }
    text = (
        f"single,double,long,price,day,word,class\n0.1,1e-7,{2**62 + 1},1.10,2024-05-01,é,true\n"
        f"2.5,,,2.25,2024-05-01,,false\n,3,{2**62},0.05,2024-05-01,b,true\n"
    )
    options = {"missing": "indicator", "numeric": ["long"], "categorical": ["word", "day"]}
    assert contents(table(parquet(columns, row_group_size=2), "t", **options)) == contents(
        table(text, **options)
    )


def test_a_data_frames_index_is_not_its_target_and_its_categories_are_levels(table):
    frame = pandas.DataFrame(
        {"k": [1, 1, 2], "grade": pandas.Categorical(["1.5", "2.5", "1.5"]), "ill": [0, 1, 1]}
    )
    shuffled, indexed = table(frame.iloc[[2, 0, 1]].to_parquet()), table(frame.set_index("k").to_parquet())
    assert (
        (shuffled.variables, shuffled.target) == (indexed.variables, indexed.target) == (("k", "grade"), "ill")
    )
    assert indexed.columns[1].levels == ("1.5", "2.5")


def test_lists_of_different_lengths_are_refused_unless_ignored(table):
    data = parquet({"a": [0, 1], "tags": [[1], [2, 3]], "class": [0, 1]})
    with pytest.raises(InputError, match=r"'tags' .* lists.* --ignore 2"):
        table(data)
    assert table(data, ignore=[2]).variables == ("a",)


def test_small_files_of_huge_tables_are_refused(table):
    repeated = pyarrow.DictionaryArray.from_arrays([0] * 2000, ["x" * (1 << 20)])
    with pytest.raises(InputError, match="1 GB once unzipped"):
        table(parquet({"a": repeated, "class": [0] * 2000}, store_schema=False, write_statistics=False))
    with pytest.raises(InputError, match="1,000,000 rows"):
        table(parquet({"a": pyarrow.nulls(2_000_000, pyarrow.int8())}))


def test_without_the_extra_the_error_says_how_to_install_it(table, monkeypatch):
    data = parquet({"a": [0, 1], "class": [0, 1]})
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(InputError, match=r'^t: .*pip install "separability-oracle\[parquet\]"'):
        table(data, "t")
