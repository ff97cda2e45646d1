import json

import numpy as np
import pytest

from oracle import InputError, from_rows
from oracle.studies.learn.json_form import learning_from_json, learning_to_json
from oracle.studies.learn.study import learn

RNG = np.random.default_rng(0)
LEVELS, NUMBERS, LABELS = RNG.integers(0, 3, (20, 3)), RNG.normal(size=(20, 2)).round(2), np.arange(20) % 3
MIXED = [[*numbers, "abc"[level]] for numbers, level in zip(NUMBERS.tolist(), LEVELS[:, 0], strict=True)]
WIDE = RNG.integers(0, 2, (5, 60))


@pytest.mark.parametrize(
    ("concept", "options", "points"),
    [
        ("a & b | c", {}, ["110", "010"]),
        ("a & !a", {"order": 2}, ["0"]),
        ("a & !a & b", {"order": 2}, ["01"]),
        ("a & b ^ c", {"order": 2}, ["110", "111"]),
        ("atleast(20, x1..x60)", {"smoothing": 0.1}, WIDE),
        ("atleast(20, x1..x60)", {"order": 2}, WIDE),
        (from_rows(LEVELS, LABELS), {"order": 2, "counts": [10**30] * 20}, LEVELS),
        (from_rows(NUMBERS, LABELS), {"order": 2}, NUMBERS),
        (from_rows(MIXED, LABELS), {"smoothing": 1}, MIXED),
    ],
)
def test_a_saved_learning_reads_back_and_predicts_alike(concept, options, points):
    learning = learn(concept, **options)
    line = learning_to_json(learning)
    again = learning_from_json(line)
    assert json.loads(line)["format"] == 1
    assert learning_to_json(again) == line
    assert (again.bayesian, again.classical, again.rows) == (
        learning.bayesian,
        learning.classical,
        learning.rows,
    )
    assert np.array_equal(again.fitted.log_likelihood(points), learning.fitted.log_likelihood(points))


def test_an_undecided_learning_reads_back():
    again = learning_from_json(learning_to_json(learn("atleast(9, x1..x20)", time_limit=1e-9)))
    assert (again.status, again.fitted) == ("undecided", None)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format":1', '"format":2', "format must be 1"),
        ('"smoothing":"0"', '"smoothing":"1/0"', "smoothing must be a fraction"),
        ('"class_counts":[3,1]', '"class_counts":[3,2]', r"fitted.counts\[0\] must split"),
        ('"naive_bayes"', '"forest"', "fitted.model must be"),
        ('"status":"solved"', '"status":"undecided"', "status disagrees"),
    ],
)
def test_a_damaged_line_names_its_field(old, new, message):
    with pytest.raises(InputError, match=message):
        learning_from_json(learning_to_json(learn("a & b")).replace(old, new, 1))
