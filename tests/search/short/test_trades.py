"""Two points against two, beside a search through all pairs."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

import oracle
from oracle.base.limits import Budget
from oracle.concepts.games import is_game
from oracle.concepts.truth_table import TruthTable, default_variables, unpack_points
from oracle.concepts.wide.network import network_of
from oracle.search.short.formula_trades import trade_in_formula
from oracle.search.short.listed_trades import NO_TRADE, smallest_trades, trade_in_table
from tests.support.checkers import as_json, listed, reference_accepts, report_or_none

CANADA = (
    "sum(PEI, NL, NB, NS, MB, SK, AB, BC, QC, ON) >= 7"
    " & PEI + 3*NL + 3*NB + 4*NS + 5*MB + 5*SK + 7*AB + 9*BC + 29*QC + 34*ON >= 50"
)
FEDERAL = (
    "(president & sum(h1..h435) >= 218 & 2*sum(s1..s100) + vp >= 101)"
    " | (sum(h1..h435) >= 290 & sum(s1..s100) >= 67)"
)
NESTED = "maj(maj(a, b, c), maj(d, e, f), maj(g, h, i))"


def fewest_differences(labels):
    """In how few variables a trade's points can differ, or None if there is no trade."""
    positive, negative = (
        {(a & b, a ^ b) for a, b in combinations(np.flatnonzero(labels == label).tolist(), 2)}
        for label in (1, -1)
    )
    return min((differing.bit_count() for _, differing in positive & negative), default=None)


def assert_trade(labels, points):
    a, b, c, d = sorted(map(int, points), key=lambda point: -labels[point])
    assert labels[[a, b, c, d]].tolist() == [1, 1, -1, -1]
    assert (a & b, a ^ b) == (c & d, c ^ d)


def two_votes(random, n):
    """The labels of a game whose two votes rank the voters alike, so that no swap of one for one refutes it."""
    weights = np.sort(random.integers(1, [[4], [60]], (2, n)))
    wins = unpack_points(np.arange(1 << n), n) @ weights.T >= weights.sum(axis=1) * random.uniform(0.5, 0.6)
    return np.where(wins.all(axis=1), 1, -1).astype(np.int8)


@pytest.mark.parametrize("n", [1, 2, 4, 7])
def test_a_small_table_gets_its_smallest_trade_or_has_none(n):
    random = np.random.default_rng(n)
    partial = random.choice(np.array([-1, 0, 1], np.int8), (35, 1 << n), p=[0.1, 0.8, 0.1])
    tables = np.vstack([partial, [two_votes(random, n) for _ in range(35)]])
    for labels, trade in zip(tables, smallest_trades(tables), strict=True):
        if (fewest := fewest_differences(labels)) is None:
            assert (trade == NO_TRADE).all()
        else:
            assert_trade(labels, trade)
            assert int(trade[0] ^ trade[1]).bit_count() == fewest


def test_a_larger_game_gets_a_trade_if_it_has_one():
    random, found = np.random.default_rng(0), 0
    for labels in (two_votes(random, 11) for _ in range(3)):
        trade = trade_in_table(labels, Budget())
        assert (trade is None) == (fewest_differences(labels) is None)
        if trade is not None:
            assert_trade(labels, trade)
            found += 1
    assert found >= 1


def test_the_program_on_a_formulas_gates_finds_a_trade_if_there_is_one():
    random, found = np.random.default_rng(0), 0

    def part():
        weights = random.choice([-2, -1, 1, 1, 2, 0], 6)
        vote = (
            " + ".join(f"{weight}*x{i}" for i, weight in enumerate(weights)) + f" >= {random.integers(-1, 3)}"
        )
        return random.choice([f"({vote})", f"!({vote})", "x0", "(x1 ^ !x2 ^ x3)"], p=[0.5, 0.3, 0.15, 0.05])

    for _ in range(40):
        formula = oracle.from_formula(f"{part()} {random.choice(['&', '|'])} {part()}")
        labels, trade = formula.truth_table().labels, trade_in_formula(network_of(formula, Budget()), Budget())
        assert (trade is None) == (fewest_differences(labels) is None), formula.name
        if trade is not None:
            assert_trade(labels, trade)
            found += 1
    assert 10 <= found < 40


def test_a_batch_of_games_gets_the_trades_that_each_gets_alone():
    random = np.random.default_rng(0)
    games = [TruthTable(two_votes(random, 7), default_variables(7), f"g{i}") for i in range(40)]
    refuted = 0
    for game, answer in zip(games, oracle.solve_many(games, degree=1), strict=True):
        assert oracle.to_json(answer) == oracle.to_json(oracle.solve(game, degree=1))
        if answer.status == "inseparable":
            assert answer.witness.weights.tolist() == [1] * 4
            assert_trade(game.labels, answer.witness.points)
            assert reference_accepts(as_json(answer), listed(game))
            refuted += 1
    assert refuted >= 5


@pytest.mark.parametrize(
    ("rule", "degree"),
    [
        (CANADA, 1),
        (CANADA, None),
        (FEDERAL, 1),
        ("maj(a1..a15) & maj(b1..b15)", None),
        (f"[{26**3 * 4}; {', '.join(str(i**3) for i in range(1, 28))}] & [15; 1 × 27]", 1),
    ],
)
def test_a_voting_rule_is_refuted_by_four_coalitions(rule, degree):
    answer = oracle.solve(rule, degree=degree, detail="proof")
    assert (answer.witness.degree, answer.witness.weights.tolist(), answer.trade) == (1, [1] * 4, None)
    oracle.verify(oracle.from_json(oracle.to_json(answer)), rule)


def test_a_game_with_no_trade_keeps_a_longer_witness():
    """Only the rows and columns of this magic square tie. The rows win and the columns lose."""
    sums = unpack_points(np.arange(512), 9) @ (
        np.array([1, 10, -11, 100, 1000, -1100, -101, -1010, 1111]) + 10_000
    )
    labels = np.where(sums > 30_000, 1, -1).astype(np.int8)
    labels[[0o7, 0o70, 0o700]] = 1
    game = TruthTable(labels, default_variables(9))
    answer = oracle.solve(game, degree=1)
    assert fewest_differences(labels) is None
    assert answer.status == "inseparable" and len(answer.witness.points) > 4
    oracle.verify(answer, game)


@pytest.mark.parametrize("rule", [NESTED, "maj(a1..a23) & maj(b1..b23)"])
def test_a_game_of_higher_degree_keeps_a_trade_that_is_checked(rule):
    answer = oracle.solve(rule, detail="proof")
    assert (answer.witness.degree, answer.trade.degree, len(answer.trade.points)) == (2, 1, 4)
    assert report_or_none(as_json(answer), rule).unchecked == ()
    assert oracle.solve(rule, detail="degree").trade is None
    for false in (replace(answer.trade, points=answer.trade.points[[0, 0, 2, 3]] ^ 1), answer.witness):
        with pytest.raises(oracle.ProofError):
            oracle.verify(replace(answer, trade=false), rule)


def test_the_reference_checker_checks_a_trade():
    data = as_json(oracle.solve(NESTED))
    assert reference_accepts(data, listed(NESTED))
    data["trade"]["points"][0] = "1" * 9
    assert not reference_accepts(data, listed(NESTED))


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (CANADA, True),
        ("!(a + b + c < 2) | d", True),
        ("a & !b", False),
        ("a ^ b", False),
        ("a - b >= 1", False),
    ],
)
def test_a_game_is_a_concept_in_which_no_voter_hurts(rule, expected):
    formula = oracle.from_formula(rule)
    assert is_game(formula) == is_game(formula.truth_table()) == expected
