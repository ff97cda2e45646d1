import itertools
import json
import math
from dataclasses import replace

import flint
import numpy as np
import pytest

import oracle
from oracle.answers.overfitting import Chance, cover_probability
from oracle.base.arithmetic.rank import modular_rank, residues
from oracle.check import chance as counting
from oracle.report.advice import chance_text
from tests.support.command import oracle as command
from tests.support.tables import awkward_table


def exact_rank(matrix):
    return flint.fmpz_mat(matrix.tolist()).rank()


def test_the_probability_is_the_share_of_labellings_that_can_be_fitted():
    points = [[x, x * x] for x in range(6)]  # in general position, as they lie on a parabola
    labellings = itertools.product("ab", repeat=6)
    fitted = sum(
        oracle.solve(oracle.from_rows(points, y, numeric="all"), degree=1).degree == 1 for y in labellings
    )
    assert cover_probability(6, 3) == fitted / 64
    for rows, terms in [(1, 1), (9, 1), (300, 140), (2000, 1000), (2000, 1999)]:
        exact = sum(math.comb(rows - 1, heads) for heads in range(terms)) / 2 ** (rows - 1)
        assert cover_probability(rows, terms) == pytest.approx(exact, rel=1e-5)


@pytest.mark.parametrize("seed", range(8))
def test_the_modular_rank_is_the_rank(seed):
    rng = np.random.default_rng(seed)
    rows, inner, columns = rng.integers(1, 130, 3)
    sparse = rng.integers(-9, 9, (rows, inner)) * (rng.random((rows, inner)) < 0.05)
    matrix = sparse @ rng.integers(-(10**9), 10**9, (inner, columns))
    assert modular_rank(residues(matrix)) == exact_rank(matrix)


@pytest.mark.parametrize("seed", range(12))
def test_it_counts_distinct_rows_and_independent_terms(seed):
    table = awkward_table(np.random.default_rng(seed), 20, 4, 2 + seed % 2)
    answer = oracle.solve(table, conflicts="majority", detail="degree")
    if not answer.degree:
        assert answer.chance is None
        return
    points = table.values[~np.isin(table.lines, answer.set_aside)]
    design = table.space.design(points, table.space.terms_up_to(answer.degree))
    distinct = len(set(map(tuple, points.tolist())))
    assert (answer.chance.rows, answer.chance.terms) == (distinct, exact_rank(design))
    assert not answer.chance.terms_is_bound


def test_repeated_rows_and_columns_add_nothing():
    rows = np.random.default_rng(0).normal(size=(30, 2)).round(3)
    labels = rows[:, 0] > 0
    plain = oracle.solve(oracle.from_rows(rows, labels))
    repeated = oracle.solve(oracle.from_rows(np.tile(rows, (3, 10)), np.tile(labels, 3)))
    assert plain.chance == repeated.chance and (plain.chance.terms, plain.chance.likely) == (3, False)


def test_only_the_terms_asked_for_are_counted():
    rows = np.random.default_rng(0).normal(size=(60, 3)).round(3)
    ring = oracle.from_rows(rows, (rows**2).sum(axis=1) > 2.5)
    assert oracle.solve(ring).chance.terms == 10
    assert oracle.solve(ring, model="gaussian").chance.terms == 7
    assert oracle.solve(ring, terms=[[name, name] for name in ring.variables]).chance.terms == 4
    cube = np.array(list(itertools.product([0, 1], repeat=4)))
    tree = oracle.solve(oracle.from_rows(cube, cube[:, 0] ^ cube[:, 1]), model="tan")
    assert 6 <= tree.chance.terms <= 8


def test_there_is_no_count_without_a_sample_that_is_fitted():
    xor = oracle.from_rows([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    answers = [oracle.solve(xor, degree=1), oracle.solve(xor, degree=1, minimise="errors")]
    answers += [oracle.solve("a ^ b"), oracle.solve("maj(x1..x31)")]
    assert [answer.chance for answer in answers] == [None] * 4


@pytest.mark.parametrize("width", [3, 30])
def test_lists_of_points_are_samples(width):
    points = [text.ljust(width, "0") for text in ("000", "110", "100", "010")]
    sample = oracle.from_points(points[:2], points[2:])
    chance = oracle.solve(sample).chance
    assert (chance.rows, chance.terms, chance.probability) == (4, 4, 1.0)
    assert all(answer.chance.likely for answer in oracle.solve_many([sample] * 16))


def test_past_the_limit_the_number_of_terms_stands_in_and_says_so(monkeypatch):
    monkeypatch.setattr(counting, "_MOST_CELLS", 10)
    chance = oracle.solve(oracle.from_rows([[0, 0, 0], [0, 1, 1], [1, 1, 1]], [0, 1, 1])).chance
    assert chance.terms_is_bound and "may be no better than chance: with at most 3" in chance_text(chance)


def test_the_rank_and_its_bound_are_not_taken_for_each_other():
    table = oracle.from_rows([[x, 2 * x] for x in np.arange(6) + 0.5], list("aaabbb"), numeric="all")
    answer = oracle.solve(table)
    assert answer.chance == Chance.of([3, 3], 2, False)
    oracle.verify(replace(answer, chance=Chance.of([3, 3], 3, True)), table)
    for terms, is_bound in [(3, False), (1, False), (1, True)]:
        with pytest.raises(oracle.ProofError, match="not Cover's count"):
            oracle.verify(replace(answer, chance=Chance.of([3, 3], terms, is_bound)), table)


def test_unequal_classes_get_a_caution():
    assert "rough guide" in chance_text(Chance.of([95, 5], 20, False))
    assert "rough guide" not in chance_text(Chance.of([55, 45], 20, False))


def test_every_report_has_the_sentence_and_json_has_the_figures(tmp_path):
    rng, path = np.random.default_rng(0), tmp_path / "noise.csv"
    np.savetxt(
        path,
        np.column_stack([rng.normal(size=(12, 9)), np.arange(12) % 2]),
        "%.3g",
        ",",
        header=",".join([*"abcdefghi", "class"]),
        comments="",
    )
    [table] = oracle.read(path)
    found = oracle.explain(table)
    sentence = chance_text(found.answer.chance)
    assert "is no better than chance: with 10 independent terms for 12 distinct examples" in sentence
    reports = [str(found.answer), found.answer._repr_html_(), oracle.explanation_page(found, table)]
    for report in (*reports, command("solve", path, "--jobs", 1).words, command("explain", path).words):
        assert sentence in report
    line = oracle.to_json(found.answer)
    assert json.loads(line)["chance"]["probability"] == pytest.approx(1 - 12 / 2048)
    assert oracle.from_json(line).chance == found.answer.chance
    with pytest.raises(oracle.InputError, match="probability"):
        oracle.from_json(oracle.to_json(replace(found.answer, chance=Chance(1, 1, False, 2.0, False))))


@pytest.mark.parametrize(
    ("name", "likely"),
    [("credit_g", True), ("heart_statlog", True), ("diabetes", True), ("car", False), ("tic_tac_toe", False)],
)
def test_public_tables(public_data, name, likely):
    [table] = oracle.read(public_data / f"pmlb/{name}.tsv.gz", target="target", categorical_up_to=12)
    chance = oracle.solve(table, detail="degree").chance
    assert (chance.likely, chance.terms_is_bound) == (likely, False)
