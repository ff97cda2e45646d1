import numpy as np
import pytest

import oracle
from oracle.concepts.kinds import class_sizes, is_wide, list_if_narrow
from oracle.concepts.space import Column, Group, Space
from oracle.concepts.truth_table import TruthTable, default_variables

LEVELS, NUMBERS = Column("a", ("x", "y")), Column("b")
FLAGS = ("boolean", "tabular", "grouped", "listable", "finite", "all_numeric")


@pytest.mark.parametrize(
    ("space", "flags", "numeric_axes"),
    [
        (Space(()), "boolean listable finite", ()),
        (Space(default_variables(24)), "boolean listable finite", ()),
        (Space(default_variables(25)), "boolean finite", ()),
        (Space(("a", "b"), groups=(Group((0, 1)),)), "grouped finite", ()),
        (Space(("a",), groups=()), "grouped finite", ()),
        (Space(("a",), (LEVELS,)), "tabular finite", ()),
        (Space(("a", "b"), (LEVELS, NUMBERS)), "tabular", (1,)),
        (Space(("b",), (NUMBERS,)), "tabular all_numeric", (0,)),
    ],
)
def test_a_space_knows_its_kind(space, flags, numeric_axes):
    assert [flag for flag in FLAGS if getattr(space, flag)] == flags.split()
    assert space.numeric_axes == numeric_axes


def test_points_of_undoes_representatives():
    space = Space(default_variables(5), groups=(Group((0, 2, 4), negated=(2,)), Group((1,))))
    points = np.array([[first, second] for first in range(4) for second in range(2)])
    assert space.points_of(space.representatives(points)).tolist() == points.tolist()


@pytest.mark.parametrize(("n", "wide"), [(3, False), (25, True)])
def test_listing_keeps_the_space_and_the_classes(n, wide):
    formula = oracle.from_formula(f"atleast(2, x1..x{n})")
    concept = list_if_narrow(formula)
    assert is_wide(concept) is wide
    assert (
        (concept.space, concept.classes)
        == (formula.space, formula.classes)
        == (Space(formula.variables), (0, 1))
    )


def test_class_sizes_obey_counts_and_pass_over_unlabelled_points():
    table = oracle.from_rows([[0, 5], [1, 2], [2, 1]], ["no", "yes", "no"], counts=2)
    assert class_sizes(table).tolist() == [6, 2]
    points = TruthTable(np.array([1, 0, 1, 0], np.int8), ("a", "b"), conflicts=(1,))
    assert class_sizes(points).tolist() == [0, 2]
