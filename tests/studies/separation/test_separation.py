import numpy as np
import pytest
from scipy import sparse

import oracle
from oracle.base.errors import TimeLimitError
from oracle.studies.separation import overlap, signs
from tests.studies.separation.reference import diagnosis, tied_table
from tests.support.tables import awkward_table


def estimates(found):
    return [each.estimate for each in found.coefficients]


def summary(found):
    return found.separation, found.predicted, found.partly_predicted, estimates(found)


def numeric(points, labels, **keywords):
    """The limit on levels declares that an outcome of 0, 1 and 2 holds classes."""
    return oracle.from_rows(points, labels, numeric="all", categorical_up_to=12, **keywords)


def test_small_tables_with_ties_agree_with_an_independent_program():
    met = set()
    for seed in range(60):
        points, labels = tied_table(np.random.default_rng(seed))
        degree = 2 if seed % 4 == 0 and points.shape[1] < 4 else 1
        found = oracle.separation(numeric(points, labels), degree=degree)
        assert summary(found) == diagnosis(points, labels, degree), seed
        met |= {found.separation, *estimates(found)}
    assert len(met) == 8, "every kind of separation, and every estimate but undecided"


def test_the_result_is_the_same_where_floats_see_no_overlap(monkeypatch):
    monkeypatch.setattr(overlap, "_with_many", lambda *_: None)
    for seed in range(100, 115):
        points, labels = tied_table(np.random.default_rng(seed))
        assert summary(oracle.separation(numeric(points, labels))) == diagnosis(points, labels), seed


@pytest.mark.parametrize("seed", range(12))
def test_units_of_any_size_change_nothing(seed):
    rng = np.random.default_rng(seed)
    points, labels = tied_table(rng)
    powers = rng.integers(-40, 40, points.shape[1])
    cells = [
        [f"{123456789 * value}e{power}" for value, power in zip(row, powers, strict=True)] for row in points
    ]
    assert summary(oracle.separation(numeric(cells, labels))) == diagnosis(points, labels)


@pytest.mark.parametrize("seed", range(6))
def test_awkward_tables_are_completely_separated_just_if_degree_one_solves_them(seed):
    table = awkward_table(np.random.default_rng(seed), 60, 4, 2 + seed % 2)
    found = oracle.separation(table, reference=table.classes[0])
    assert found.status == "solved"
    assert (found.separation == "complete") == (
        oracle.solve(table, degree=1, detail="degree").status == "solved"
    )


@pytest.mark.parametrize(
    ("middle", "kind"),
    [("0.99999999999999999999", "none"), ("1", "quasi"), ("1.00000000000000000001", "complete")],
)
def test_a_difference_too_small_for_a_float_decides(middle, kind):
    assert oracle.separation(numeric([["0"], ["1"], [middle], ["2"]], [0, 0, 1, 1])).separation == kind


def test_a_sign_is_given_only_if_every_direction_has_it():
    """The boundary may lie on either side of 0 in the first table, so the intercept has no sign."""
    around, beyond = (oracle.separation(numeric([[x], [x + 2]], [0, 1])) for x in (-1, 1))
    assert estimates(around) == ["indeterminate", "plus_infinity"]
    assert estimates(beyond) == ["minus_infinity", "plus_infinity"]


def test_the_one_row_that_breaks_a_tall_table_is_found():
    rng = np.random.default_rng(0)
    points, labels = rng.normal(size=(5000, 8)).round(2), rng.integers(2, size=5000)
    points[:, 6], points[:, 7], points[:, 5] = 0, 0, (points[:, 0] - points[:, 1]).round(2)
    points[[1233, 77, 4001], [6, 7, 7]], labels[[1233, 77, 4001]] = 1, [0, 0, 1]
    found = oracle.separation(numeric(points, labels))
    assert (found.separation, found.predicted) == ("quasi", (1234,))
    assert estimates(found)[5:] == ["finite", "aliased", "minus_infinity", "finite"]


def test_pure_levels_of_a_categorical_column_diverge():
    levels = np.repeat(np.arange(40), 4)
    labels = np.where(levels % 5 == 3, levels % 2, np.arange(160) % 2)
    found = oracle.separation(oracle.from_rows({"site": [f"s{level:02}" for level in levels]}, labels))
    expected = {f"[site=s{n:02}]": ["minus_infinity", "plus_infinity"][n % 2] for n in range(3, 40, 5)}
    assert {each.term: each.estimate for each in found.infinite} == expected
    assert len(found.predicted) == 32


def test_more_columns_than_rows_are_aliased():
    found = oracle.separation(numeric(np.random.default_rng(0).normal(size=(6, 20)), [0, 1] * 3))
    assert found.separation == "complete"
    assert [kind == "aliased" for kind in estimates(found)] == [False] * 6 + [True] * 15


def test_a_repeated_row_among_many_columns_overlaps():
    points = np.random.default_rng(0).integers(9, size=(6, 20))[[0, 0, 1, 2, 3, 4, 5]]
    labels = np.arange(7) % 2
    assert summary(oracle.separation(numeric(points, labels))) == diagnosis(points, labels)


