import math
import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, permutations, product

import numpy as np
import pytest
from sklearn.metrics import mutual_info_score

import oracle
from oracle.answers.answer import blank_answer
from oracle.answers.question import LEAST_DEGREE
from oracle.base.limits import Budget
from oracle.concepts.space import Column, Group
from oracle.concepts.table import Table
from oracle.studies.explain.explain import structure
from oracle.studies.explain.result import Part, Trend
from tests.studies.explain import definitions

FIRST_LINE = 2


def table_of(sizes, rows, labels):
    """A size of 0 makes a numeric column."""
    columns = tuple(Column(f"c{j}", tuple("pqrstu"[:size])) for j, size in enumerate(sizes))
    classes = tuple("abc"[: max(2, max(labels) + 1)])
    return Table(columns, np.array(rows), classes, np.array(labels), np.arange(len(rows)) + FIRST_LINE)


def structure_of(table, seconds=math.inf):
    return structure(table, blank_answer(table, LEAST_DEGREE), Budget(seconds))


def random_tables(count):
    """Dense and sparse, pure and noisy, with repeated rows and counts, and often with some symmetry."""
    rng = random.Random(3)
    for _ in range(count):
        sizes = [rng.choice([2, 2, 3, 4]) for _ in range(rng.randint(1, 3))]
        key, density = rng.choice([tuple, sum, lambda x: x[1:], max]), rng.choice([0.5, 0.8, 1, 1])
        mixes = [(1, 0), (0, 1), *rng.choice([[], [(1, 1), (1, 2), (3, 1)]])]
        points = [x for x in product(*map(range, sizes)) if rng.random() < density] or [(0,) * len(sizes)]
        rule, lines = {}, []
        for x in points:
            times = rng.randint(1, 3)
            mix = rule.setdefault(key(x), rng.choice(mixes))
            lines += [(x, label, n * times) for label, n in enumerate(mix) if n]
        lines += [(x, rng.randint(0, 1), 1) for x in rng.choices(points, k=rng.choice([0, 0, 2]))]
        rng.shuffle(lines)
        yield sizes, *map(list, zip(*lines, strict=True))


def tallies(rows, labels, counts):
    """For each point, its number of rows and the share of them that is positive."""
    sizes, positives = Counter(), Counter()
    for x, label, n in zip(rows, labels, counts, strict=True):
        sizes[x] += n
        positives[x] += n * label
    return sizes, {x: Fraction(positives[x], n) for x, n in sizes.items()}


def assert_unateness(entry, shares, size, column, rows, labels):
    steps = {
        (x[column], y[column])
        for x, y in permutations(shares, 2)
        if shares[x] < shares[y] and definitions.changed(x, column, y[column]) == y
    }
    orders = [
        order for order in permutations(range(size)) if all(order.index(a) < order.index(b) for a, b in steps)
    ]
    assert (entry.trend is Trend.BINATE) == (not orders)
    assert (entry.trend in (Trend.FLAT, Trend.UNKNOWN)) == (not steps)
    if entry.trend in (Trend.INCREASING, Trend.DECREASING):
        assert steps == {(0, 1) if entry.trend is Trend.INCREASING else (1, 0)}
    if entry.trend is Trend.ORDERED:
        assert all(entry.order.index("pqrs"[a]) < entry.order.index("pqrs"[b]) for a, b in steps)
    ends = [(step.negative - FIRST_LINE, step.positive - FIRST_LINE) for step in entry.counterexample]
    assert bool(ends) == (not orders)
    for (low, high), (following, _) in zip(ends, ends[1:] + ends[:1], strict=True):
        assert (labels[low], labels[high], definitions.distance(rows[low], rows[high])) == (0, 1, 1)
        assert shares[rows[low]] < shares[rows[high]]
        assert rows[low][column] != rows[high][column] == rows[following][column]


