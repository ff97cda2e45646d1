"""Certificates of optimality: true ones pass, and no corruption of one proves a false bound."""

import random
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import oracle
from oracle import Polynomial, ProofError
from oracle.answers.certificate import Certificate, Node
from oracle.base.arithmetic.integers import integers
from oracle.base.limits import Budget
from oracle.check.optimum.branching import IntegerProgram, check_tree
from oracle.check.optimum.objective import check_certificate
from oracle.concepts.kinds import list_if_narrow
from tests.support.concepts import random_rows

RNG = np.random.default_rng(0)
WEIGHTS, TERMS, ERRORS = {"minimise": "weights"}, {"minimise": "terms"}, {"minimise": "errors", "degree": 1}
CASES = {
    "a small game": ("7*a + 6*b + 6*c + 4*d + 4*!e + 4*f + 3*g + 2*h >= 12", WEIGHTS),
    "a wide game": ("sum(p1..p3) >= 3 & sum(e1..e22) >= 4 & !veto", WEIGHTS),
    "degree 2": ("exactly(2, a, b, c, d)", WEIGHTS),
    "decimals": (oracle.from_rows([[-0.09], [-0.06], [-0.03], [0.06]], [0, 1, 0, 1]), WEIGHTS),
    "terms": ("a & b ^ c & d", TERMS),
    "±1 terms": ("a & b | c & d", TERMS | {"basis": "sign"}),
    "terms of three classes": (random_rows(RNG, 8, 3, classes=3), TERMS),
    "errors": ("a ^ b ^ c ^ d", ERRORS),
    "a conflict": (replace(oracle.from_array([0, 1, 1, 0, 1, 0, 0, None]), conflicts=(7,)), ERRORS),
    "errors of three classes": (oracle.from_rows(RNG.integers(2, size=(30, 4)), np.arange(30) % 3), ERRORS),
}


def solved(concept, **options):
    answer = oracle.from_json(oracle.to_json(oracle.solve(concept, detail="proof", **options)))
    assert answer.objective.optimal and not answer.objective.rests_on_solver
    return answer, list_if_narrow(oracle.from_formula(concept) if isinstance(concept, str) else concept)


def proves(answer, concept, certificate, bound):
    try:
        check_certificate(answer, concept, certificate, bound, Budget())
    except ProofError:
        return False
    return True


def altered(values, rng, change):
    """With one entry dropped, repeated, moved or changed."""
    values, place = list(values), rng.randrange(len(values))
    kind = rng.randrange(6)
    if kind < 3:
        entry = values.pop(place)
        for _ in range(kind):
            values.insert(rng.randint(0, len(values)), entry)
    else:
        values[place] = change(values[place])
    return tuple(values)


def corrupted(record, rng):
    """With one field changed, at any depth."""
    if isinstance(record, int):
        return rng.choice([record + 1, record - 1, -record, 0, 2 * record, record + 10**20])
    if isinstance(record, np.ndarray):
        return integers(corrupted(tuple(record.tolist()), rng))
    if isinstance(record, tuple):
        return altered(record, rng, lambda each: corrupted(each, rng))
    names = ("tree", "order", "examples", "witnesses", "points", "weights", "rivals")
    names += ("unknown", "at_most", "rows", "multipliers", "scale")
    present = [name for name in names if np.size(value := getattr(record, name, None)) and value is not None]
    name = rng.choice(present)
    return replace(record, **{name: corrupted(getattr(record, name), rng)})


@pytest.mark.parametrize("name", CASES)
def test_no_corruption_proves_more_than_the_optimum(name):
    answer, concept = solved(CASES[name][0], **CASES[name][1])
    (true,), optimum, rng, refused = answer.certificates, answer.objective.value, random.Random(name), 0
    assert proves(answer, concept, true, optimum) and not proves(answer, concept, true, optimum + 1)
    for _ in range(100):
        false = corrupted(true, rng)
        assert not proves(answer, concept, false, optimum + 1)
        refused += not proves(answer, concept, false, optimum)
    assert refused > 50  # the rest are other proofs of the same true bound


def test_a_tree_never_proves_more_than_trying_every_solution():
    rng, proved = random.Random(0), 0
    for _ in range(1500):
        rows = [({j: rng.randint(-2, 2) for j in range(2)}, rng.randint(-1, 3)) for _ in range(2)]
        program = IntegerProgram(rows, {0: rng.randint(0, 2), 1: 1}, {0: (-3, 3), 1: (0, 2)})
        leaves = [
            Node(None, 0, (0, 1), (rng.randint(0, 2), rng.randint(0, 2)), rng.randint(0, 2)) for _ in "ab"
        ]
        costs = [
            program.costs[0] * abs(v[0]) + v[1]
            for v in product(range(-3, 4), range(3))
            if all(row[0] * v[0] + row[1] * v[1] >= least for row, least in rows)
        ]
        bound = rng.randint(1, 3)
        try:
            check_tree(program, [Node(rng.randrange(2), rng.randint(-4, 3)), *leaves], bound, Budget())
        except ProofError:
            continue
        assert bound <= min(costs, default=bound)
        proved += 1
    assert proved > 100


