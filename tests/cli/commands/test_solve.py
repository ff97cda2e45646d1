import csv
import json

import pytest

from tests.support.command import oracle, write_tables


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def solved(*arguments):
    return oracle("solve", *arguments, "--json", "--jobs", 1)


@pytest.mark.parametrize(
    ("detail", "parts"),
    [("degree", []), ("proof", ["polynomial", "witness"]), ("full", ["polynomial", "witness", "classifier"])],
)
def test_detail_decides_the_parts(detail, parts):
    [answer] = solved("-e", "a ^ b", "--detail", detail).answers
    assert answer["bounds"] == [2, 2]
    assert [part for part in ("polynomial", "witness", "classifier") if part in answer] == parts


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        (["--degree", 1], "inseparable"),
        (["--degree", 2], "solved"),
        (["--terms", "1, a, b"], "inseparable"),
        (["--terms", "a,b,a*b"], "solved"),
        (["--model", "tan"], "solved"),
        (["--minimise", "terms", "--basis", "sign", "--backend", "cbc", "--memory-limit", "1.5GB"], "solved"),
    ],
)
def test_a_settled_question_exits_with_0(flags, status):
    result = solved("-e", "a ^ b", *flags)
    assert (result.code, result.answers[0]["status"]) == (0, status)


def test_undecided_exits_with_3_and_bad_input_outranks_it(tmp_path):
    hard = write_tables(tmp_path / "hard.hex", 1, variables=13)
    assert solved(hard, "--time-limit", 1e-6).code == 3
    assert solved(hard, "-e", "a &", "--time-limit", 1e-6).code == 2


def test_a_bad_concept_or_file_does_not_stop_the_rest(tmp_path):
    (tmp_path / "some.hex").write_text("0xe8\n0xzz\n0x96\n")
    result = solved("some.hex", "absent.pla", "-e", "a &", "-e", "a")
    assert [answer["degree"] for answer in result.answers] == [1, None, 3, None, None, 1]
    assert result.code == 2
    assert "some.hex, line 2" in result.err and "absent.pla" in result.err and "column 3" in result.err


def test_names_are_unique_within_a_run(tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "f.hex").write_text("0xe8\n")
    (tmp_path / "c.jsonl").write_text('{"name": "x", "formula": "a"}\n' * 2)
    names = [answer["name"] for answer in solved("a/f.hex", "b", "a/f.hex", "c.jsonl", "-e", "x").answers]
    assert names == ["a/f.hex:0", "b/f.hex:0", "a/f.hex:0 #3", "x", "x #5", "x #6"]


def test_reading_options_reach_the_table(tmp_path):
    (tmp_path / "t.txt").write_text('kind,"a,b",size,junk\np,0,1,u\nq,0,2,v\nr,1,3,u\np,1,3,w\n')
    flags = ["--format", "csv", "--header", "--target", 1, "--positive", "q", "--numeric", "size"]
    [answer] = solved("t.txt", *flags, "--ignore", '"a,b",4').answers
    assert (answer["columns"], answer["degree"]) == ([{"name": "size", "places": 0}], 2)
    assert solved("t.txt", *flags, "--terms", "size,size^2", "--ignore", "2,4").answers[0]["status"] == "solved"


def test_gaussian_columns_are_numeric_for_solve_and_verify(tmp_path):
    (tmp_path / "t.csv").write_text("x,class\n1,p\n2,q\n3,p\n3,p\n")
    assert oracle("solve", "t.csv", "--model", "gaussian", "-o", "t.jsonl").code == 0
    assert json.loads((tmp_path / "t.jsonl").read_text())["rung"] == "naive_bayes"
    assert oracle("verify", "t.jsonl", "t.csv").code == 0


def test_csv_keeps_names_as_text(tmp_path):
    names = ["=1+1", " @x", "-a", "007", "1/2", "TRUE", "'q", 'a;=b,"c"', "two\nlines", "9sym", "é"]
    lines = [json.dumps({"name": name, "formula": "a & b"}) for name in names]
    (tmp_path / "c.jsonl").write_text("\n".join(lines))
    assert oracle("solve", "c.jsonl", "-o", "out.csv", "--jobs", 1).code == 0
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8").splitlines()))
    assert [row["name"] for row in rows] == [*(f"'{n}" for n in names[:7]), names[7], "two\\nlines", *names[9:]]
    assert {(row["degree"], row["format"], row["polynomial"][:2]) for row in rows} == {("1", "1", "'-")}
    assert oracle("solve", "c.jsonl", "-o", "out.csv", "--resume").code == 0


def test_csv_keeps_genes_from_becoming_dates(tmp_path):
    names = ["OCT4", "SEPT2", "March-1", "1-Dec", "MAPK1", "may", "JUNB"]
    (tmp_path / "c.jsonl").write_text("\n".join(json.dumps({"name": name, "formula": "a"}) for name in names))
    assert oracle("solve", "c.jsonl", "-o", "out.csv", "--jobs", 1).code == 0
    rows = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert [row["name"] for row in rows] == [*(f"'{name}" for name in names[:4]), *names[4:]]


def test_a_folder_does_not_take_in_the_output(tmp_path):
    write_tables(tmp_path / "t.hex", 5)
    for _ in range(2):
        result = oracle("solve", ".", "-o", "out.jsonl", "--resume")
        assert (result.code, result.out) == (0, "")
        assert "5 concepts in" in result.err


def test_public_files_agree_with_their_own_verifier(public_data, tmp_path):
    files = [public_data / name for name in ("pla/rd53.pla", "bnet/faure_cellcycle.bnet", "tables/zoo.arff")]
    assert oracle("solve", *files, "-o", "out.jsonl", "--jobs", 1).code == 0
    assert oracle("verify", "out.jsonl", *files).out.endswith("\n14 answers verified\n")


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_the_summary_of_saved_fewest_errors_counts_them_and_gives_no_percentage(tmp_path, name):
    rows, out = tmp_path / "rows.csv", tmp_path / name
    rows.write_text("a,class\np,x\np,x\np,y\nq,y\n")
    arguments = ["solve", rows, "-e", "a ^ b ^ c", "-e", "a", "--minimise", "errors", "--degree", 1, "-o", out]
    for result in (oracle(*arguments), oracle(*arguments, "--resume")):
        assert "3 errors, in 2 of the 3 solved concepts" in result.err and "%" not in result.err
        assert "1 error at degree 1" in result.err
        assert "on line 4" in (result.err if name == "out.jsonl" else out.read_text())


def test_rows_without_polynomials_are_not_headed_as_polynomials(tmp_path):
    (tmp_path / "t.hex").write_text("0xe8\n" * 40)
    assert "polynomial" in oracle("solve", tmp_path / "t.hex", "--jobs", 1).out
    assert "polynomial" not in oracle("solve", tmp_path / "t.hex", "--jobs", 1, "--detail", "degree").out
