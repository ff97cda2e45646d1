import gzip
import json

import pytest

from tests.support.command import oracle, write_tables


@pytest.fixture
def saved(tmp_path):
    """The lines of three good answers, and a function that verifies any lines against their concepts."""
    (tmp_path / "t.hex").write_text("0xe8\n0x96\n0x66\n")

    def check(lines, *flags):
        (tmp_path / "answers.jsonl").write_text("\n".join(lines))
        return oracle("verify", tmp_path / "answers.jsonl", tmp_path / "t.hex", *flags)

    return oracle("solve", tmp_path / "t.hex", "--json").out.splitlines(), check


def test_good_answers_pass_in_any_order_and_under_another_file_name(saved):
    lines, check = saved
    for given in (lines, lines[::-1], [line.replace("t.hex", "stdin") for line in lines]):
        result = check(given)
        assert (result.code, result.out.splitlines()[-1]) == (0, "3 answers verified")


@pytest.mark.parametrize("part", ["polynomial", "witness"])
def test_a_changed_weight_fails(saved, part):
    lines, check = saved
    answer = json.loads(lines[1])
    answer[part]["weights"][0] += 100
    result = check([lines[0], json.dumps(answer), lines[2]])
    assert result.code == 1
    assert result.out.startswith("line 2: t.hex:1: ") and "2 answers verified; 1 answer failed" in result.out


@pytest.mark.parametrize(
    ("chosen", "message"),
    [
        ([0, 2], "t.hex:1: the answer is missing"),
        ([], "3 answers failed"),
        ([0, 1, 1, 2], "line 3: t.hex:1: the answer is surplus"),
        ([0, 1, 1], "t.hex:2: the answer is missing"),
        ([0, 3, 2], "line 2: t.hex:1: the answer is corrupt: not valid JSON"),
    ],
)
def test_missing_surplus_and_corrupt_answers_fail(saved, chosen, message):
    lines, check = saved
    result = check([[*lines, lines[1][:50]][i] for i in chosen])
    assert result.code == 1 and message in result.out


def test_an_answer_without_its_proof_fails(tmp_path):
    oracle("solve", "-e", "a ^ b", "--detail", "degree", "-o", tmp_path / "k.jsonl")
    result = oracle("verify", tmp_path / "k.jsonl", "-e", "a ^ b")
    assert result.code == 1 and "detail proof" in result.out


def test_json_has_a_line_for_each_check(saved):
    lines, check = saved
    outcomes = [(line["name"], line["outcome"]) for line in check(lines[:2], "--json").answers]
    assert outcomes == [("t.hex:0", "verified"), ("t.hex:1", "verified"), ("t.hex:2", "failed")]


def test_undecided_bounds_are_checked_and_answers_may_be_gzipped(tmp_path):
    hard = write_tables(tmp_path / "hard.hex", 1, variables=13)
    line = oracle("solve", hard, "--json", "--time-limit", 1e-6).out
    (tmp_path / "a.gz").write_bytes(gzip.compress(line.encode()))
    assert oracle("verify", tmp_path / "a.gz", hard).out.endswith(
        "1 answer undecided, with its bounds verified\n"
    )
    (tmp_path / "b.jsonl").write_text(json.dumps(json.loads(line) | {"bounds": [12, None]}))
    assert oracle("verify", tmp_path / "b.jsonl", hard).code == 1


def test_an_unreadable_concept_is_bad_input(tmp_path):
    oracle("solve", "-e", "a &", "-o", tmp_path / "a.jsonl")
    assert oracle("verify", tmp_path / "a.jsonl", "-e", "a &").code == 2


@pytest.mark.parametrize(("encoding", "end"), [("utf-16", "\r\n"), ("utf-8-sig", "\r"), ("utf-32", "\n")])
def test_answers_pass_as_powershell_or_an_editor_saves_them(saved, tmp_path, encoding, end):
    lines, _ = saved
    lines[1] = lines[1].replace("{", "{" + " " * 600_000, 1)  # longer than a piece that is read at once
    for pack in (bytes, gzip.compress):
        (tmp_path / "saved").write_bytes(pack(end.join(lines).encode(encoding)))
        result = oracle("verify", tmp_path / "saved", tmp_path / "t.hex")
        assert (result.code, result.out.splitlines()[-1]) == (0, "3 answers verified")


