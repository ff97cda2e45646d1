"""A warning about reading reaches every kind of output, and `--strict` makes it an error."""

from pathlib import Path

import pytest

from tests.support.command import oracle

DOSES = "dose,class\n" + "1,no\n2,yes\n3,no\n" * 20


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("doses.csv").write_text(DOSES)


@pytest.mark.parametrize(("given", "flag"), [(["doses.csv"], "--numeric")])
def test_every_output_has_the_warning(given, flag):
    solve = ["solve", *given, "--jobs", "1"]
    assert flag in oracle(*solve).words
    lines = oracle(*solve, "--json")
    assert flag in lines.err and flag in lines.answers[0]["notes"][-1]
    for out in ("out.jsonl", "out.csv"):
        assert flag in oracle(*solve, "-o", out).err and flag in Path(out).read_text()
    for command in (solve, ["explain", *given]):
        refused = oracle(*command, "--json", "--strict")
        assert refused.code == 2 and '"status":"error"' in refused.out and flag in refused.err


def test_strict_lets_a_settled_reading_through():
    result = oracle("solve", "doses.csv", "--numeric", "dose", "--strict", "--json", "--jobs", "1")
    assert (result.code, result.err, result.answers[0]["degree"]) == (0, "", 2)


def test_skipped_files_are_in_the_json_and_an_error_of_their_own_if_strict():
    Path("set").mkdir()
    for name in ("a.hex", "b.v", "README.md"):
        Path("set", name).write_text("e8\n")
    (answer,) = oracle("solve", "set", "--json", "--jobs", "1").answers
    assert "1 file of no known format, left unread: 'b.v'" in answer["notes"][-1]
    strict = oracle("solve", "set", "--json", "--jobs", "1", "--strict")
    assert [answer["status"] for answer in strict.answers] == ["error", "solved"]
