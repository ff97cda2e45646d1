import math
import random
from dataclasses import replace

import pytest

from oracle.answers.answer import blank_answer
from oracle.answers.question import LEAST_DEGREE
from oracle.base.errors import LimitError
from oracle.base.limits import Budget
from oracle.concepts.formats.formula.parser import from_formula
from oracle.concepts.truth_table import default_variables
from oracle.studies.explain.boolean import listed as wide
from oracle.studies.explain.explain import structure
from oracle.studies.explain.result import Part, Trend
from oracle.studies.explain.study import explain
from tests.studies.explain.boolean.test_listed import assert_counterexample


def random_formula(rng, depth):
    if not depth:
        return rng.choice(["", "!"]) + f"x{rng.randrange(7)}"
    return (
        f"({random_formula(rng, depth - 1)} {rng.choice('&&||^')} {random_formula(rng, rng.randrange(depth))})"
    )


@pytest.mark.parametrize("most_cells", [0, 1000])
def test_the_diagram_agrees_with_listing_every_point(most_cells, monkeypatch):
    monkeypatch.setattr(wide, "_MOST_CELLS", most_cells)
    rng = random.Random(most_cells)
    for _ in range(80):
        formula = from_formula(random_formula(rng, 4), variables=default_variables(7))
        if rng.random() < 0.4:
            formula = replace(formula, negative=rng.randrange(7 + len(formula.gates)))
        table = formula.truth_table()
        drawn, listed = (structure(c, blank_answer(c, LEAST_DEGREE), Budget()) for c in (formula, table))
        for part in ("irrelevant", "interchangeable", "general", "unate", "unlabelled"):
            assert getattr(drawn, part) == getattr(listed, part)
        assert [entry.trend for entry in drawn.unateness] == [entry.trend for entry in listed.unateness]
        for ours, theirs in zip(drawn.regions, listed.regions, strict=True):
            assert ours.size == theirs.size
            assert ours.components in (None, theirs.components) and ours.geodetic in (None, theirs.geodetic)
        later = {member for group in drawn.interchangeable for member in group.members[1:]}
        for variable, entry in enumerate(drawn.unateness):
            if entry.trend is Trend.BINATE and variable not in later:
                assert_counterexample(table.labels, variable, entry.counterexample)


def test_example_4_5_on_a_hundred_variables():
    negative, positive = explain("exactly(50, x1..x100)").regions
    assert (positive.components, negative.components) == (math.comb(100, 50), 2)


def test_many_pairs_are_unate_without_being_listed():
    found = explain(" | ".join(f"a{i} & !b{i}" for i in range(40)))
    assert [entry.trend for entry in found.unateness] == [Trend.INCREASING, Trend.DECREASING] * 40
    assert [group.negated for group in found.interchangeable] == [(2 * i + 1,) for i in range(40)]
    assert (found.regions[0].size, found.regions[0].geodetic) == (3**40, True)
    assert [omission.part for omission in found.left_out] == [Part.ERRORS]


def test_a_linear_concept_is_connected_even_if_its_diagram_is_too_large(monkeypatch):
    def too_large(*_):
        raise LimitError("no room")

    monkeypatch.setattr(wide, "diagram_of", too_large)
    found = explain(" + ".join(f"{i}*x{i}" for i in range(1, 27)) + " >= 4")
    assert [(region.components, region.geodetic) for region in found.regions] == [(1, True)] * 2
    assert {gap.part for gap in found.left_out if gap.reason == "no room"} == {
        Part.SYMMETRY,
        Part.UNATENESS,
        Part.GENERALITY,
    }
