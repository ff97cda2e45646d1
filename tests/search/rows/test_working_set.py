import numpy as np
import pytest

import oracle
from oracle.answers.proof.polynomial import Polynomial
from oracle.base.limits import Budget
from oracle.concepts.terms import Terms
from oracle.search.rows.data import Family, Rows
from oracle.search.rows.scan import Scanner
from oracle.search.rows.system import written_out_in_turn
from oracle.search.rows.working_set import on_working_set
from oracle.search.steps import finish


def ringed(rows, shares, origin=0):
    """Three numeric columns, whose classes are shells around the origin."""
    x = np.random.default_rng(0).integers(-1000, 1000, size=(rows, 3))
    radii = np.square(x).sum(axis=1)
    return x + origin, np.searchsorted(np.quantile(radii, shares), radii)


@pytest.mark.parametrize(("shares", "origin"), [([0.5], 0), ([0.002], 10**12), ([0.01, 0.6], -5000)])
def test_a_tall_table_is_solved_in_less_memory_than_its_terms_would_take(shares, origin):
    table = oracle.from_rows(*ringed(40_000, shares, origin))
    answer = oracle.solve(table, detail="degree", memory_limit=8 << 20)
    assert answer.degree == 2


def test_only_a_small_part_of_the_rows_is_ever_solved():
    rows, sizes = Rows.of(oracle.from_rows(*ringed(30_000, [0.3])), Budget()), []

    def decide(some, _):
        sizes.append(len(some))
        return written_out_in_turn(some, Family(2), Budget())

    polynomial = finish(on_working_set(rows, Family(2), decide), Budget())
    assert (polynomial.scores(rows.space, rows.points).argmax(axis=1) == rows.labels).all()
    assert len(sizes) > 1
    assert max(sizes) < 3000


def test_one_wrong_label_among_many_rows_is_found():
    x, y = ringed(30_000, [0.5])
    odd = np.square(x).sum(axis=1).argmin()
    y[odd] = 1
    answer = oracle.solve(oracle.from_rows(x, y), degree=2, detail="proof")
    assert answer.status == "inseparable"
    assert odd + 1 in answer.witness.points


def test_a_level_that_the_first_rows_lack_gets_its_weight():
    x, y = ringed(30_000, [0.5])
    levels = np.where(np.arange(len(y)) % 2500 == 7, "rare", "common")
    y[levels == "rare"] = 0
    table = oracle.from_rows([[*row, level] for row, level in zip(x.tolist(), levels, strict=True)], y)
    assert oracle.solve(table, detail="degree").degree == 2


@pytest.mark.parametrize("seed", range(12))
def test_a_margin_is_positive_just_where_the_exact_lead_is(seed):
    rng, classes = np.random.default_rng(seed), 2 + seed % 2
    origin, unit = [(0, 1), (10**9, 1), (10**40, 10**25)][seed % 3]
    cells = [
        [f"{origin + unit * int(a)}.5", int(b), "uvw"[c], int(d)]
        for a, b, c, d in rng.integers([-3, -3, 0, 0], [4, 4, 3, 2], size=(300, 4))
    ]
    rows = Rows.of(oracle.from_rows(cells, rng.integers(classes, size=300), numeric=[1, 2]), Budget())
    terms = Terms(term for term in rows.space.terms_up_to(3) if rng.random() < 0.15)
    weights = rng.integers(-2, 3, size=(classes, len(terms)))
    polynomial = Polynomial(terms, weights if classes > 2 else weights[1])
    scores = polynomial.scores(rows.space, rows.points)
    right = (scores[np.arange(300), rows.labels][:, None] > scores).sum(axis=1) == classes - 1
    margins = finish(Scanner(rows, Family(3)).margins(polynomial), Budget())
    assert (margins > 0).tolist() == right.tolist()


def test_a_lead_too_small_for_floats_is_decided_in_integers():
    big = 10**30
    x = [[big, big + 1], [big + 1, big], [big, big], [-big, -big + 1], [0, 0]]
    rows = Rows.of(oracle.from_rows(x, [1, 1, 0, 1, 1], numeric="all"), Budget())
    difference = Polynomial(Terms([(0,), (1,)]), np.array([-1, 1]))
    margins = finish(Scanner(rows, Family(1)).margins(difference), Budget())
    assert (margins > 0).tolist() == [True, False, False, True, False]
