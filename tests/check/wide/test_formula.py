"""The checks on wide concepts accept what is true and nothing else."""

from dataclasses import replace
from itertools import combinations
from random import Random

import numpy as np
import pytest

from oracle.answers.proof.polynomial import Polynomial
from oracle.api import solve
from oracle.base.errors import ProofError
from oracle.base.limits import Budget
from oracle.check.verify import verify
from oracle.check.wide.diagrams import plain_nodes
from oracle.check.wide.formula import check_signs, wrong_points
from oracle.check.wide.groups import check_groups
from oracle.check.wide.sweep import Sweep
from oracle.concepts.formats.formula.parser import from_formula
from oracle.concepts.space import Group, Space, counts_of
from oracle.concepts.wide.diagram import diagram_of
from oracle.concepts.wide.network import network_of
from oracle.concepts.wide.sampling import labelled_points
from tests.support.formulas import comparator, cube_rows, padded, random_formula

TWO_HOUSES = "sum(a1..a20) - c >= 10 & sum(b1..b20) >= 11"


def holds(check, *arguments):
    try:
        check(*arguments, Budget())
    except ProofError:
        return False
    return True


def random_groups(random, n):
    axes = [random.randrange(n + 1) for _ in range(n)]
    parts = ([v for v in range(n) if axes[v] == axis] for axis in range(n))
    return [Group(tuple(part), tuple(v for v in part if random.random() < 0.3)) for part in parts if part]


def test_groups_pass_exactly_when_the_counts_decide_the_label():
    random, rows, verdicts = Random(2), cube_rows(4), []
    for trial in range(400):
        formula, groups = random_formula(random, 4, trial % 2), random_groups(random, 4)
        counts = list(map(tuple, counts_of(groups, rows)))
        expected = len(set(zip(counts, *formula.evaluate(list(rows.T == 1), 16), strict=True))) == len(
            set(counts)
        )
        assert holds(check_groups, formula, groups) == expected
        verdicts.append(expected)
    assert 50 < sum(verdicts) < 350


@pytest.mark.parametrize(
    "groups",
    [
        [Group((0, 1)), Group((1,))],
        [Group((0, 1, 2))],
        [Group((-1, 0, 1))],
        [Group((0, 1)), Group(())],
        [Group((0,), (1,)), Group((1,))],
    ],
)
def test_malformed_groups_are_rejected(groups):
    assert not holds(check_groups, from_formula("a & b"), groups)


def test_the_sweep_finds_the_exact_minimum_on_counts():
    random, rows = Random(3), cube_rows(7)
    for _ in range(120):
        formula, groups = random_formula(random, 7), random_groups(random, 7)
        space = Space(formula.variables, groups=tuple(groups))
        terms = [term for term in space.terms_up_to(random.randint(1, 3)) if random.random() < 0.6]
        polynomial = Polynomial.of({term: random.randint(-9, 9) for term in terms})
        values = polynomial.scores(space, counts_of(groups, rows))[:, 1]
        inside = formula.truth_table().labels > 0
        least = int(values[inside].min(initial=1000))
        diagram = diagram_of(network_of(formula, Budget()), Budget())
        graph = plain_nodes(diagram, diagram.positive, Budget())
        tight, loose = (
            Sweep(diagram, graph, groups, [*polynomial.items(), ((), slack - least)], Budget())
            for slack in (0, 1)
        )
        assert loose.failure() is None
        if inside.any():
            assert inside[point := tight.failure()] and values[point] == least
            assert {(v, point >> v & 1) for v in range(7)} <= tight.open_values()


def test_the_sums_of_digits_find_a_wrong_point_exactly_when_there_is_one():
    random, verdicts = Random(5), []
    for trial in range(100):
        formula = random_formula(random, 6, trial % 2)
        table, diagram = formula.truth_table(), diagram_of(network_of(formula, Budget()), Budget())
        if (true := solve(table, detail="proof").polynomial) is None:
            continue
        noise = [random.choice([0, 0, 0, -2, -1, 1, 2]) for _ in true.terms]
        polynomial, margin = Polynomial(true.terms, 3 * true.weights + np.array(noise, int)), trial % 3
        wrong = (polynomial.on_cube(6) * table.labels <= margin) & (table.labels != 0)
        point = diagram.point(wrong_points(diagram, polynomial, margin, Budget()))
        assert not wrong.any() if point is None else wrong[point @ (1 << np.arange(6))]
        verdicts.append(point is None)
    assert 10 < sum(verdicts) < len(verdicts) - 10


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize("scale", [1, 3**70])
def test_signs_pass_exactly_below_the_true_margin(hidden, scale):
    random, rows = Random(4), cube_rows(6)
    for trial in range(40):
        small = random_formula(random, 6, trial % 2)
        table, wide = small.truth_table(), padded(small, 26, hidden)
        found = solve(table, detail="proof").polynomial or Polynomial.of({(): 1})
        weights = {term: 5 * weight * scale for term, weight in found.items()}
        for term in random.sample([(), *combinations(range(6), 1), *combinations(range(6), 2)], 3):
            weights[term] = weights.get(term, 0) + random.randint(-3 * scale, 3 * scale)
        polynomial = Polynomial.of(weights)
        values = polynomial.scores(Space(small.variables), rows)[:, 1].astype(object)
        margins = (values * table.labels)[table.labels != 0]
        least = int(margins.min(initial=10**6 * scale))
        for margin in {0, max(0, least - 1), max(0, least)}:
            expected = not table.conflicts and (margin < least or not len(margins))
            assert holds(check_signs, wide, Space(wide.variables), polynomial, margin) == expected


@pytest.mark.parametrize(
    "text",
    [
        TWO_HOUSES,
        comparator(16),
        " | ".join(f"x{i} & x{i + 1}" for i in range(40)),
        " & ".join(f"f{i}" for i in range(25)) + " & (a ^ b & c)",
    ],
)
def test_corrupted_proofs_are_rejected(text):
    answer = solve(text, detail="proof")
    verify(answer, text)
    polynomial, witness = answer.polynomial, answer.witness
    for index in (0, len(polynomial.terms) - 1):
        weights = polynomial.weights.astype(object)
        weights[index] = -(10**30) * weights[index]
        with pytest.raises(ProofError, match="wrong sign"):
            verify(replace(answer, polynomial=replace(polynomial, weights=weights)), text)
    heavier = witness.weights + (np.arange(len(witness.weights)) == 0)
    for wrong in (replace(witness, weights=heavier), replace(witness, degree=witness.degree + 1)):
        with pytest.raises(ProofError, match="does not balance"):
            verify(replace(answer, witness=wrong), text)


def test_corrupted_groups_are_rejected():
    answer = solve(TWO_HOUSES, detail="proof")
    first, second = answer.space.groups
    assert first.negated == (20,)
    for groups, fault in [
        ((replace(first, negated=()), second), "a20 and c are not interchangeable"),
        ((first, Group(second.members[1:])), "b1 matters"),
        ((Group(first.members + second.members, first.negated),), "not interchangeable"),
    ]:
        with pytest.raises(ProofError, match=fault):
            verify(replace(answer, space=replace(answer.space, groups=groups)), TWO_HOUSES)


def test_labelled_points_finds_a_needle():
    formula = from_formula(" & ".join(f"(x{i} ^ x{i + 1})" for i in range(60)))
    points = labelled_points(formula, Budget())
    assert formula.evaluate(list(points.T == 1), 2)[0].tolist() == [False, True]
    assert len(labelled_points(from_formula("maj(x1..x31) & !maj(x1..x31)"), Budget())) == 1
