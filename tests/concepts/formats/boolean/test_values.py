import numpy as np
import pytest

from oracle.base.errors import InputError
from oracle.concepts.formats.boolean.values import (
    from_array,
    from_function,
    from_hex,
    from_points,
    from_truth_table,
)


def test_every_constructor_agrees_on_an_asymmetric_concept():
    concepts = [
        from_truth_table("0010"),
        from_hex("0x2"),
        from_array([0, 1, 0, 0]),
        from_array([-1, 1, -1, -1]),
        from_array(np.array([[False, False], [True, False]])),
        from_points(["10"]),
        from_points(np.array([[1, 0]]), [(0, 0), (False, True), "11"]),
        from_function(lambda a, b: a and not b, 2),
    ]
    assert [concept.labels.tolist() for concept in concepts] == [[-1, 1, -1, -1]] * len(concepts)


def test_every_way_to_leave_a_point_unlabelled():
    concepts = [
        from_truth_table("--10"),
        from_array([0, 1, None, np.nan]),
        from_array([-1, 1, 0, 0]),
        from_array(np.ma.array([0, 1, 1, 0], mask=[False, False, True, True])),
        from_points(["10"], ["00"]),
        from_function(lambda a, b: None if b else a, ["a", "b"]),
    ]
    assert [concept.labels.tolist() for concept in concepts] == [[-1, 1, 0, 0]] * len(concepts)


def test_points_on_both_sides_conflict():
    assert from_points(["01", "11"], ["01"]).conflicts == (2,)


def test_no_points_and_no_variables():
    assert from_points([], variables=["a"]).labels.tolist() == [-1, -1]
    assert from_points([], variables=np.array(["a", "b"])).variables == ("a", "b")
    assert from_function(lambda: True, 0).labels.tolist() == [1]


def test_wide_points_are_not_listed():
    formula = from_points(["1" * 40], ["0" * 40])
    positive, negative = formula.evaluate([np.array([1, 0, i % 2], bool) for i in range(40)], 3)
    assert (positive.tolist(), negative.tolist()) == ([True, False, False], [False, True, False])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: from_truth_table("101"), "but this has 3"),
        (lambda: from_truth_table([1, 0]), "use from_array"),
        (lambda: from_hex("0xg8"), "column 3: 'g' is not a hex digit"),
        (lambda: from_hex("e8", variables=["a", "a", "b"]), "repeats"),
        (lambda: from_hex("e8", variables="abc"), "list of names"),
        (lambda: from_array([0, 1, 1]), r"shape is \(3,\)"),
        (lambda: from_array([]), "shape"),
        (lambda: from_array([0, 2]), "point 1 has the label 2"),
        (lambda: from_array(["a", "b"]), "labels must be"),
        (lambda: from_points("011"), "must be a list"),
        (lambda: from_points([3]), "positive point 1 is '3'"),
        (lambda: from_points(["01"], ["1"]), "negative point 1 has 1 value, not 2"),
        (lambda: from_points({"01": 0, "11": 1}), "must be a list"),
        (lambda: from_points([{0: 1, 1: 0}]), "a point is like"),
        (lambda: from_points([{0, 1}]), "a point is like"),
        (lambda: from_function(max, None), "list of names"),
        (lambda: from_points([]), "give `variables`"),
        (lambda: from_function(max, 25), "24 variables"),
    ],
)
def test_a_fault_is_named(make, message):
    with pytest.raises(InputError, match=message):
        make()
