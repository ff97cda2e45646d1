import itertools
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import oracle
from oracle.answers.answer import Objective
from oracle.report.terminal.answer import verdict_section
from oracle.studies.explain.explain import within_bounds
from oracle.studies.explain.findings import findings, shuffles_verdict
from oracle.studies.explain.result import DegreeRange, Part, Shuffles
from tests.support.command import oracle as command

SAVED = Path(__file__).parents[2] / "saved" / "additions" / "overfitting.jsonl"
CUBE = np.array(list(itertools.product([0, 1], repeat=6)))


def noisy_line(size=60):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(size, 4)).round(2)
    return rows, (rows[:, 0] > 0) ^ (np.arange(size) % 7 == 0)


def test_a_real_interaction_is_kept_and_shuffles_need_more():
    found = oracle.explain(oracle.from_rows(CUBE, CUBE[:, 0] ^ CUBE[:, 1]), shuffles=4, folds=4)
    assert (found.shuffles.actual, found.shuffles.higher) == (DegreeRange(2, 2), 4)
    validation = found.cross_validation
    assert [fit.parameters for fit in validation.fits] == [1, 7, 22]  # order 2 leaves nothing to gain
    assert (validation.order_to_use, validation.fits[2].held_out_errors) == (2, 0)
    assert "It takes 20 shuffles" in str(found)
    assert "lower than chance would give" in str(found) and "Use order 2" in found._repr_html_()


def test_noise_raises_k_but_not_the_order_to_use():
    table = oracle.from_rows(*noisy_line())
    found = oracle.explain(table, shuffles=3, folds=5, time_limit=10)
    assert found.answer.degree == 3 and found.shuffles.no_higher == 3
    assert found.cross_validation.order_to_use == 1
    page = oracle.explanation_page(found, table)
    assert "k is no better than chance" in page and "Use order 1" in page and page.count("<polyline") == 2


def test_counts_are_separate_observations_and_conflicts_keep_their_commonest_label():
    columns = {"a": [0, 0, 1, 1] * 2, "b": [0, 1, 0, 1] * 2, "n": [40, 10, 10, 40, 10, 40, 40, 10]}
    labels = ["x"] * 4 + ["y"] * 4
    counted = oracle.explain(oracle.from_rows(columns, labels, counts="n"), shuffles=2, folds=5)
    repeated = oracle.from_rows(
        {name: np.repeat(columns[name], columns["n"]) for name in "ab"}, np.repeat(labels, columns["n"])
    )
    assert counted.cross_validation == oracle.explain(repeated, folds=5).cross_validation
    assert [fit.training_errors for fit in counted.cross_validation.fits] == [100, 100, 40]
    assert counted.answer.degree is None and counted.shuffles.actual == DegreeRange(2, 2)


@pytest.mark.parametrize(
    ("concept", "options", "reason"),
    [("maj(x1..x31)", {}, "too wide"), ("a ^ b", {"time_limit": 1e-9}, "time limit")],
)
def test_what_cannot_be_done_is_listed(concept, options, reason):
    found = oracle.explain(concept, shuffles=2, folds=2, **options)
    reasons = {omission.part: omission.reason for omission in found.left_out}
    assert (found.shuffles, found.cross_validation) == (None, None)
    assert reason in reasons[Part.SHUFFLES] and reason in reasons[Part.CROSS_VALIDATION]


def test_the_smallest_concepts():
    assert "two classes" in oracle.explain("a | !a", folds=2).left_out[0].reason
    for concept in (
        "a",
        oracle.from_rows([["u"], ["u"]], [0, 1]),
        oracle.from_rows([[1.5], [2], [3]], [0, 1, 2]),
    ):
        found = oracle.explain(concept, shuffles=1, folds=10)
        assert found.cross_validation.folds == found.cross_validation.examples
        assert "Use order" in oracle.explanation_page(found, concept)


def test_shuffles_that_are_not_settled_prove_nothing():
    shuffles = Shuffles(DegreeRange(2, 2), (DegreeRange(3, None), DegreeRange(2, 3)))
    assert "1 needed more, and the limits left 1 too open" in shuffles_verdict(shuffles, oracle.solve("a ^ b"))


@pytest.mark.parametrize("options", [{"folds": 1}, {"folds": 2.5}, {"shuffles": -1}, {"shuffles": 10**6}])
def test_bad_numbers_are_refused(options):
    [(name, value)] = options.items()
    with pytest.raises(oracle.InputError, match=f"{name} must be a whole number from"):
        oracle.explain("a", **options)
    assert command("explain", "-e", "a", f"--{name}", value).code == 2


def test_the_command_ends_with_the_order_to_use_and_needs_no_scikit_learn():
    arguments = ["explain", "-e", "a & b | c & d & e", "--folds", "4", "--shuffles", "2"]
    script = f"import sys; sys.modules['sklearn'] = None; from oracle.cli.main import main; main({arguments})"
    report = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    last = report.rpartition("\n\n")[2]
    assert "Shuffled labels" in report and last.startswith("The order to use") and "\n  Use order" in last