def test_a_tree_must_be_whole():
    answer, concept = solved(CASES["decimals"][0], **WEIGHTS)
    (true,) = answer.certificates
    for tree, fault in [
        ((), "leaves a branch open"),
        (true.tree[:-1], "leaves a branch open"),
        (true.tree + true.tree[-1:], "after its last leaf"),
        ((Node(99), *true.tree[1:]), "must name an unknown"),
        ((Node(rows=(0,), multipliers=(-1,)),), "at least 0"),
        ((Node(rows=(0,), multipliers=(0.5,)),), "at least 0"),
        ((Node(rows=(99,), multipliers=(1,)),), "for its rows"),
    ]:
        with pytest.raises(ProofError, match=fault):
            oracle.verify(replace(answer, certificates=(replace(true, tree=tree),)), concept)


def test_a_certificate_must_have_its_objective():
    answer, concept = solved("a ^ b ^ c ^ d", **ERRORS)
    (true,) = answer.certificates
    for certificates, fault in [
        ((true, true), "rising order"),
        ((true, replace(true, degree=2)), "rising order"),
        ((replace(true, degree=0),), "has no certificate"),
        ((replace(true, examples=(0,)),), "another kind"),
    ]:
        with pytest.raises(ProofError, match=fault):
            oracle.verify(replace(answer, certificates=certificates), concept)
    with pytest.raises(ProofError, match="do not allow"):
        oracle.verify(replace(oracle.solve(concept), certificates=(true,)), concept)


def test_witnesses_against_one_degree_do_not_serve_for_the_next():
    answer, concept = solved("a ^ b ^ c ^ d", **ERRORS)
    assert not proves(answer, concept, replace(answer.certificates[0], degree=2), answer.objective.value)


def test_the_order_must_be_that_of_the_weights():
    answer, concept = solved("a & (b | c)", **WEIGHTS)
    for order, fault in [((2, 1, 3), "do not fall"), ((1, 2), "each term"), ((1, 2, 2), "each term")]:
        with pytest.raises(ProofError, match=fault):
            oracle.verify(
                replace(answer, certificates=(replace(answer.certificates[0], order=order),)), concept
            )


@pytest.mark.parametrize(
    ("concept", "degree", "polynomial", "examples", "order"),
    [
        (oracle.from_array([0, None, 1, None]), 1, {(): -1, (0,): 2, (1,): 2}, (0, 2), (1, 2)),
        (oracle.from_array([0, 0, 0, 1]), 2, {(): -3, (0,): 2, (1,): 2}, (2, 3), (1, 2, 3)),
    ],
    ids=["unlabelled points", "degree 2"],
)
def test_an_order_may_be_assumed_only_for_a_game(concept, degree, polynomial, examples, order):
    """One term would do in each. Under the order of these weights two are needed."""
    answer, _ = solved(concept, degree=degree, **WEIGHTS)
    forged = replace(
        answer,
        polynomial=Polynomial.of(polynomial),
        objective=replace(answer.objective, value=2, bound=2),
        certificates=(
            Certificate(degree, (Node(rows=(0, 1, 2), multipliers=(1, 2, 2), scale=1),), order, examples),
        ),
    )
    with pytest.raises(ProofError, match="a label at every point"):
        oracle.verify(forged, concept)


def test_equal_rows_are_not_counted_twice():
    """Two copies of XOR make 2 errors. A witness on each copy must not be taken for 4."""
    table = oracle.from_rows([[0, 0], [0, 1], [1, 0], [1, 1]] * 2, [0, 1, 1, 0] * 2)
    answer, _ = solved(table, **ERRORS)
    (first,) = answer.certificates[0].witnesses
    leaf = Node(rows=(0, 1), multipliers=(2, 2), scale=1)
    forged = Certificate(1, (leaf,), witnesses=(first, replace(first, points=first.points + 4)))
    assert answer.objective.value == 2 and not proves(answer, table, forged, 3)


def test_a_certificate_that_is_not_checked_in_time_leaves_the_solvers_word(monkeypatch):
    def too_slow(*_):
        raise Budget(0).spent()

    monkeypatch.setattr("oracle.check.optimum.objective.check_certificate", too_slow)
    answer = oracle.solve("a ^ b ^ c ^ d", minimise="errors")
    assert (answer.status, answer.certificates) == ("solved", ()) and "not checked" in answer.notes[-1]
    assert [entry.rests_on_solver for entry in answer.errors_by_degree] == [False, True, True, False, False]
