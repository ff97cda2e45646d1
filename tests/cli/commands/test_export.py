import json

import pytest

from oracle.cli.main import main
from tests.search.optimise.other_solvers import by_cbc, by_scip

EEC = "4*fr + 4*de + 4*it + 2*be + 2*nl + lu >= 12"


@pytest.fixture
def export(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "two.truth").write_text("1000\n0110\n")
    return lambda *arguments: (main(["export", *arguments]), *capsys.readouterr())


def test_files_are_read_by_other_solvers(export, tmp_path):
    for name, solver in (("game.lp", by_cbc), ("game.MPS", by_scip)):
        code, out, err = export("-e", EEC, "--minimise", "weights", "-o", name)
        assert (code, out) == (0, "") and f"Wrote {name}" in err
        optimum, values = solver(tmp_path / name)
        assert (optimum, values["pos_quota"], values["pos_fr"]) == (8, 6, 2)


def test_standard_output_and_json(export):
    code, text, _ = export("-e", "a ^ b", "--as", "mps")
    summary = json.loads(export("-e", "a ^ b", "--as", "mps", "--json")[1])
    assert code == 0 and text.endswith("ENDATA\n") and summary["model"] == text
    assert (summary["program"], summary["degree"], summary["variables"], summary["constraints"]) == (
        "lp",
        2,
        8,
        4,
    )
    assert summary["legend"] == {"constant": "1", "a": "a", "b": "b", "a_x_b": "a·b"}
    assert json.loads(export("-e", "a", "--json", "-o", "a.lp")[1])["file"] == "a.lp"


def test_nothing_is_overwritten_unasked(export, tmp_path):
    (tmp_path / "old.lp").write_text("mine")
    code, _, err = export("-e", "a", "-o", "old.lp")
    assert code == 2 and "--overwrite" in err
    assert export("-e", "a &", "-o", "old.lp", "--overwrite")[0] == 2
    assert (tmp_path / "old.lp").read_text() == "mine"
    assert export("-e", "a", "-o", "old.lp", "--overwrite")[0] == 0
    assert "pos_a" in (tmp_path / "old.lp").read_text()


def test_one_concept_of_several_is_chosen_by_name(export):
    assert json.loads(export("-e", "a & b", "-e", "a ^ b", "--concept", "a ^ b", "--json")[1])["degree"] == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["two.truth"], "choose with --concept"),
        (["two.truth", "--concept", "third"], "no concept is named 'third'"),
        (["two.truth", "-o", "two.truth", "--as", "lp", "--overwrite"], "an input too"),
        (["absent.csv"], "absent.csv"),
        (["-e", "a", "-o", "model.txt"], "must end in .lp or .mps"),
        (["-e", "a", "-o", "model.lp", "--as", "mps"], "disagrees"),
        (["-e", "a", "-o", "nowhere/model.lp"], "nowhere: there is no such folder"),
        (["-e", "a", "-o", "-", "--as", "lp"], "needs the name of a file"),
        (["-e", "a", "--terms", "b"], "names 'b'"),
    ],
)
def test_bad_usage_is_explained(export, arguments, message):
    code, out, err = export(*arguments)
    assert (code, out) == (2, "") and message in err
