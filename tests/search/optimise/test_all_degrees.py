"""Optima as threshold density and threshold weight are defined: over all degrees, and on ±1 variables."""

from dataclasses import replace
from itertools import count, product

import numpy as np
import pytest

import oracle
from oracle.concepts.truth_table import TruthTable, default_variables
from tests.search.optimise.exhaustive import design_of, fewest_terms, labelled, least_weight_sum
from tests.support.checkers import as_json, listed, reference_accepts, report_or_none
from tests.support.command import oracle as command

SPARSER_ABOVE = TruthTable(
    np.array([2 * (0x0779 >> x & 1) - 1 for x in range(16)], np.int8), default_variables(4)
)


def least_sign_weight(concept, degree):
    rows = design_of(concept, degree, signed=True)[1] * (2 * labelled(concept)[1][:, None] - 1)
    layer = {(0,) * rows.shape[1]}
    for size in count():
        if (np.array(list(layer)) @ rows.T > 0).all(axis=1).any():
            return size
        steps = product(layer, range(rows.shape[1]), (1, -1))
        layer = {(*w[:j], w[j] + step, *w[j + 1 :]) for w, j, step in steps if w[j] * step >= 0}
    return None


def certified(concept, **options):
    answer = oracle.solve(concept, detail="proof", **options)
    assert answer.objective.optimal and report_or_none(as_json(answer), concept).unchecked == ()
    assert reference_accepts(as_json(answer), listed(concept))
    return answer


def small_concepts():
    random = np.random.default_rng(0)
    for shares in [(0.5, 0, 0.5)] * 4 + [(0.4, 0.2, 0.4)] * 2 + [(0, 0.5, 0.5), (1, 0, 0)]:
        yield TruthTable(random.choice(np.array([-1, 0, 1], np.int8), 8, p=shares), default_variables(3))
    yield oracle.from_formula("2*a + b - c >= 2").truth_table()
    yield oracle.from_rows(list(product("pqr", "uv")), [0, 1, 1, 0, 1, 1])


@pytest.mark.parametrize("concept", list(small_concepts()))
def test_optima_agree_with_trying_everything(concept):
    top = len(concept.variables)
    for options, expected in [
        ({"minimise": "terms"}, fewest_terms(concept, top)),
        ({"minimise": "terms", "basis": "sign"}, fewest_terms(concept, top, signed=True)),
        ({"minimise": "weights"}, least_weight_sum(concept, top)),
        ({"minimise": "weights", "basis": "sign"}, least_sign_weight(concept, top)),
    ]:
        answer = certified(concept, all_degrees=True, **options)
        assert (answer.objective.value, answer.objective.degree) == (expected, top), options
        assert answer.degree == answer.polynomial.degree
    answer = certified(concept, minimise="weights", basis="sign")
    assert answer.objective.value == least_sign_weight(concept, answer.degree)
    assert answer.objective.value == np.abs(answer.sign_polynomial.weights).sum()


def test_the_density_can_be_below_the_fewest_terms_at_the_least_degree():
    least = certified(SPARSER_ABOVE, minimise="terms", basis="sign")
    overall = certified(SPARSER_ABOVE, minimise="terms", basis="sign", all_degrees=True)
    assert [(each.objective.value, each.objective.degree) for each in (least, overall)] == [(11, 2), (5, 4)]
    assert "optimal at degree 2" in str(least) and "optimal over all degrees" in str(overall)


@pytest.mark.parametrize("minimise", ["terms", "weights"])
def test_an_optimum_at_one_degree_does_not_pass_for_one_over_all(minimise):
    answer = oracle.solve(SPARSER_ABOVE, minimise=minimise, basis="sign", detail="proof")
    forged = replace(
        answer,
        question=replace(answer.question, all_degrees=True),
        objective=replace(answer.objective, degree=4),
        certificates=(replace(answer.certificates[0], degree=4),),
    )
    for claim in (forged, replace(answer, question=forged.question)):
        with pytest.raises(oracle.ProofError):
            oracle.verify(claim, SPARSER_ABOVE)


def test_heavier_weights_on_signs_do_not_pass_for_the_least():
    answer = certified("[5; 3, 2, 1, 1]", minimise="weights", basis="sign")
    doubled, value = (
        replace(answer.sign_polynomial, weights=2 * answer.sign_polynomial.weights),
        answer.objective.value,
    )
    forged = replace(
        answer, sign_polynomial=doubled, objective=oracle.Objective(2 * value, 2 * value, False, 1)
    )
    with pytest.raises(oracle.ProofError, match="does not prove"):
        oracle.verify(forged, "[5; 3, 2, 1, 1]")


def test_a_batch_is_not_answered_for_another_question():
    games = ["maj(a, b, c)", "a & b", "[5; 3, 2, 1, 1]"]
    for options in ({"basis": "sign"}, {"all_degrees": True}):
        answers = oracle.solve_many(games, minimise="weights", **options)
        assert [each.objective for each in answers] == [
            certified(game, minimise="weights", **options).objective for game in games
        ]


def test_a_wide_game_has_least_weights_on_signs():
    answer = oracle.solve("sum(x1..x31) >= 20", minimise="weights", basis="sign")
    assert answer.objective == oracle.Objective(31 + 8, 31 + 8, False, 1)
    oracle.verify(answer, "sum(x1..x31) >= 20")


@pytest.mark.parametrize("voters", [14, 60])
def test_a_limit_leaves_no_worse_weights_than_those_given(voters):
    weights = np.random.default_rng(0).integers(1, 10**6 if voters > 24 else 30, voters).tolist()
    game = f"[{sum(weights) // 2}; {', '.join(map(str, weights))}]"
    limit = "1M" if voters > 24 else "4G"
    words = command("solve", "-e", game, "--minimise", "weights", "--memory-limit", limit, "--jobs", 1).words
    printed = words.split("As a weighted vote, [quota; weights] ")[1].split("]")[0] + "]"
    reported = int(words.split("The weights sum to ")[1].split(":")[0])
    assert reported == sum(oracle.from_formula(printed).gates[0].weights) <= sum(weights)
    assert ("the best found" in words) == (voters > 24)


@pytest.mark.parametrize(
    ("concept", "options", "message"),
    [
        ("a", {}, "only when minimising"),
        ("a", {"minimise": "terms", "degree": 1}, "cannot be combined"),
        ("sum(x1..x30) >= 3", {"minimise": "weights"}, "at most 24 variables"),
        (oracle.from_rows([[0.5], [1.5]], [0, 1]), {"minimise": "terms"}, "needs categorical columns"),
    ],
)
def test_all_degrees_is_refused_where_it_has_no_meaning(concept, options, message):
    with pytest.raises(oracle.InputError, match=message):
        oracle.solve(concept, all_degrees=True, **options)
