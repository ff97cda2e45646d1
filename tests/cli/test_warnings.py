"""A doubt about reading is an error in every kind of output. Files that are skipped draw a warning."""

from pathlib import Path

import pytest

from tests.support.command import oracle

DOSES = "dose\tclass\n" + "1,250\tno\n2,250\tyes\n300\tno\n" * 20


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("doses.csv").write_text(DOSES)


def test_every_output_has_the_doubt():
    solve, flag = ["solve", "doses.csv", "--jobs", "1"], "--decimal"
    assert flag in oracle(*solve).err
    for out in ("out.jsonl", "out.csv"):
        assert flag in oracle(*solve, "-o", out).err and flag in Path(out).read_text()
    for command in (solve, ["explain", "doses.csv"]):
        refused = oracle(*command, "--json")
        assert refused.code == 2 and flag in refused.err
        assert '"status":"error"' in refused.out and flag in refused.out


@pytest.mark.parametrize(("mark", "degree"), [("point", 1), ("comma", 2)])
def test_a_settled_reading_is_quiet(mark, degree):
    result = oracle("solve", "doses.csv", "--decimal", mark, "--strict", "--json", "--jobs", "1")
    assert (result.code, result.err, result.answers[0]["degree"]) == (0, "", degree)


def test_skipped_files_draw_a_warning_and_an_error_of_their_own_if_strict():
    Path("set").mkdir()
    for name in ("a.hex", "b.v", "README.md"):
        Path("set", name).write_text("e8\n")
    result = oracle("solve", "set", "--json", "--jobs", "1")
    assert (result.code, len(result.answers)) == (0, 1)
    assert "1 file of no known format, left unread: 'b.v'" in result.err
    strict = oracle("solve", "set", "--json", "--jobs", "1", "--strict")
    assert [answer["status"] for answer in strict.answers] == ["error", "solved"]
