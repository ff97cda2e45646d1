import gzip

import numpy as np
import pytest

import oracle
from benchmarks.least_weights import LARGEST_WEIGHT, disguised, generated_classes
from oracle.check.optimum.measures import quota_form
from tests.search.optimise import exhaustive
from tests.support.concepts import points_of, random_rows, random_table


def least(concept, **options):
    """The quota and each variable's weight, proved least."""
    answer = oracle.solve(concept, minimise="weights", **options)
    assert answer.objective.optimal and not answer.objective.rests_on_solver
    weights, quota = quota_form(answer.space, answer.polynomial)
    return quota, [weights.get((i,), 0) for i in range(len(answer.variables))]


def game(quota, weights):
    return " + ".join(f"{weight}*v{i}" for i, weight in enumerate(weights)) + f" >= {quota}"


@pytest.mark.parametrize("backend", ["ortools", "cbc"])
@pytest.mark.parametrize(
    ("formula", "quota", "weights"),
    [
        ("sum(p1..p5) >= 5 & sum(e1..e10) >= 4", 39, [7] * 5 + [1] * 10),
        (game(12, [4, 4, 4, 2, 2, 1]), 6, [2, 2, 2, 1, 1, 0]),
        ("x7 | x6 & (x5 | x4 & (x3 | x2 & x1))", 13, [13, 8, 5, 3, 2, 1, 1]),
        ("a & !b | c", 1, [1, -1, 2]),
        ("!a", 0, [-1]),
        ("a | !a", 0, [0]),
        ("a & !a", 1, [0]),
    ],
)
def test_known_games(formula, quota, weights, backend):
    assert least(formula, backend=backend) == (quota, weights)


def test_the_answer_keeps_the_proof_of_its_degree():
    answer = oracle.solve("a ^ b", minimise="weights")
    assert answer.polynomial.items() == [((), -1), ((0,), 2), ((1,), 2), ((0, 1), -4)]
    assert (answer.objective.value, answer.bounds, answer.witness.degree) == (4, (2, 2), 1)
    assert answer.classifier.predict(["00", "01", "11"]) == [0, 1, 0]


def test_a_degree_or_a_family_can_be_asked_for():
    assert oracle.solve("a & b & c", minimise="weights", degree=3).objective.value == 1
    assert oracle.solve("a & b & c", minimise="weights", terms=[["a", "b"], ["c"]]).objective.value == 2
    assert oracle.solve("a & b & (c | !c)", minimise="weights", terms=[["a"], ["b"]]).objective.value == 2
    refused = oracle.solve("a ^ b", minimise="weights", degree=1)
    assert (refused.status, refused.objective) == ("inseparable", None)


def test_interchangeable_voters_may_need_unequal_weights():
    quota, weights = least(game(12, [7, 6, 6, 4, 4, 4, 3, 2]))
    assert (quota, weights[:6], sorted(weights[6:])) == (12, [7, 6, 6, 4, 4, 4], [2, 3])
    sums = points_of(8) @ weights
    assert ((sums >= 12) == (points_of(8) @ [*weights[:6], weights[7], weights[6]] >= 12)).all()


def test_every_class_of_five_variables_and_the_largest_weights():
    random, largest = np.random.default_rng(0), dict.fromkeys(range(2, 6), 0)
    for line in generated_classes(5):
        sizes = np.abs(least(disguised(line, random), detail="proof")[1])
        assert sizes.sum() == sum(line[1:])
        largest = {n: max(top, sizes.max() * (np.count_nonzero(sizes) <= n)) for n, top in largest.items()}
    assert largest == {n: LARGEST_WEIGHT[n] for n in largest}


def test_a_sample_of_the_classes_of_seven_variables(public_data):
    with gzip.open(public_data / "made" / "threshold-classes-7.txt.gz", "rt") as file:
        lines = [list(map(int, line.split())) for line in file]
    random = np.random.default_rng(1)
    for index in random.choice(len(lines), 120):
        assert sum(map(abs, least(disguised(lines[index], random), detail="proof")[1])) == sum(lines[index][1:])
    for n in (6, 7):
        heaviest = max((line for line in lines if np.count_nonzero(line[1:]) <= n), key=lambda line: line[1])
        assert max(map(abs, least(disguised(heaviest, random))[1])) == LARGEST_WEIGHT[n]


@pytest.mark.parametrize("backend", ["ortools", "cbc"])
def test_exhaustive_search_agrees(backend):
    random = np.random.default_rng(2)
    concepts = [random_table(random, 3, unlabelled=0.3) for _ in range(20)]
    concepts += [random_rows(random, 6, 2) for _ in range(20)]
    answers = [(concept, oracle.solve(concept, minimise="weights", backend=backend)) for concept in concepts]
    solved = [(concept, answer) for concept, answer in answers if answer.degree]
    assert len(solved) > 20
    for concept, answer in solved:
        assert answer.objective.bound == answer.objective.value
        assert answer.objective.value == exhaustive.least_weight_sum(concept, answer.degree)