def test_a_saved_explanation_opens_whole_and_a_broken_one_is_refused():
    line = SAVED.read_text("utf-8")
    saved, again = json.loads(line), json.loads(oracle.explanation_to_json(oracle.explanation_from_json(line)))
    assert all(again[key] == saved[key] is not None for key in ("shuffles", "cross_validation"))
    assert again["answer"]["chance"] == saved["answer"]["chance"]
    saved["cross_validation"]["order_to_use"] = 9
    with pytest.raises(oracle.InputError, match="order_to_use"):
        oracle.explanation_from_json(json.dumps(saved))


def entries(*figures):
    return tuple(Objective(value, bound, False, degree) for degree, (bound, value) in enumerate(figures))


def test_the_errors_agree_with_the_degree():
    cut_short = entries((9, 9), (0, 4), (0, 4))
    assert within_bounds(cut_short, 2, 2) == entries((9, 9), (1, 4), (0, 0))
    assert within_bounds(cut_short, 4, 4) == entries((9, 9), (1, 4), (1, 4), (1, 4), (0, 0))
    assert within_bounds(cut_short, 2, None) == entries((9, 9), (1, 4), (0, 4))
    assert within_bounds(entries((9, 9), (0, 0)), 1, 3) == entries((9, 9), (0, 0))
    assert within_bounds(entries((0, 0)), 0, 0) == entries((0, 0))


def test_an_order_that_was_not_searched_does_not_repeat_the_one_below():
    concept, errors = "a ^ b ^ c", entries((4, 4), (1, 3), (1, 3), (0, 0))
    found = replace(oracle.explain(concept), errors=errors)
    assert "1–3 at order 1; unknown at order 2" in str(found)
    assert oracle.explanation_page(found, concept).count("1–3") == 1
    answer = replace(oracle.solve(concept, minimise="errors"), errors_by_degree=errors)
    [table] = [block for block in verdict_section(answer, None).blocks if not isinstance(block, str)]
    assert [row[1] for row in table.rows] == ["4", "3", "unknown", "0"]


def test_cross_validation_does_not_take_a_missing_number_for_zero():
    rng = np.random.default_rng(0)
    rows = rng.integers(0, 40, (200, 1)).astype(float)
    labels = (rows[:, 0] > 19) ^ (np.arange(200) % 10 == 0)
    rows[::3] = np.nan
    table = oracle.from_rows(rows + 10**6, labels, numeric="all", missing="indicator")
    linear = oracle.explain(table, folds=4, time_limit=5).cross_validation.fits[1]
    assert linear.training_errors <= 67 // 2 + 20  # half of the rows with no number, and the flipped labels


def test_a_table_reports_only_the_structure_that_it_has():
    def titles(rows, labels):
        return [
            finding.title for finding in findings(oracle.explain(oracle.from_rows(rows, labels), time_limit=10))
        ]

    scattered = np.random.default_rng(0).choice(list("abcde"), (12, 6))
    assert titles(scattered, np.arange(12) % 2) == titles(noisy_line(12)[0], np.arange(12) % 3) == []
    assert titles(CUBE, CUBE[:, 0] ^ CUBE[:, 1]) == ["Irrelevant", "Interchangeable", "Unate", "Components"]


def test_the_report_on_noisy_rows_leads_with_k_the_next_command_and_the_interactions(tmp_path):
    rng = np.random.default_rng(0)
    rows = rng.integers(2, size=(400, 3))
    labels = rows[:, 0] ^ rows[:, 1] ^ (rng.random(400) < 0.1)
    np.savetxt(
        path := tmp_path / "noisy.csv",
        np.column_stack([rows, labels]),
        "%d",
        ",",
        header="a,b,c,y",
        comments="",
    )
    _, verdict, interactions, *_ = command("explain", path, "--target", "y").out.split("\n\n")
    assert (
        verdict.startswith("k = 2") and f"oracle fit {path} --target=y" in verdict and "a × b" in interactions
    )
    [table] = oracle.read(path, target="y")
    found = oracle.explanation_from_json(oracle.explanation_to_json(oracle.explain(table)))
    assert (found.answer.status, found.majority.degree) == ("inseparable", 2)
    assert "oracle fit" in oracle.explanation_page(found, table)
    with pytest.raises(oracle.ProofError):
        oracle.audit(replace(found, majority=replace(found.majority, degree=1, bounds=(1, 1))), table)


def test_a_range_of_errors_that_a_regularised_fit_beats_is_not_shown():
    found = oracle.explain(oracle.from_rows(*noisy_line()), folds=5, time_limit=3)
    assert "1–25" in str(replace(found, errors=entries((30, 30), (1, 25)), cross_validation=None))
    assert "1–25" not in str(replace(found, errors=entries((30, 30), (1, 25))))
