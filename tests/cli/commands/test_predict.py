import csv
import gzip
import io
import json
import os
import random
from pathlib import Path

import pytest

from tests.support.command import oracle, started

ROOT = Path(__file__).parents[3]
PICNIC = ROOT / "examples" / "picnic.csv"
DATA = Path(os.environ.get("ORACLE_TEST_DATA", "no data"))


def saved(folder, *arguments):
    result = oracle("solve", "--json", "--jobs", 1, *arguments)
    assert result.code == 0, result.err
    (path := folder / "model.jsonl").write_text(result.out)
    return path


def written(folder, text, name="new.csv"):
    (path := folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


@pytest.fixture
def picnic(tmp_path):
    return saved(tmp_path, PICNIC)


def test_json_has_a_line_for_each_row_and_a_bad_row_spoils_only_itself(tmp_path, picnic):
    new = written(
        tmp_path, "company,id,wind,sky\nalone,7,calm,clear\nalone,8,calm,snow\nx\nalone,9,calm,rain\n"
    )
    result = oracle("predict", picnic, new, "--json")
    first, unseen, ragged, last = result.answers
    assert result.code == 2
    assert list(first) == ["line", "class", "probabilities"]
    assert (first["line"], first["class"], last["line"], last["class"]) == (2, "yes", 5, "no")
    assert sum(first["probabilities"].values()) == pytest.approx(1) and first["probabilities"]["yes"] > 0.5
    assert (unseen["line"], unseen["class"], unseen["probabilities"]) == (3, None, None)
    assert "'sky' has the unseen level 'snow'" in unseen["error"]
    assert "has 1 cell, but most have 4" in ragged["error"]
    assert "4 rows, of which 2 could not be classified" in result.err
    assert oracle("predict", picnic, new, "--json", "--unseen", "average").answers[1]["class"] is not None


def test_the_target_brings_accuracy_and_a_confusion_table(tmp_path, picnic):
    rows = ["clear,calm,alone,yes", "rain,calm,alone,yes", "rain,calm,alone,", "rain,calm,alone,maybe"]
    new = written(tmp_path, "\n".join(["sky,wind,company,go", *rows]))
    result = oracle("predict", picnic, new)
    assert result.code == 2 and "'maybe'" in result.words
    assert "wrong: it is yes" in result.out.splitlines()[2]
    assert "Accuracy 50.0%: 1 right and 1 wrong. That leaves out 1 row with no label." in result.words
    assert "predicted no yes no 0 0 yes 1 1" in result.words
    [summary] = oracle("predict", picnic, new, "--summary", "--json").answers
    assert (summary["rows"], summary["accuracy"], summary["predicted"]) == (4, 1 / 2, {"no": 2, "yes": 1})
    assert {"actual": "yes", "predicted": "no", "rows": 1} in summary["confusion"]
    assert [row.get("right") for row in oracle("predict", picnic, new, "--json").answers] == [
        True,
        False,
        None,
        None,
    ]


def test_one_wrong_row_is_never_rounded_to_all_right(tmp_path, picnic):
    new = written(tmp_path, "sky,wind,company,go\n" + "clear,calm,alone,yes\n" * 5000 + "rain,calm,alone,yes\n")
    assert "Accuracy 99.9%: 5,000 right and 1 wrong" in oracle("predict", picnic, new, "--summary").out


def test_users_text_stays_text_in_csv(tmp_path):
    model = saved(tmp_path, written(tmp_path, "a,class\np,=1+1\nq,OCT4\nr,-3\n", "old.csv"))
    new = written(tmp_path, '@id,a\n=cmd(),p\n007,q\n"a""b",r\n12,=x\n')
    result = oracle("predict", model, new, "--csv", "--keep", "@id")
    header, *rows = csv.reader(io.StringIO(result.out))
    assert header == ["line", "'@id", "class", "P(-3)", "P(=1+1)", "P(OCT4)", "error"]
    assert [row[1:3] for row in rows] == [["'=cmd()", "'=1+1"], ["'007", "'OCT4"], ['a"b', "-3"], ["12", ""]]
    assert {len(row) for row in rows} == {7} and "unseen level '=x'" in rows[3][6]


def test_a_name_cannot_drive_the_terminal(tmp_path):
    rows = written(tmp_path, "a,class\np,\x1b[2Jup\nq,down\np,\x1b[2Jup\n")
    for flags in ([], ["--csv"], ["--json"], ["--why", 2]):
        result = oracle("predict", saved(tmp_path, rows), rows, *flags)
        assert "up" in result.out and "\x1b" not in result.out + result.err


def test_why_lists_the_terms_that_make_up_the_lead(picnic):
    [why] = oracle("predict", picnic, PICNIC, "--why", 5, "--json").answers
    assert (why["line"], why["class"], why["rival"]) == (5, "yes", "no")
    assert sum(term["lead"] for term in why["terms"]) == pytest.approx(why["lead"])
    assert "[wind=gusty]·[company=friends] 1 +" in oracle("predict", picnic, PICNIC, "--why", 5).words
    assert "there is no row on line 99" in oracle("predict", picnic, PICNIC, "--why", 99).err


def test_one_of_several_answers_is_chosen_by_name_or_line(tmp_path):
    model, points = saved(tmp_path, "-e", "a & b", "-e", "a ^ b"), written(tmp_path, "b,a\n1,1\n0,1\n")
    assert "choose one with --answer: 'a & b', 'a ^ b'" in oracle("predict", model, points).err
    for choice, classes in (("a ^ b", [0, 1]), (1, [1, 0])):
        assert [
            row["class"] for row in oracle("predict", model, points, "--json", "--answer", choice).answers
        ] == classes
    assert "no answer is called 'c'" in oracle("predict", model, points, "--answer", "c").err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [(["--detail", "degree"], "solve again without --detail degree"), (["--degree", 1], "has no polynomial")],
)
def test_an_answer_with_no_polynomial_says_why(tmp_path, flags, cause):
    result = oracle("predict", saved(tmp_path, PICNIC, *flags), PICNIC)
    assert (result.code, result.out) == (2, "") and cause in result.err