def test_random_tables_match_the_definitions():
    trends, detours = set(), 0
    for sizes, rows, labels, counts in random_tables(600):
        found = structure_of(replace(table_of(sizes, rows, labels), counts=np.array(counts)))
        weights, shares = tallies(rows, labels, counts)
        alike = [{x for x in shares if shares[x] == share} for share in set(shares.values())]
        classes = [{x for x, label in zip(rows, labels, strict=True) if label == c} for c in (0, 1)]
        assert found.irrelevant == definitions.irrelevant(alike, sizes)
        assert found.general == definitions.general(classes, len(sizes))
        assert found.unlabelled == math.prod(sizes) - len(shares)
        pairs = {pair for group in found.interchangeable for pair in combinations(group.members, 2)}
        swappable = definitions.swappable_pairs(alike, sizes)
        assert pairs <= swappable
        for i, j in swappable - pairs:  # one column is the other, or its negation
            assert len({x[i] ^ x[j] for x in rows}) == 1
        for j, entry in enumerate(found.unateness):
            assert_unateness(entry, shares, sizes[j], j, rows, labels)
            assert (entry.trend is Trend.FLAT) == (j in found.irrelevant)
            contexts = Counter(definitions.changed(x, j, 0) for x in shares)
            assert entry.compared == sum(
                weights[x] for x in shares if contexts[definitions.changed(x, j, 0)] > 1
            )
            trends.add(entry.trend)
        assert [region.size for region in found.regions] == np.bincount(labels, counts, 2).tolist()
        if classes[0] & classes[1]:
            assert {omission.part for omission in found.left_out} == {Part.COMPONENTS, Part.GEODETIC}
            assert found.regions[0].components is None
            continue
        assert found.left_out == ()
        for region, members in zip(found.regions, classes, strict=True):
            assert (region.components, region.geodetic) == (
                definitions.components(members),
                definitions.geodetic(members),
            )
            if region.detour:
                assert not definitions.joined_directly(
                    *(rows[line - FIRST_LINE] for line in region.detour), members
                )
                detours += 1
    assert trends == set(Trend) and detours


@pytest.mark.parametrize("scale", [1, 10**30])
def test_a_column_that_raises_the_risk_is_increasing_although_the_majority_never_changes(scale):
    rows, counts = [["yes"], ["yes"], ["no"], ["no"]], [n * scale for n in (400, 600, 10, 990)]
    table = oracle.from_rows(rows, ["yes", "no"] * 2, columns=["smoker"])
    found = structure_of(replace(table, counts=np.array(counts)))
    assert (found.irrelevant, found.unateness[0].trend, found.unate) == ((), Trend.INCREASING, None)
    assert "The share of class 'yes' rises with [smoker=yes]" in str(found)


def test_shares_of_three_classes_must_all_match():
    rows, labels = [(0,), (0,), (1,)], [0, 2, 1]
    assert structure_of(table_of([2], rows, labels)).irrelevant == ()
    assert structure_of(table_of([2], [(0,), (0,), (1,), (1,)], [0, 2, 2, 0])).irrelevant == (0,)


def test_constant_and_copied_columns_show_no_symmetry():
    found = structure_of(table_of([0, 0, 2, 2], [(7, 7, 0, 0), (7, 7, 1, 1)], [0, 1]))
    assert (found.irrelevant, found.interchangeable) == ((), ())
    assert {(entry.trend, entry.compared) for entry in found.unateness} == {(Trend.UNKNOWN, 0)}


def test_a_count_is_the_same_as_so_many_rows():
    rng = np.random.default_rng(1)
    rows, labels, counts = rng.integers(0, 9, (60, 3)), rng.integers(0, 2, 60), rng.integers(1, 9, 60) ** 2
    counted = structure_of(replace(table_of([0] * 3, rows, labels), counts=counts))
    repeated = structure_of(table_of([0] * 3, rows.repeat(counts, axis=0), labels.repeat(counts)))
    assert (counted.dependences, counted.regions) == (repeated.dependences, repeated.regions)
    for ours, theirs in zip(counted.unateness, repeated.unateness, strict=True):
        assert (ours.trend, ours.compared) == (theirs.trend, theirs.compared)


def with_gaps(rows, labels):
    rows = [[math.nan if cell is None else float(cell) for cell in row] for row in rows]
    return oracle.from_rows(rows, labels, numeric="all", missing="indicator")


def test_a_missing_number_is_no_step_and_no_second_value():
    found = structure_of(with_gaps([[None], [0], [30], [60]], [1, 0, 0, 1]))
    assert [(entry.trend, entry.compared) for entry in found.unateness] == [
        (Trend.INCREASING, 3),
        (Trend.INCREASING, 4),
    ]
    assert (found.general, found.dependences) == ((), ())
    assert structure_of(with_gaps([[None], [30], [60]], [1, 0, 0])).irrelevant == (0,)