def test_games_agree_with_the_same_points_as_a_table_in_cbc():
    """The table takes no shortcut by order or sign. Many of these have a fractional relaxation."""
    random = np.random.default_rng(3)
    for _ in range(6):
        weights = random.integers(-60, 60, 10)
        labels = points_of(10) @ weights >= weights.sum() // 2 + 20
        as_table = least(oracle.from_rows(points_of(10), labels), backend="cbc", detail="proof")[1]
        assert np.abs(least(oracle.from_array(labels))[1]).sum() == np.abs(as_table).sum()


def test_small_games_agree_with_the_general_search():
    """A list of terms sends the same question to the solvers."""
    random = np.random.default_rng(4)
    games = [[weights.sum() // 2, *weights] for weights in (random.integers(0, 40, n) for n in range(2, 12))]
    for table in [disguised(line, random) for line in games]:
        general = least(table, terms=[[name] for name in table.variables], detail="proof")
        assert np.abs(least(table, detail="proof")[1]).sum() == np.abs(general[1]).sum()


def test_listed_terms_may_leave_out_a_variable_before_the_others():
    assert least("(a | !a) & b & (c | d)", terms=[["b"], ["c"], ["d"]]) == (3, [0, 2, 1, 1])


def test_a_game_too_wide_to_list():
    nice = [29] * 4 + [27] * 2 + [14, 13] + [12] * 5 + [10] * 3 + [7] * 5 + [4] * 5 + [3]
    assert least(game(25_460, [100 * weight + 1 for weight in nice])) == (255, nice)
    assert least("sum(p1..p5) >= 5 & sum(e1..e40) >= 15 & !veto") == (145, [26] * 5 + [1] * 40 + [-26])


@pytest.mark.parametrize("degree", [None, 1])
def test_a_wide_game_that_is_constant(degree):
    assert least("sum(x1..x30) >= 0", degree=degree) == (0, [0] * 30)
    assert least("3*x0 + sum(x1..x29) >= 33", degree=degree) == (1, [0] * 30)


def test_weights_beyond_floating_point_are_exact():
    formula, fibonacci = "x1", [1, 1]
    for i in range(2, 82):
        formula = f"x{i} {'|' if i % 2 else '&'} ({formula})"
    while len(fibonacci) < 81:
        fibonacci.append(fibonacci[-1] + fibonacci[-2])
    assert fibonacci[-1] > 2**53
    assert least(formula, detail="proof") == (fibonacci[-1], fibonacci[::-1])


def test_a_gap_beyond_the_solvers_range_is_admitted():
    """The relaxation has weights near 10^-15, so it says nothing, and the integer program is out of range."""
    rows = [[3 * 10**15, 2 * 10**15], [5 * 10**15, 4 * 10**15 - 7], [0, 1], [10**15, 10**15 - 3]]
    table = oracle.from_rows(rows, [1, 0, 0, 0], numeric="all")
    answer = oracle.solve(table, minimise="weights", degree=1)
    assert answer.status == "solved" and not answer.objective.optimal
    assert any("beyond the range" in note for note in answer.notes)


def test_weights_apply_to_decimals_as_written():
    table = oracle.from_rows([[0.1], [0.4], [0.5], [0.9]], [0, 0, 1, 1])
    assert least(table) == (1, [2])
    assert oracle.solve(table, minimise="weights").predict([[0.49], [0.5]]) == [1, 1]


def test_small_weights_are_found_where_the_relaxation_says_nothing():
    """Its weights are near 0, since only a whole quota keeps them from shrinking."""
    table = oracle.from_rows([[-0.09], [-0.06], [-0.03], [0.06]], [0, 1, 0, 1])
    objective = oracle.solve(table, minimise="weights").objective
    assert (objective.degree, objective.value, objective.optimal) == (3, 217, True)


@pytest.mark.parametrize("seconds", [60, 0], ids=["the solver stops late", "the solver stops early"])
def test_the_time_limit_leaves_the_best_so_far_and_a_bound(hurry, seconds):
    hurry(seconds)
    answer = oracle.solve("atleast(3, a1..a7) & atleast(3, b1..b7)", minimise="weights")
    assert answer.status == "solved" and 0 < answer.objective.bound < answer.objective.value
    assert answer.notes[-1].endswith("the time limit of 60 s was reached")


@pytest.mark.parametrize(
    ("concept", "options", "message"),
    [
        (oracle.from_rows([[0], [1], [2]], list("abc")), {}, "name one class as the positive"),
        ("atleast(3, a1..a15) & atleast(3, b1..b15)", {}, "not a weighted game"),
        ("atleast(3, a1..a30)", {"degree": 2}, "at most 24 variables"),
    ],
)
def test_refusals(concept, options, message):
    with pytest.raises(oracle.InputError, match=message):
        oracle.solve(concept, minimise="weights", **options)
