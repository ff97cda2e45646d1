import math
import random
from itertools import combinations

import numpy as np
import pytest

from oracle.answers.answer import Answer, Status, blank_answer
from oracle.answers.question import LEAST_DEGREE
from oracle.api import solve, solve_many
from oracle.base.limits import Budget
from oracle.concepts.formats.formula.parser import from_formula
from oracle.concepts.space import Group, Space
from oracle.concepts.truth_table import TruthTable, default_variables
from oracle.studies.explain import geodesics
from oracle.studies.explain.explain import structure
from oracle.studies.explain.result import Part, Trend
from tests.studies.explain import definitions

TRENDS = {
    frozenset(): Trend.FLAT,
    frozenset({(0, 1)}): Trend.INCREASING,
    frozenset({(1, 0)}): Trend.DECREASING,
    frozenset({(0, 1), (1, 0)}): Trend.BINATE,
}


def table_of(labels):
    return TruthTable(np.array(labels, np.int8), default_variables(len(labels).bit_length() - 1))


def structure_of(concept, seconds=math.inf):
    if isinstance(concept, str):
        concept = from_formula(concept).truth_table()
    return structure(concept, blank_answer(concept, LEAST_DEGREE), Budget(seconds))


def bits(point, n):
    return tuple(point >> i & 1 for i in range(n))


def assert_counterexample(labels, variable, steps):
    assert [(labels[step.negative], labels[step.positive]) for step in steps] == [(-1, 1)] * 2
    assert {step.negative ^ step.positive for step in steps} == {1 << variable}
    assert [step.positive >> variable & 1 for step in steps] == [1, 0]


def assert_matches_definitions(table):
    found, n = structure_of(table), len(table.variables)
    classes = [{bits(int(x), n) for x in np.flatnonzero(table.labels == label)} for label in (-1, 1)]
    assert found.left_out == ()
    assert found.irrelevant == definitions.irrelevant(classes, [2] * n)
    assert found.general == definitions.general(classes, n)
    pairs = {pair for group in found.interchangeable for pair in combinations(group.members, 2)}
    assert pairs == definitions.swappable_pairs(classes, [2] * n)
    assert found.unlabelled == (table.labels == 0).sum()
    for variable, entry in enumerate(found.unateness):
        assert entry.trend == TRENDS[frozenset(definitions.steps(*classes, variable))]
        if entry.trend is Trend.BINATE:
            assert_counterexample(table.labels, variable, entry.counterexample)
    for region, members in zip(found.regions, classes, strict=True):
        expected = len(members), definitions.components(members), definitions.geodetic(members)
        assert (region.size, region.components, region.geodetic) == expected
        assert (region.detour is not None) == (region.components == 1 and not region.geodetic)
        if region.detour:
            ends = [bits(point, n) for point in region.detour]
            assert set(ends) <= members and not definitions.joined_directly(*ends, members)
    return found


def test_every_concept_of_up_to_three_variables_matches_the_definitions():
    for n in range(4):
        for code in range(1 << (1 << n)):
            assert_matches_definitions(table_of([2 * bit - 1 for bit in bits(code, 1 << n)]))


@pytest.mark.parametrize("stack_cells", [4, 1 << 22])
def test_random_partly_labelled_concepts_match_the_definitions(stack_cells, monkeypatch):
    monkeypatch.setattr(geodesics, "_STACK_CELLS", stack_cells)
    rng, verdicts = random.Random(stack_cells), set()
    for _ in range(150):
        odds = [rng.random(), rng.choice([0, 0.3]), 4 * rng.random()]
        found = assert_matches_definitions(table_of(rng.choices([-1, 0, 1], odds, k=1 << rng.randint(1, 5))))
        verdicts |= {region.geodetic for region in found.regions if region.components == 1}
    assert verdicts == {True, False}


