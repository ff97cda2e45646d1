import math
import random
from itertools import combinations_with_replacement

import numpy as np
import pytest
from sklearn.naive_bayes import BernoulliNB

from oracle import InputError, from_formula, from_points, from_rows, verify
from oracle.studies.learn.study import learn
from oracle.studies.teach.result import Outcome
from oracle.studies.teach.study import teach
from tests.studies.learn.oracles import cube, index_of, is_noise_free, learned_signs, table_of, teaches


def threshold_classes(n):
    """One (weights, quota) for each non-constant class. Weights of up to 9 are enough for n ≤ 6."""
    found, points = {}, cube(n)
    for weights in combinations_with_replacement(range(10), n):
        scores = points @ weights
        quotas = np.unique(scores)[1:]
        for quota, row in zip(quotas, np.packbits(scores >= quotas[:, None], axis=1), strict=True):
            found.setdefault(row.tobytes(), (weights, quota))
    return list(found.values())


def disguised(weights, quota, rng):
    n = len(weights)
    return (cube(n) ^ [rng.getrandbits(1) for _ in range(n)]) @ rng.sample(weights, n) >= quota


@pytest.mark.parametrize(("n", "published"), [(1, 3), (2, 5), (3, 10), (4, 27), (5, 119), (6, 1113)])
def test_every_threshold_class_is_taught_by_few_rows(n, published):
    rng, classes = random.Random(n), threshold_classes(n)
    assert len(classes) == published - 2
    for weights, quota in classes:
        positive = disguised(weights, quota, rng)
        teaching = teach(table_of(positive))
        assert is_noise_free(teaching.examples, positive), (weights, quota)
        assert teaches(teaching.examples, cube(n), positive), (weights, quota)
        assert len(teaching.examples) <= 2 * n + 2
        assert teaching.rows <= 128


def test_scikit_learn_learns_3_of_7_from_its_rows():
    teaching = teach("atleast(3, x1..x7)")
    assert teaching.rows <= 64
    points, labels, counts = teaching.arrays()
    model = BernoulliNB(alpha=0, force_alpha=True).fit(points.repeat(counts, axis=0), labels.repeat(counts))
    assert (model.predict(cube(7)) == (cube(7).sum(axis=1) >= 3)).all()


def test_descriptions_hold_every_point_and_teach():
    rng = random.Random(0)
    for weights, quota in threshold_classes(5):
        positive = disguised(weights, quota, rng)
        examples = teach(table_of(positive), kind="description").examples
        assert sorted(index_of(example.point) for example in examples) == list(range(32))
        assert is_noise_free(examples, positive)
        assert teaches(examples, cube(5), positive)


def test_the_noisy_set_for_m_of_n_is_the_papers():
    examples = teach("atleast(3, x1..x7)", kind="noisy").examples
    assert set(examples) == {("1111111", 1, 3), ("0000000", 1, 4), ("1111111", 0, 2), ("0000000", 0, 5)}


def test_noisy_sets_are_noisy_and_teach():
    rng = random.Random(1)
    for weights, quota in threshold_classes(4):
        positive = disguised(weights, quota, rng)
        examples = teach(table_of(positive), kind="noisy").examples
        assert len({example.point for example in examples}) < len(examples)
        assert teaches(examples, cube(4), positive)


@pytest.mark.parametrize("seed", range(8))
def test_noisy_sets_teach_any_order(seed):
    n = 3 + seed % 4
    positive = np.random.default_rng(seed).random(1 << n) < 0.5
    positive[:4] = [0, 1, 1, 0]
    teaching = teach(table_of(positive), kind="noisy")
    assert teaching.order == teaching.answer.degree > 1
    points, labels, counts = teaching.arrays()
    learning = learn(from_rows(points, labels), counts=counts, order=teaching.order)
    assert learning.kind == "noisy"
    for classical in (False, True):
        assert learning.fitted.predict(cube(n), classical=classical) == positive.astype(int).tolist()


