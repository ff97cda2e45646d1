import pytest

from oracle.cli.main import main
from oracle.studies.explain.json_form import explanation_from_json


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_report_gives_the_verdict_and_the_structure(capsys):
    assert main(["explain", "-e", "2*a + b - c >= 2", "-e", "a ^ b"]) == 0
    report = capsys.readouterr().out
    for expected in (
        "k = 1: naive Bayes can",
        "a & (b | !c)",
        "{b, !c}",
        "a: 00 → 10 turns positive, but 01 → 11",
    ):
        assert expected in report


def test_a_bad_concept_gets_its_own_line_and_the_rest_are_explained(capsys):
    assert main(["explain", "--json", "-e", "a &", "-e", "a | b"]) == 2
    output = capsys.readouterr()
    bad, good = map(explanation_from_json, output.out.splitlines())
    assert (bad.answer.status, good.unate_formula) == ("error", "a | b")
    assert "column 3" in output.err


def test_a_model_that_does_not_fit_the_concept_is_an_error(capsys):
    assert main(["explain", "-e", "a", "--model", "gaussian"]) == 2
    assert "oracle: error: a: " in capsys.readouterr().err


def test_an_undecided_degree_exits_3(capsys):
    assert main(["explain", "-e", "maj(x1..x21)", "--time-limit", "1e-9"]) == 3
    assert "Left out" in capsys.readouterr().out


def test_a_name_cannot_drive_the_terminal(tmp_path, capsys):
    (tmp_path / "t.csv").write_text("a\x1b[2J,b,class\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
    assert main(["explain", "t.csv"]) == 0
    report = capsys.readouterr().out
    assert "\x1b" not in report and "Binate in a\\x1b[2J" in report


def test_a_page_is_replaced_only_when_asked(tmp_path, capsys):
    page = tmp_path / "page.html"
    assert main(["explain", "-e", "first", "--html", "page.html"]) == 0
    assert main(["explain", "-e", "second", "--html", "page.html"]) == 2
    assert "add --overwrite" in capsys.readouterr().err
    assert main(["explain", "mistyped.csv", "--html", "page.html", "--overwrite"]) == 2
    assert "<title>first</title>" in page.read_text("utf-8")
    assert main(["explain", "-e", "second", "--html", "page.html", "--overwrite", "--json"]) == 0
    assert "<title>second</title>" in page.read_text("utf-8")
    assert explanation_from_json(capsys.readouterr().out).answer.name == "second"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--html", "t.truth", "--overwrite"], "it is an input too"),
        (["--html", "absent/page.html"], "no such folder"),
        (["--html", "."], "needs the name of a file"),
        (["--overwrite"], "needs --html"),
    ],
)
def test_slips_in_the_pages_name_are_refused(arguments, message, tmp_path, capsys):
    (tmp_path / "t.truth").write_text("0110\n")
    assert main(["explain", "t.truth", *arguments]) == 2
    assert message in capsys.readouterr().err
    assert (tmp_path / "t.truth").read_text() == "0110\n"
