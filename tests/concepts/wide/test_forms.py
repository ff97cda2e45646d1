"""The normal form, the sign form, the listings and the diagram all agree with a formula's truth table."""

from random import Random

import numpy as np
import pytest

from oracle.answers.proof.polynomial import Polynomial
from oracle.base.errors import LimitError
from oracle.base.limits import Budget
from oracle.check.wide.diagrams import TRUE, plain_nodes
from oracle.concepts.formats.formula.parser import from_formula
from oracle.concepts.space import Group, Space, counts_of
from oracle.concepts.wide.diagram import diagram_of
from oracle.concepts.wide.listing import grid_sizes, on_grid
from oracle.concepts.wide.network import network_of
from oracle.concepts.wide.sign_form import sign_form
from tests.support.formulas import cube_rows, random_formula

N = 6
ROWS = cube_rows(N)


def cases():
    random = Random(1)
    for trial in range(400):
        formula = random_formula(random, N, partial=trial % 3 == 0)
        positive, negative = formula.evaluate(list(ROWS.T.astype(bool)), len(ROWS))
        yield network_of(formula, Budget()), np.array([negative, positive])


def test_the_label_depends_only_on_the_counts_of_the_evident_groups():
    negated = 0
    for network, classes in cases():
        cells = counts_of(network.groups, ROWS) @ np.cumprod([1, *grid_sizes(network.groups)])[:-1]
        assert (on_grid(network, network.groups, Budget())[:, cells] == classes).all()
        negated += any(group.negated for group in network.groups)
    assert negated


def test_the_sign_form_has_the_formula_s_signs():
    found = 0
    for network, (negative, positive) in cases():
        if (form := sign_form(network, Budget())) is not None:
            values = Polynomial.of(form).scores(Space(tuple("abcdef")), ROWS)[:, 1]
            assert ((values >= 1) == positive).all() and ((values <= -1) == negative).all()
            found += 1
    assert found > 200


def test_the_diagram_has_the_formula_s_points():
    for network, classes in cases():
        diagram = diagram_of(network, Budget())
        for function, expected in zip(diagram.classes, classes, strict=True):
            nodes, root = plain_nodes(diagram, function, Budget())
            for row, inside in zip(ROWS.tolist(), expected, strict=True):
                node = root
                while node > TRUE:
                    node = nodes[node][1 + row[diagram.order[nodes[node][0]]]]
                assert node == inside


def test_sums_declare_groups():
    network = network_of(from_formula("a + b - c + 2*d >= 1 & (e | !f) | 0*g >= 1"), Budget())
    assert network.groups == (Group((0, 1, 2), (2,)), Group((3,)), Group((4, 5), (5,)))


def test_a_diagram_may_be_ten_thousand_levels_deep():
    text = " ^ ".join(f"x{i}" for i in range(10_000))
    diagram = diagram_of(network_of(from_formula(f"({text}) & !atleast(2, x0..x9999)"), Budget()), Budget())
    assert len(plain_nodes(diagram, diagram.positive, Budget())[0]) == 20_001


def test_a_diagram_keeps_to_the_memory_limit():
    network = network_of(from_formula("maj(x1..x301)"), Budget())
    with pytest.raises(LimitError, match="decision diagram"):
        diagram_of(network, Budget(memory=1 << 20))