def test_answers_laid_out_as_json_are_bad_input_and_not_failed_proofs(saved):
    lines, check = saved
    answers = list(map(json.loads, lines))
    for text, filter in [(json.dumps(answers), ".[]"), (json.dumps(answers[0], indent=2), ".")]:
        result = check([text])
        assert result.code == 2 and f"jq -c '{filter}'" in result.err


def test_the_model_is_taken_from_the_first_answer_that_is_no_error(tmp_path):
    (tmp_path / "t.csv").write_text("a,b,class\n1,1,x\n2,1,x\n1,2,x\n2,3,y\n3,2,y\n3,3,y\n")
    inputs = tmp_path / "absent.csv", tmp_path / "t.csv"
    oracle("solve", *inputs, "--model", "gaussian", "-o", tmp_path / "a.jsonl")
    assert oracle("verify", tmp_path / "a.jsonl", *inputs).out.endswith(
        "1 answer verified; 1 answer unreadable\n"
    )


@pytest.mark.parametrize(
    ("flags", "question"),
    [
        ([], "the least degree"),
        (["--degree", 3], "whether degree 3 will do"),
        (["--terms", "a,a*b"], "whether the terms 1, a, a*b will do"),
        (["--model", "tan"], "whether tree-augmented naive Bayes will do"),
        (["--minimise", "errors", "--degree", 1], "the fewest errors with degree 1"),
        (["--conflicts", "majority"], "the least degree, once the majority rule has set conflicts aside"),
    ],
)
def test_the_question_that_was_verified_is_stated(tmp_path, flags, question):
    (tmp_path / "a").write_text(oracle("solve", "-e", "a ^ b", "--json", *flags).out)
    assert f"Question: {question} (1 answer)\n" in oracle("verify", tmp_path / "a", "-e", "a ^ b").out
    [line] = oracle("verify", tmp_path / "a", "-e", "a ^ b", "--json").answers
    assert (line["question"], line["unchecked"]) == (question, [])


def test_a_name_that_is_not_the_concepts_is_remarked(saved):
    lines, check = saved
    assert "name" not in check(lines).out
    assert "no part of a proof: name" in check([line.replace("t.hex", "stdin") for line in lines]).out


def test_one_forged_answer_among_many_small_ones_is_named(tmp_path):
    concepts, saved = tmp_path / "t.hex", tmp_path / "answers.jsonl"
    concepts.write_text("".join(f"0x{table:02x}\n" for table in range(256)))
    lines = oracle("solve", concepts, "--json").out.splitlines()
    lines[100] = lines[101].replace("t.hex:101", "t.hex:100")
    saved.write_text("\n".join(lines))
    result = oracle("verify", saved, concepts)
    assert result.code == 1
    assert result.out.startswith("line 101: t.hex:100: ")
    assert result.out.splitlines()[-1] == "255 answers verified; 1 answer failed"


@pytest.mark.parametrize(
    ("name", "text", "flags"),
    [
        ("t.txt", "0110\n", ["--format", "hex"]),
        ("t.bench", "INPUT(a)\nINPUT(b)\nINPUT(c)\nOUTPUT(y)\nx = AND(a, b)\ny = XOR(x, c)\n", ["--cuts", 2]),
    ],
)
def test_a_missing_reading_flag_is_named(tmp_path, name, text, flags):
    source, answers = tmp_path / name, tmp_path / "answers.jsonl"
    source.write_text(text)
    answers.write_text(oracle("solve", source, *flags, "--json", "--jobs", 1).out)
    without, given = oracle("verify", answers, source), oracle("verify", answers, source, *flags)
    assert without.code == 1 and flags[0] in without.err
    assert (given.code, given.err) == (0, "")