def test_a_missing_column_is_named_before_anything_is_written(tmp_path, picnic):
    result = oracle("predict", picnic, written(tmp_path, "sky,wnd,company\nrain,calm,alone\n"))
    assert (result.code, result.out) == (2, "")
    assert "needs the column 'wind', but the rows have 'sky', 'wnd', 'company'" in result.err


def test_a_file_that_is_cut_short_gives_its_rows_and_then_an_error(tmp_path, picnic):
    source = random.Random(0)
    rows = "".join(f"{source.getrandbits(200)},rain,calm,alone\n" for _ in range(20_000))
    whole = gzip.compress(f"id,sky,wind,company\n{rows}".encode(), 1)
    result = oracle("predict", picnic, written(tmp_path, whole[:-5000], "new.csv.gz"), "--json")
    assert result.code == 2 and "cut short" in result.err and 10_000 < len(result.answers) < 20_000


def test_rows_come_out_while_standard_input_is_still_open(picnic):
    with started("predict", picnic, "-", "--json") as process:
        process.stdin.write(b"sky,wind,company\n" + b"rain,calm,alone\n" * 17_000)
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["class"] == "no"


@pytest.mark.parametrize("name", ["tables/weather.arff", "pmlb/car.tsv.gz", "pmlb/credit_g.tsv.gz"])
def test_every_training_row_of_a_public_table_is_right(tmp_path, name):
    if not (DATA / name).exists():
        pytest.skip("needs ORACLE_TEST_DATA")
    [summary] = oracle("predict", saved(tmp_path, DATA / name), DATA / name, "--summary", "--json").answers
    assert (summary["accuracy"], summary["errors"]) == (1, 0)
