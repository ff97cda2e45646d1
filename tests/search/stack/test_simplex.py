import math
from dataclasses import replace

import numpy as np
import pytest

import oracle
from oracle.answers.json.stack_writing import stack_lines
from oracle.answers.proto.stack import stack_from_proto, stack_to_proto
from oracle.answers.question import Options
from oracle.check.stack import least_sums
from oracle.concepts.truth_table import unpack_points
from oracle.search.stack.settle import answer_stacks
from oracle.search.stack.simplex import relax
from tests.support.concepts import plain_degree, random_table
from tests.support.server import Server

LEAST = {"degree": 1, "minimise": "weights"}


def cube(rng, n):
    """The points, with some variables negated."""
    return unpack_points(np.arange(1 << n) ^ rng.integers(1 << n), n)


def game(rng, n):
    """Small weights make some voters interchangeable, and some irrelevant."""
    weights = rng.integers(0, rng.choice([3, 8, 60]), n) + (np.arange(n) == rng.integers(n))
    return oracle.from_array(cube(rng, n) @ weights > rng.integers(weights.sum()))


def two_games(rng, n):
    """A unate function that is often nearly a threshold function."""
    weights, points = np.sort(rng.integers(1, 12, (n, 2)), axis=0), cube(rng, n)
    return oracle.from_array((points @ weights > weights.sum(axis=0) // 2).all(axis=1))


def stacked(tables, **options):
    return {
        place: stack.answer(row, tables[place].name)
        for places, stack in answer_stacks(tables, Options.of(**options))
        for row, place in enumerate(places)
    }


@pytest.mark.parametrize("n", range(1, 11))
def test_a_stack_decides_every_unate_table_and_refutes_with_four_points(n):
    rng = np.random.default_rng(n)
    tables = [make(rng, n) for make in (game, two_games) for _ in range(25)]
    answers = stacked(tables, degree=1)
    assert len(answers) == len(tables)
    for place, answer in answers.items():
        oracle.verify(answer, tables[place])
        assert answer.status == "solved" or answer.witness.weights.tolist() == [1] * 4
    assert n < 8 or any(answer.status == "inseparable" for answer in answers.values())


def test_a_table_with_no_trade_that_is_no_threshold_function_is_still_refuted():
    """In a magic square's game, rows win and columns lose, but no two coalitions trade."""
    points = unpack_points(np.arange(512), 9)
    for seed in range(200):
        rng = np.random.default_rng(seed)
        square = rng.integers(100, 200, (3, 3))
        square[:, 2] = 450 - square[:, :2].sum(axis=1)
        square[2] = 450 - square[:2].sum(axis=0)
        if np.count_nonzero((sums := points @ square.ravel()) == 450) == 6:
            break
    table = oracle.from_array((sums > 450) | np.isin(np.arange(512), [0o7, 0o70, 0o700]))
    assert not relax(table.labels[None]).feasible[0]
    answer = oracle.solve(table, degree=1)
    assert answer.status == "inseparable" and len(answer.witness.points) > 4
    assert oracle.solve(table).degree == plain_degree(table) == 2


@pytest.mark.parametrize("n", range(1, 11))
def test_least_weights_in_a_stack_are_certified_and_are_those_of_the_solvers(n):
    rng = np.random.default_rng(n)
    tables = [game(rng, n) for _ in range(30)]
    answers = stacked(tables, **LEAST)
    assert len(answers) >= (30 if n < 8 else 20)
    for place, answer in answers.items():
        oracle.verify(oracle.from_json(oracle.to_json(answer)), tables[place])
        assert answer.objective.optimal and not answer.objective.rests_on_solver
    for place in list(answers)[:2]:
        terms = [[name] for name in tables[place].variables]
        general = oracle.solve(tables[place], terms=terms, minimise="weights", detail="degree")
        assert general.objective.value == answers[place].objective.value


def test_a_fractional_relaxation_is_left_to_branching():
    sums = unpack_points(np.arange(256), 8) @ [14, 13, 5, 5, 9, 19, 16, 9]
    tables = [oracle.from_array(sums >= quota) for quota in range(30, 46)]
    solutions = relax(np.stack([table.labels for table in tables])).solutions.tolist()
    table = next(table for table, row in zip(tables, solutions, strict=True) if math.gcd(*row) < row[-1])
    assert not stacked([table], **LEAST) and stacked([table], degree=1)
    answer = oracle.solve(table, **LEAST)
    oracle.verify(answer, table)
    assert answer.objective.optimal and not answer.objective.rests_on_solver


@pytest.mark.parametrize(
    "options", [LEAST, {"minimise": "weights", "detail": "proof"}, {"detail": "degree"}, {}]
)
@pytest.mark.parametrize("n", [1, 4, 9])
def test_repeated_tables_get_the_lines_that_they_get_alone(n, options):
    rng = np.random.default_rng(n)
    distinct = [*(make(rng, n) for make in (game, game, two_games) for _ in range(6)), random_table(rng, n)]
    tables = [
        replace(distinct[i], name=f'cut "{place}"', variables=tuple(f"{place % 7}%s],[{v}" for v in range(n)))
        for place, i in enumerate(rng.integers(len(distinct), size=40))
    ]
    stacks = list(answer_stacks(tables, Options.of(**options)))
    assert sum(len(places) for places, _ in stacks) > 15
    for places, stack in stacks:
        names = [tables[place].name for place in places]
        alone = [oracle.to_json(oracle.solve(tables[place], **options)) for place in places]
        assert stack_lines(stack, names) == alone
        assert (
            stack_lines(stack.part(slice(len(names) // 2, None)), names[len(names) // 2 :])
            == alone[len(names) // 2 :]
        )
        if stack.certificates is None:
            assert stack_lines(stack_from_proto(stack_to_proto(stack), len(names)), names) == alone


def test_the_stacked_check_of_least_weights_rejects_each_corruption():
    rng = np.random.default_rng(1)
    sums = cube(rng, 6) @ [9, 7, 5, 4, 3, 2]
    labels = np.where(sums >= np.arange(10, 21)[:, None], 1, -1).astype(np.int8)
    relaxations = relax(labels)
    polynomials, certificates = relaxations.polynomials(), relaxations.certificates()
    orders, multipliers, scales = certificates
    assert (least_sums(labels, polynomials, certificates) > 6).all()
    for change in (
        {"orders": orders[:, ::-1]},
        {"orders": 0 * orders},
        {"multipliers": 0 * multipliers},
        {"multipliers": -multipliers, "scales": -scales},
        {"multipliers": 2 * multipliers},
        {"multipliers": multipliers + (np.arange(69) == 40)},
        {"multipliers": multipliers << 40, "scales": scales << 40},
        {"scales": 2 * scales},
        {"scales": scales - 1},
    ):
        assert not least_sums(labels, polynomials, certificates._replace(**change)).any(), change
    for factor in (2, 3):
        assert not least_sums(labels, factor * polynomials, certificates).any()
    assert not least_sums(labels * (np.arange(64) != 9), polynomials, certificates).any()


def test_the_service_gives_the_same_answers_for_games():
    rng = np.random.default_rng(2)
    tables = [make(rng, 9) for make in (game, two_games) for _ in range(8)]
    tables += [replace(table, variables=tuple("abcdefghi")) for table in tables]
    with Server() as server, oracle.Client(server.address) as client:
        for options in (LEAST, {**LEAST, "detail": "degree"}, {}):
            local = list(map(oracle.to_json, oracle.solve_many(tables, **options)))
            assert list(map(oracle.to_json, client.solve_many(tables, **options))) == local
