"""What people get wrong on a first try, and what they are told."""

import pytest

from tests.support.command import oracle

CLASS_FIRST = "L,1,2\nR,2,2\nL,1,1\nR,2,1\n"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text(CLASS_FIRST)


@pytest.mark.parametrize("flags", [["--json"], ["-o", "out.jsonl"], ["-e", "a", "-e", "b", "-e", "c"]])
def test_a_doubt_is_an_error_on_stderr_whatever_the_output(flags):
    result = oracle("solve", "t.csv", "--jobs", 1, *flags)
    assert result.code == 2 and "t.csv: the target may be column 3 or column 1" in result.err


def test_there_is_no_verdict_until_the_target_is_given():
    guessed, given = oracle("solve", "t.csv"), oracle("solve", "t.csv", "--target", 1, "--json")
    assert (guessed.code, guessed.out) == (2, "") and "give --target 3 or --target 1" in guessed.err
    assert (given.err, given.answers[0]["degree"]) == ("", 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-e", "a", "--minimize", "weights"], "there is no option --minimize; did you mean --minimise?"),
        (["-e", "t.csv"], "'t.csv' is a file, not a formula; leave out the -e"),
        (["-e", "0xe8"], "echo 0xe8 | oracle solve -"),
        (["-e", "a => b"], "column 3: '=>' has no meaning in a formula; write -> for implies"),
        (["-e", "x1 + ... + x5 >= 2"], "sum(x1..x9)"),
    ],
)
def test_a_slip_gets_its_way_out(arguments, message):
    result = oracle("solve", *arguments)
    assert result.code == 2 and message in result.err


def test_a_formula_may_open_with_a_minus_sign():
    [answer] = oracle("solve", "-e", "-a+b>=0", "--json").answers
    assert (answer["name"], answer["degree"]) == ("-a+b>=0", 1)


def test_verify_refuses_a_file_that_holds_no_answers():
    result = oracle("verify", "t.csv", "-e", "a")
    assert (result.code, result.out) == (2, "") and "t.csv: it holds no answers" in result.err


def test_verify_recalls_the_reading_options():
    oracle("solve", "t.csv", "--target", 1, "-o", "out.jsonl")
    result = oracle("verify", "out.jsonl", "t.csv")
    assert result.code == 0 and "the target is 'col1'" in result.err
    assert "no part of a proof: notes, " in result.out and "reading" not in result.out
    assert "reading" in oracle("verify", "out.jsonl", "t.csv", "--json").answers[0]["remarks"]
    assert oracle("verify", "out.jsonl", "t.csv", "--target", 3).code == 1


def test_a_printed_game_can_be_typed_in_and_its_dummy_is_named():
    result = oracle("solve", "-e", "[12; 4, 4, 4, 2, 2, 1]", "--minimise", "weights")
    assert "[6; 2, 2, 2, 1, 1, 0]" in result.words and "It has no need of x6." in result.words


def test_an_error_about_a_file_of_several_concepts_is_told_once(tmp_path):
    (tmp_path / "cut.pla").write_text(".i 2\n.o 2\n.p 3\n11 10\n01 01\n")
    assert oracle("solve", "cut.pla", "--json", "--jobs", 1).err.count(".p announces 3 cubes") == 1