@pytest.mark.parametrize("n", [2, 3, 4, 7, 10, 16])
def test_example_4_5_has_a_component_for_each_point(n):
    negative, positive = structure_of(f"exactly({n // 2}, x1..x{n})").regions
    assert (positive.components, positive.geodetic) == (math.comb(n, n // 2), False)
    assert negative.components == 2


def test_example_4_3_is_unate_but_not_linear():
    concept = from_formula("x1 & x2 | x3 & x4").truth_table()
    found = structure(concept, solve(concept), Budget())
    assert (found.answer.degree, found.unate, found.unate_formula) == (2, True, None)
    assert found.interchangeable == (Group((0, 1)), Group((2, 3)))


def test_theorem_4_2_on_up_to_four_variables():
    """All the linear concepts are unate. Their formulas are tried too: every seventh at n = 4."""
    linear = []
    for n in range(5):
        labels = (2 * (np.arange(1 << (1 << n))[:, None] >> np.arange(1 << n) & 1) - 1).astype(np.int8)
        binate = np.zeros(len(labels), bool)
        for variable in range(n):
            change = np.diff(labels.reshape(len(labels), -1, 2, 1 << variable), axis=2).reshape(len(labels), -1)
            binate |= (change > 0).any(axis=1) & (change < 0).any(axis=1)
        tables = [TruthTable(row, default_variables(n)) for row in labels[~binate]]
        answers = zip(tables, solve_many(tables, detail="proof"), strict=True)
        found = [(table, answer) for table, answer in answers if answer.degree <= 1]
        for table, answer in found[:: 7 if n == 4 else 1]:
            assert_unate_formula(table, structure(table, answer, Budget()))
        linear.append(len(found))
    assert linear == [2, 4, 14, 104, 1882]  # OEIS A000609


def assert_unate_formula(table, found):
    assert found.unate and all(region.geodetic for region in found.regions)
    formula = found.unate_formula
    assert np.array_equal(from_formula(formula, variables=table.variables).truth_table().labels, table.labels)
    words = set(formula.replace("(", " ").replace(")", " ").split()) - {"&", "|", "0", "1"}
    signs = {Trend.INCREASING: "", Trend.DECREASING: "!"}
    trends = zip(table.variables, found.unateness, strict=True)
    assert words == {signs[entry.trend] + name for name, entry in trends if entry.trend is not Trend.FLAT}


def test_unate_variables_of_a_partly_labelled_concept_do_not_make_it_unate():
    found = structure_of(table_of([-1, 0, 0, 1]))
    assert [entry.trend for entry in found.unateness] == [Trend.FLAT, Trend.FLAT]
    assert (found.irrelevant, found.unate, found.unlabelled) == ((), None, 2)


def test_what_the_time_limit_cuts_off_is_left_out_and_listed():
    found = structure_of("a ^ b ^ c & d", seconds=0)
    gaps = {omission.part: omission.reason for omission in found.left_out}
    assert gaps.keys() == {Part.GENERALITY, Part.UNATENESS, Part.COMPONENTS, Part.GEODETIC}
    assert all("time limit" in reason for reason in gaps.values())
    assert (found.general, found.unateness, found.unate, found.irrelevant) == (None, None, None, ())
    assert {(region.size, region.components, region.geodetic) for region in found.regions} == {(8, None, None)}


def test_counting_by_groups_agrees_with_listing_every_point():
    rng, groups = random.Random(5), (Group((0, 1, 2), (1,)), Group((3, 4), (3, 4)), Group((6,)))
    for _ in range(60):
        cells = [(a, b, c) for a in range(4) for b in range(3) for c in range(2) if rng.random() < 0.5]
        cases = [f"exactly({a}, x0, !x1, x2) & exactly({b}, x3, x4) & exactly({c}, x6)" for a, b, c in cells]
        formula = from_formula(" | ".join(cases) or "0", variables=default_variables(7))
        table = formula.truth_table()
        answer = Answer(formula.name, Space(formula.variables, groups=groups), Status.UNDECIDED)
        counted, listed = structure(formula, answer, Budget()), structure_of(table)
        assert (counted.irrelevant, counted.general, counted.unate) == (
            listed.irrelevant,
            listed.general,
            listed.unate,
        )
        assert [entry.trend for entry in counted.unateness] == [entry.trend for entry in listed.unateness]
        for ours, theirs in zip(counted.regions, listed.regions, strict=True):
            assert (ours.size, ours.components) == (theirs.size, theirs.components)
            assert ours.geodetic in (None, theirs.geodetic)
        for first in (group.members[0] for group in groups):
            if counted.unateness[first].trend is Trend.BINATE:
                assert_counterexample(table.labels, first, counted.unateness[first].counterexample)