def test_a_concept_that_is_not_linear_gets_its_witness():
    teaching = teach("a & b | c & d")
    assert (teaching.status, teaching.examples) == (Outcome.INSEPARABLE, ())
    assert teaching.answer.witness.degree >= 1
    verify(teaching.answer, "a & b | c & d")


@pytest.mark.parametrize("formula", ["0", "1", "a | !a", "atleast(31, x1..x30)"])
@pytest.mark.parametrize("kind", ["noise_free", "noisy"])
def test_a_constant_cannot_be_taught(formula, kind):
    teaching = teach(formula, kind=kind)
    assert teaching.status is Outcome.IMPOSSIBLE
    assert "constant" in teaching.reason


def test_unlabelled_points_get_no_tie():
    teaching = teach(from_points(["1100", "0111"], ["0000", "1001"]))
    for signs in learned_signs(teaching.examples, cube(4)):
        assert signs.all()
        assert [signs[index_of(point)] for point in ("1100", "0111", "0000", "1001")] == [1, 1, -1, -1]
    assert "no label" in teaching.notes[-1]


@pytest.mark.parametrize("n", [6, 30])
def test_a_table_of_two_valued_columns_is_taught(n):
    bits = np.random.default_rng(n).integers(0, 2, (40, n))
    positive = bits[:, :5].sum(axis=1) > 2
    teaching = teach(from_rows(np.where(bits, "yes", "no"), np.where(positive, "sick", "fit")))
    assert teaches(teaching.examples, bits, positive)
    assert any("x0 is yes" in note and "class is sick" in note for note in teaching.notes)


@pytest.mark.parametrize(
    ("text", "weights", "quota"),
    [
        ("atleast(218, h1..h435)", [1] * 435, 218),
        ("9*sum(p1..p5) - 2*sum(e1..e40) + 0*z >= 3", [9] * 5 + [-2] * 40 + [0], 3),
        ("sum(x1..x30) >= 30", [1] * 30, 30),
        (" + ".join(f"{w}*v{w}" for w in range(1, 28)) + " >= 100", list(range(1, 28)), 100),
    ],
)
def test_wide_concepts_are_taught_without_listing_them(text, weights, quota):
    examples = teach(text).examples
    rng = np.random.default_rng(0)
    taught = np.array([list(map(int, example.point)) for example in examples])
    assert (taught @ weights >= quota).tolist() == [example.label for example in examples]
    near = taught[rng.integers(len(taught), size=300)] ^ (rng.random((300, len(weights))) < 2 / len(weights))
    assert teaches(examples, near, near @ weights >= quota)


def test_a_comparator_needs_no_more_rows_than_its_weights_suggest():
    text = " + ".join(f"{2**i}*a{i} - {2**i}*b{i}" for i in range(7)).replace("+ -", "-") + " > 0"
    teaching = teach(text)
    assert teaches(teaching.examples, cube(14), from_formula(text).truth_table().labels > 0)
    assert math.log2(teaching.rows) < 16


def test_a_limit_leaves_it_undecided():
    teaching = teach("atleast(9, x1..x20)", time_limit=1e-9)
    assert (teaching.status, teaching.examples) == (Outcome.UNDECIDED, ())
    assert "time limit" in teaching.reason


@pytest.mark.parametrize(
    ("concept", "options", "message"),
    [
        ("a", {"kind": "tiny"}, "kind must be one of"),
        ("a", {"time_limit": 0}, "time limit"),
        ("atleast(3, x1..x30)", {"kind": "description"}, "19 variables, not 30"),
        (from_points(["11"], ["00"]), {"kind": "misleading"}, "2 of these have none"),
        (from_rows([[0], [1], [2]], ["a", "b", "a"]), {}, "columns of two values"),
        (from_rows([[0], [1], [1]], ["a", "b", "c"]), {}, "two classes, not 3"),
    ],
)
def test_what_cannot_be_taught_is_refused_by_name(concept, options, message):
    with pytest.raises(InputError, match=message):
        teach(concept, **options)