def test_no_claim_depends_on_where_zero_lies_among_the_known_numbers():
    rng = np.random.default_rng(2)
    for _ in range(30):
        rows, labels = rng.integers(0, 6, (40, 2)).astype(float), rng.integers(0, 2, 40)
        rows[rng.random(rows.shape) < 0.2] = math.nan
        low, middle, high = (structure_of(with_gaps(rows + shift, labels)) for shift in (-9, -2, 9))
        for other in (middle, high):
            assert replace(other, answer=low.answer) == low


def test_a_cycle_of_three_levels_is_a_counterexample():
    rows = [(0, 0), (1, 0), (1, 1), (2, 1), (2, 2), (0, 2)]
    entry = structure_of(table_of([3, 3], rows, [0, 1] * 3)).unateness[0]
    assert entry.trend is Trend.BINATE and len(entry.counterexample) == 3


def test_numeric_columns_keep_their_own_order_and_have_no_components():
    rows = [(10**30, 5), (1, 5), (2, 5), (1, 7), (1, 9)]
    found = structure_of(table_of([0, 0], rows, [0, 0, 1, 1, 1]))
    assert [entry.trend for entry in found.unateness] == [Trend.BINATE, Trend.INCREASING]
    assert {omission.part for omission in found.left_out} == {Part.COMPONENTS, Part.GEODETIC}


def test_numeric_columns_are_swapped_by_value_not_by_rank():
    assert structure_of(table_of([0, 0], [(1, 2), (2, 1), (1, 1)], [0, 0, 1])).interchangeable == (
        Group((0, 1)),
    )
    assert structure_of(table_of([0, 0], [(1, 3), (2, 1), (1, 1)], [0, 0, 1])).interchangeable == ()


def test_three_classes_have_a_region_each_and_no_unateness():
    found = structure_of(table_of([3], [(0,), (1,), (2,)], [0, 1, 2]))
    assert [region.components for region in found.regions] == [1, 1, 1]
    assert (found.unateness, [omission.part for omission in found.left_out]) == (None, [Part.UNATENESS])


def test_dependence_is_mutual_information_given_the_class():
    rng = np.random.default_rng(0)
    labels, rows = rng.integers(0, 3, 600), rng.integers(0, 4, (600, 6))
    rows[:, 4] = (rows[:, 1] + labels) % 4
    found = structure_of(table_of([4] * 6, rows, labels)).dependences

    def bits(a, b):
        within = (np.mean(labels == c) * mutual_info_score(*rows[labels == c][:, [a, b]].T) for c in range(3))
        return sum(within) / math.log(2)

    assert [pair.columns for pair in found] == sorted(combinations(range(6), 2), key=lambda p: -bits(*p))[:10]
    assert [pair.bits for pair in found] == pytest.approx([bits(*pair.columns) for pair in found])
    assert found[0].columns == (1, 4)
    assert found[7].chance == pytest.approx(found[7].bits, rel=0.3)


def test_numbers_that_move_together_within_each_class_share_their_two_bits_of_quartile():
    rows = [(i + 1000 * (i % 2), -3 * i) for i in range(80)]
    [pair] = structure_of(table_of([0, 0], rows, [i % 2 for i in range(80)])).dependences
    assert pair.bits == 2


def test_independent_columns_are_not_listed():
    rows = list(product(range(3), repeat=3))
    assert structure_of(table_of([3] * 3, rows, [int(x[0] == 1) for x in rows])).dependences == ()


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [
        ([2, 2, 2], {"naive Bayes": 2 + 3 * 3, "order 2": 2 + 3 * 6, "full table": 2 + 3 * 7}),
        ([3, 4], {"naive Bayes": 2 + 3 * 5, "full table": 2 + 3 * 11}),
        (
            [0] * 4,
            {"shared covariance": 2 + 12 + 10, "Gaussian naive Bayes": 2 + 24, "full covariance": 2 + 42},
        ),
        ([3, 0], {"naive Bayes": 2 + 3 * 4, "full table of Gaussians": 2 + 3 * (2 + 3 * 2)}),
    ],
)
def test_parameter_counts_for_three_classes(sizes, expected):
    found = structure_of(table_of(sizes, [[0] * len(sizes)] * 3, [0, 1, 2]))
    assert {size.model: size.parameters for size in found.model_sizes} == expected


def test_the_time_limit_leaves_parts_out():
    found = structure_of(table_of([2, 2], [(0, 0), (0, 1)], [0, 1]), seconds=0)
    assert (found.irrelevant, found.unateness, found.regions[0].components) == (None, None, None)
    assert len(found.left_out) == 5
