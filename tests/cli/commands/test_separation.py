import json

import pytest

from tests.support.command import oracle

TRIAL = "dose,smoker,ill\n1,0,0\n2,0,0\n3,0,1\n4,0,0\n5,0,1\n2,1,1\n4,1,1\n"


@pytest.fixture
def trial(tmp_path):
    (path := tmp_path / "trial.csv").write_text(TRIAL)
    return path


def terms(result):
    return [each["term"] for each in result.answers[0]["coefficients"]]


def test_the_report_names_the_rows_the_coefficient_and_a_remedy(trial):
    result = oracle("separation", trial)
    assert result.code == 0
    for words in (
        "Quasi-complete",
        "2 rows (lines 7, 8)",
        "Estimate +∞ smoker Finite (intercept), dose",
        "Firth",
    ):
        assert words in result.words
    overlapping = oracle("separation", trial, "--terms", "dose").words
    assert "No separation" in overlapping
    assert "Firth" not in overlapping


def test_numbers_are_numeric_unless_named_and_words_are_levels(trial):
    assert terms(oracle("separation", trial, "--json", "--degree", 2))[3:] == ["dose^2", "dose·smoker"]
    assert terms(oracle("separation", trial, "--json", "--categorical", "dose"))[1] == "[dose=2]"
    trial.write_text("a,b,c,ill\n1,1,red,0\n2,2,blue,1\n3,many,red,1\n")
    expected = ["(intercept)", "a", "[b=2]", "[b=many]", "[c=red]"]
    assert terms(oracle("separation", trial, "--json")) == expected


def test_a_gap_among_few_numbers_follows_the_rule_for_missing_values(trial):
    trial.write_text(TRIAL + "3,,0\n")
    refused = oracle("separation", trial)
    assert (refused.code, "--missing" in refused.err) == (2, True)
    assert oracle("separation", trial, "--json", "--missing", "drop").answers[0]["predicted"] == [7, 8]
    assert oracle("separation", trial, "--json", "--missing", "indicator").answers[0]["predicted"] == [7, 8, 9]


def test_counts_of_zero_make_the_separation(trial):
    for count, kind in ((0, "quasi"), (1, "none")):
        trial.write_text(f"x,n,class\n0,5,no\n0,3,yes\n1,{count},no\n1,4,yes\n")
        assert oracle("separation", trial, "--counts", "n", "--json").answers[0]["separation"] == kind


def test_verify_reads_the_table_as_separation_did_and_finds_a_false_claim(trial):
    [found], saved = (
        oracle("separation", trial, "--json", "--reference", 1).answers,
        trial.with_suffix(".jsonl"),
    )
    saved.write_text(json.dumps(found))
    [finding] = oracle("verify", saved, trial, "--json").answers
    assert (finding["outcome"], finding["unchecked"]) == ("verified", [])
    saved.write_text(json.dumps(found | {"firth": [1.5]}))
    assert oracle("verify", saved, trial, "--json").answers[0]["unchecked"][0].startswith("firth: ")
    saved.write_text(json.dumps(found | {"predicted": [7]}))
    result = oracle("verify", saved, trial)
    assert (result.code, "predicted lines" in result.out) == (1, True)


def test_limits_and_bad_input_have_their_exit_codes(trial):
    result = oracle("separation", trial, "--json", "--time-limit", 1e-9)
    assert (result.code, result.answers[0]["status"], result.answers[0]["separation"]) == (3, "undecided", None)
    result = oracle("separation", trial, "-e", "a & b", "--json")
    assert (result.code, [each["status"] for each in result.answers]) == (2, ["solved", "error"])
    assert "needs a table" in result.err


def test_a_count_is_refused_with_advice_and_then_diagnosed_as_one(tmp_path):
    rows = [f"{i % 4},{i * (i % 4 > 0)}\n" for i in range(40)]
    (path := tmp_path / "visits.csv").write_text("id,y\n" + "".join(rows))
    for flags in ((), ("--regression", "y ~ C(id)")):
        refused = oracle("separation", path, *flags)
        assert refused.code == 2 and "--family poisson" in refused.err and "--trials COL" in refused.err
    words = oracle("separation", path, "--regression", "y ~ 0 + C(id)", "--family", "poisson").words
    assert "mean tends to 0 for 10 rows" in words and "Estimate −∞ [id=0]" in words and "class" not in words


def test_solve_and_export_take_a_regression(tmp_path):
    (path := tmp_path / "xor.csv").write_text("out,a,b,note\n0,p,u,\n1,p,v,2\n1,q,u,3\n0,q,v,\n")
    [crossed] = oracle("solve", path, "--regression", "out ~ a:b", "--json").answers
    [additive] = oracle("solve", path, "--regression", "out ~ . - note", "--json").answers
    assert (crossed["status"], additive["status"]) == ("solved", "inseparable")
    assert crossed["question"]["terms"] == [["a"], ["b"], ["a", "b"]]
    assert "--target=out --ignore=note" in oracle("solve", path, "--regression", "out ~ a + b").words
    listed = oracle("export", path, "--target", "out", "--ignore", "note", "--terms", "a,b,a*b")
    assert oracle("export", path, "--regression", "out ~ a*b").out == listed.out != ""
    assert oracle("solve", path, "--regression", "out ~ a", "--degree", "1").code == 2


@pytest.mark.parametrize(("label", "side"), [(1, "above"), (0, "below")])
def test_the_report_leads_with_its_verdict_and_names_only_the_side_that_has_rows(tmp_path, label, side):
    (tmp_path / "t.csv").write_text(f"x,y\n0,0\n0,1\n1,{label}\n")
    words = oracle("separation", tmp_path / "t.csv", "--regression", "y ~ x").words
    assert f"is {side} 0, the class is '{label}'. It is 0 on all the other rows." in words
    assert words.startswith("t.csv Quasi-complete separation") and "Notes" in words


@pytest.mark.parametrize("study", ["separation", "fit"])
def test_a_study_of_tables_says_that_it_takes_no_formula(study):
    result = oracle(study, "-e", "a ^ b")
    assert result.code == 2 and f"{study} takes a table, not a formula" in result.err
