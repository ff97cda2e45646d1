import math
import random
from itertools import combinations, permutations, product

import numpy as np
import pytest
from sklearn.metrics import mutual_info_score

from oracle.answer.answer import blank_answer
from oracle.answer.explanation import Part, Trend
from oracle.answer.question import LEAST_DEGREE
from oracle.concept.space import Column, Group
from oracle.concept.table import Table
from oracle.explanation.structure import structure
from oracle.limits import Budget
from tests.explanation import definitions

FIRST_LINE = 2


def table_of(sizes, rows, labels):
    """A size of 0 makes a numeric column."""
    columns = tuple(Column(f"c{j}", tuple("pqrstu"[:size])) for j, size in enumerate(sizes))
    classes = tuple("abc"[: max(2, max(labels) + 1)])
    return Table(columns, np.array(rows), classes, np.array(labels), np.arange(len(rows)) + FIRST_LINE)


def structure_of(table, seconds=math.inf):
    return structure(table, blank_answer(table, LEAST_DEGREE), Budget(seconds))


def random_tables(count):
    """Dense and sparse, with repeated and conflicting rows, and often with some symmetry."""
    rng = random.Random(3)
    for _ in range(count):
        sizes = [rng.choice([2, 2, 3, 4]) for _ in range(rng.randint(1, 3))]
        key, density = rng.choice([tuple, sum, lambda x: x[1:], max]), rng.choice([0.5, 0.8, 1, 1])
        rule = {}
        rows = [x for x in product(*map(range, sizes)) if rng.random() < density] or [(0,) * len(sizes)]
        labels = [rule.setdefault(key(x), rng.randint(0, 1)) for x in rows]
        extra = rng.choices(rows, k=rng.choice([0, 0, 2]))
        yield sizes, rows + extra, labels + [rng.randint(0, 1) for _ in extra]


def assert_unateness(entry, steps, size, column, rows, labels):
    orders = [
        order for order in permutations(range(size)) if all(order.index(a) < order.index(b) for a, b in steps)
    ]
    assert (entry.trend is Trend.BINATE) == (not orders)
    assert (entry.trend is Trend.FLAT) == (not steps)
    if entry.trend in (Trend.INCREASING, Trend.DECREASING):
        assert steps == {(0, 1) if entry.trend is Trend.INCREASING else (1, 0)}
    if entry.trend is Trend.ORDERED:
        assert all(entry.order.index("pqrs"[a]) < entry.order.index("pqrs"[b]) for a, b in steps)
    ends = [(step.negative - FIRST_LINE, step.positive - FIRST_LINE) for step in entry.counterexample]
    assert bool(ends) == (not orders)
    for (low, high), (following, _) in zip(ends, ends[1:] + ends[:1], strict=True):
        assert (labels[low], labels[high], definitions.distance(rows[low], rows[high])) == (0, 1, 1)
        assert rows[low][column] != rows[high][column] == rows[following][column]


def test_random_tables_match_the_definitions():
    trends, detours = set(), 0
    for sizes, rows, labels in random_tables(400):
        found = structure_of(table_of(sizes, rows, labels))
        classes = [{x for x, label in zip(rows, labels, strict=True) if label == c} for c in (0, 1)]
        assert found.left_out == ()
        assert found.irrelevant == definitions.irrelevant(classes, sizes)
        assert found.general == definitions.general(classes, len(sizes))
        pairs = {pair for group in found.interchangeable for pair in combinations(group.members, 2)}
        assert pairs == definitions.swappable_pairs(classes, sizes)
        for j, entry in enumerate(found.unateness):
            assert_unateness(entry, definitions.steps(*classes, j), sizes[j], j, rows, labels)
            trends.add(entry.trend)
        for label, (region, members) in enumerate(zip(found.regions, classes, strict=True)):
            expected = labels.count(label), definitions.components(members), definitions.geodetic(members)
            assert (region.size, region.components, region.geodetic) == expected
            if region.detour:
                assert not definitions.joined_directly(
                    *(rows[line - FIRST_LINE] for line in region.detour), members
                )
                detours += 1
    assert trends == set(Trend) and detours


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