def test_the_reference_class_changes_the_estimates_but_not_the_rows():
    table = numeric([[0], [1], [5], [6], [5], [6]], list("aabbcc"))
    first, other = oracle.separation(table), oracle.separation(table, reference="b")
    assert summary(first)[:3] == summary(other)[:3] == ("quasi", (1, 2), (3, 4, 5, 6))
    assert (len(first.infinite), [each.label for each in other.infinite]) == (4, ["a", "a"])
    with pytest.raises(oracle.InputError, match="reference class 'd' is not one of 'a', 'b', 'c'"):
        oracle.separation(table, reference="d")


def test_rows_and_classes_of_count_zero_are_left_out():
    points, labels = [[0], [0], [1], [1], [1]], list("ababc")
    assert oracle.separation(numeric(points, labels, counts=[3, 1, 2, 9, 0])).separation == "none"
    found = oracle.separation(numeric(points, labels, counts=[3, 1, 0, 9, 0]))
    assert (found.classes, found.predicted) == (("a", "b"), (4,))


def test_one_class_is_complete_separation():
    found = oracle.separation(numeric([[-1], [1]], ["yes", "yes"]))
    assert (found.separation, estimates(found)) == ("complete", ["plus_infinity", "indeterminate"])


def test_listed_terms_and_sparse_rows():
    points, labels = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), [0, 1, 1, 0]
    for table in (numeric(points, labels), numeric(sparse.csr_array(points), labels)):
        assert oracle.separation(table).separation == "none"
        assert oracle.separation(table, terms=[["x0", "x1"]], products_alone=True).predicted == (4,)
        assert oracle.separation(table, degree=2).separation == "complete"


def test_a_rounded_total_draws_a_warning():
    rng = np.random.default_rng(0)
    points, labels = rng.integers(1, 9, (60, 3)) / 4, rng.integers(2, size=60)
    points[:, 2] = points[:, 0] + points[:, 1]
    assert "would be aliased" not in " ".join(oracle.separation(numeric(points, labels)).notes)
    points[7, 2] += 1e-13
    found = oracle.separation(numeric(points, labels))
    assert found.predicted == (8,)
    assert "'x2' would be aliased" in found.notes[-1]


@pytest.mark.parametrize(
    ("options", "limit"),
    [({"time_limit": 1e-9}, "time"), ({"memory_limit": 99}, "memory"), ({"degree": 10**9}, "memory")],
)
def test_a_limit_claims_nothing(options, limit):
    table = numeric([[0.5], [1.5]], [0, 1])
    found = oracle.separation(table, **options)
    assert (found.status, found.separation, found.coefficients) == ("undecided", None, ())
    assert f"{limit} limit" in found.reason
    oracle.verify(found, table)


def test_a_limit_among_the_signs_keeps_the_rest(monkeypatch):
    def out_of_time(*_):
        raise TimeLimitError("the time limit of 1 s was reached")

    monkeypatch.setattr(signs, "decide", out_of_time)
    found = oracle.separation(numeric([[0], [0], [1]], [0, 1, 1]))
    assert (found.status, *summary(found)) == ("undecided", "quasi", (3,), (), ["finite", "undecided"])
    assert "Their signs were not found, as the time limit of 1 s was reached" in str(found)


def test_bad_arguments_are_named():
    table = numeric([[0], [1]], [0, 1])
    for given, options, cause in [
        ("a & b", {}, "needs a table"),
        (table, {"degree": 1, "terms": [["x0"]]}, "not both"),
        (table, {"terms": [["z"]]}, "names 'z'"),
        (table, {"degree": -1}, "whole number"),
    ]:
        with pytest.raises(oracle.InputError, match=cause):
            oracle.separation(given, **options)


def test_the_published_examples(public_data):
    def diagnosed(name, **keywords):
        [table] = oracle.read(public_data / "tables" / name, prefer_numeric=True, **keywords)
        return oracle.separation(table)

    found = diagnosed("endometrial.csv")
    assert (found.separation, len(found.predicted)) == ("quasi", 13)
    assert [(each.term, each.estimate) for each in found.infinite] == [("NV", "plus_infinity")]
    assert diagnosed("endometrial.csv", ignore=["NV"]).separation == "none"
    assert estimates(diagnosed("silvapulle1981.csv")) == ["minus_infinity", "plus_infinity"]


def test_rows_are_not_lost_to_a_column_outside_the_model():
    rows, labels = [[1.5, 30.5], [2.5, 41.5], [3.5, 52.5], [4.5, None]], [0, 0, 1, 0]
    reading = {"columns": ["dose", "age"], "missing": "drop"}
    table = oracle.from_rows(rows, labels, **reading)
    with pytest.raises(oracle.InputError, match=r"'age'.* terms"):
        oracle.separation(table, terms=[["dose"]])
    assert oracle.separation(table, terms=[["dose"], ["age"]]).separation == "complete"
    whole = oracle.from_rows(rows, labels, **reading, terms=[["dose"]])
    assert (len(whole.labels), oracle.separation(whole, terms=[["dose"]]).separation) == (4, "none")
