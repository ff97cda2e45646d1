import csv
import json
import re

import pytest

from oracle.cli.main import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        code = main(arguments)
        return code, *capsys.readouterr()

    return command


def test_learn_sets_the_fitted_errors_beside_the_constructed(run):
    code, out, _ = run("learn", "-e", "atleast(3, x1..x7)")
    assert code == 0
    assert "is an enumeration" in out
    assert "Fitted: naive Bayes gets 21 of 128 rows wrong" in out
    assert "Constructed: a classifier of order 1 makes no error" in out


def test_learn_reports_convergence(run):
    assert (
        "The fit converged in"
        in run("learn", "-e", "maj(a, b, c) ^ d", "--order", "2", "--smoothing", "1/2")[1]
    )


def test_noisy_data_point_to_the_fewest_errors(run, tmp_path):
    (tmp_path / "poll.csv").write_text("people,town,vote\n30,a,yes\n12,a,no\n7,b,no\n")
    assert "--counts folk names no column; give a number" in run("learn", "poll.csv", "--counts", "folk")[2]
    code, out, _ = run("learn", "poll.csv", "--counts", "people")
    assert code == 0
    assert "gets 12 of 49 rows wrong" in out
    assert "Constructed: inseparable" in out
    assert "--minimise errors" in out


@pytest.mark.parametrize("layout", ["--csv", "--rows"])
@pytest.mark.parametrize("formula", ["atleast(3, x1..x7)", "y & (class | count)", "y & (b | count)", "!a"])
def test_learn_reads_back_what_teach_writes(run, tmp_path, layout, formula):
    taught = json.loads(run("teach", "-e", formula, "--json")[1])
    (tmp_path / "lesson.csv").write_text(run("teach", "-e", formula, layout)[1])
    learned = json.loads(run("learn", "lesson.csv", "--json")[1])
    if "class" in taught["variables"]:  # so two columns are named like a class
        advice = re.search(r"the target may be 'class_' .*? give (--target \d)", learned["message"])[1]
        learned = json.loads(run("learn", "lesson.csv", "--json", *advice.split())[1])
    assert (learned["variables"], learned["rows"]) == (taught["variables"], taught["rows"])
    assert learned["bayesian"]["errors"] == 0
    ones = sum(e["count"] for e in taught["examples"] if e["label"] and e["point"][0] == "1")
    assert learned["fitted"]["counts"][0][1][1] == ones


def test_a_feature_named_count_has_a_way_out(run, tmp_path):
    (tmp_path / "cells.csv").write_text("count,class\n0.5,a\n1.5,a\n7.5,b\n9.5,b\n")
    code, _, err = run("learn", "cells.csv")
    assert (code, "line 2" in err, "--no-counts" in err) == (2, True, True)
    assert "Gaussian naive Bayes gets every row right" in run("learn", "cells.csv", "--no-counts")[1]


def test_names_stay_text(run, tmp_path):
    (tmp_path / "odd.csv").write_text("=cmd(),b\x1b[31m,class\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n")
    assert next(csv.reader(run("teach", "odd.csv", "--csv")[1].splitlines()))[0] == "'=cmd()"
    for command in ("learn", "teach"):
        code, out, _ = run(command, "odd.csv")
        assert code == 0
        assert "\x1b" not in out


@pytest.mark.parametrize("command", ["learn", "teach"])
def test_a_bad_concept_does_not_stop_the_rest(run, command):
    code, out, err = run(command, "--json", "-e", "a &", "-e", "a | b")
    assert [json.loads(line)["status"] for line in out.splitlines()] == ["error", "solved"]
    assert (code, err.count("oracle: error")) == (2, 1)


@pytest.mark.parametrize("command", ["learn", "teach"])
def test_a_limit_exits_with_3(run, command):
    code, out, _ = run(command, "-e", "atleast(9, x1..x20)", "--time-limit", "1e-9")
    assert (code, "ndecided" in out) == (3, True)


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        (["-e", "atleast(3, x1..x7)"], "rows teaches naive Bayes"),
        (["-e", "maj(a, b, c)", "--description"], "A description of"),
        (["-e", "a ^ b", "--noisy"], "teaches the classifier of order 2"),
        (["-e", "maj(a, b, c)", "--misleading"], "misleads naive Bayes"),
        (["-e", "a", "--misleading"], "single literal"),
        (["-e", "a ^ b"], "--noisy"),
    ],
)
def test_teach_says_what_the_data_do(run, arguments, text):
    code, out, _ = run("teach", *arguments)
    assert code == 0
    assert text in " ".join(out.split())


@pytest.mark.parametrize(
    ("arguments", "message"), [(["-e", "a ^ b"], "not linearly separable"), (["-e", "a", "-e", "b"], "several")]
)
def test_no_csv_is_written_without_one_set_of_examples(run, arguments, message):
    code, out, err = run("teach", "--csv", *arguments)
    assert (code, out, message in err) == (2, "", True)


def test_an_error_names_its_concept_once(run, tmp_path):
    (tmp_path / "t.csv").write_text("a,n,class\nx,1,0\ny,2,1\nz,3,1\n")
    assert "error: a | b: counts belong" in run("learn", "-e", "a | b", "--counts", "n")[2]
    assert run("teach", "t.csv")[2].count("t.csv") == 1
