import json

import pytest

from tests.support.command import oracle, write_tables


def report(*arguments):
    result = oracle("solve", *arguments, "--jobs", 1)
    assert result.err == ""
    return result.words


@pytest.fixture
def table(tmp_path):
    def write(text):
        (tmp_path / "t.csv").write_text(text, "utf-8")
        return tmp_path / "t.csv"

    return write


def test_a_formula_gets_its_meaning_polynomial_witness_and_classifier():
    text = report("-e", "rain ^ sun", "--paper-form")
    assert "k = 2: naive Bayes cannot recognise this" in text
    assert "−1 + 2·rain + 2·sun − 4·rain·sun" in text
    assert "−2·rain − 2·sun + 4·rain·sun ≤ −1" in text
    assert "Why degree 1 will not do" in text and "1 0 positive 1" in text and "1 1 negative 1" in text
    assert "Free parameters: 7" in text
    assert "lower bound" not in text


def test_naive_bayes_gets_its_tables():
    arguments = ["-e", "a & !b"]
    text = report(*arguments)
    tables = oracle("solve", *arguments, "--json").answers[0]["classifier"]["tables"]
    [[_, negative]], [[_, positive]] = tables[1]["probabilities"]
    assert "k = 1: naive Bayes can recognise this" in text
    assert f"P(b = 1) {negative:.4f} {positive:.4f}" in text


@pytest.mark.parametrize(
    ("formula", "vote"),
    [
        ("7*sum(p1..p5) + sum(e1..e10) >= 39", "[39; 7 × 5, 1 × 10]"),
        ("4*a + 4*b + 4*c + 2*d + 2*e + f >= 12", "[6; 2, 2, 2, 1, 1, 0]"),
        ("x7 | x6 & (x5 | x4 & (x3 | x2 & x1))", "[13; 13, 8, 5, 3, 2, 1, 1]"),
        ("!a | b", "[0; −1, 1]"),
        ("sum(x1..x20) - sum(y1..y10) >= 7", "[7; 1 × 20, −1 × 10]"),
    ],
)
def test_least_weights_are_a_quota_and_weights(formula, vote):
    assert vote in report("-e", formula, "--minimise", "weights", "--detail", "proof")


def test_a_witness_is_shown_as_the_users_lines(table):
    text = report(table("size,sky,class\n\n0.50,blue,go\n1.25,blue,stay\n200,blue,go\n"))
    assert "target: 'class'" in text and "only a lower bound" in text
    assert all(line in text for line in ("3 0.5 go", "4 1.25 stay", "5 200 go", "All of these have sky = blue"))


def test_conflicts_give_line_numbers_and_errors_give_a_table(table):
    path = table("a,class\n0,p\n0,q\n0,q\n1,p\n1,p\n")
    assert "'p' on line 2; 'q' on lines 3, 4" in report(path, "--conflicts", "refuse")
    text = report(path, "--minimise", "errors")
    assert "degree errors standing 0 2 optimal" in text and "gets wrong line a class 2 0 p" in text


def test_gaussians_get_their_rung_and_parameter_count(table):
    text = report(table("x,y,class\n1.5,1,p\n-1.5,-1,p\n1.5,-1,q\n-1.5,1,q\n"), "--model", "gaussian")
    assert "full Gaussians can separate these rows; Gaussian naive Bayes cannot" in text
    assert "Free parameters: 11" in text and "Gaussian naive Bayes would have 9" in text


def test_tan_gives_the_tree_or_why_there_is_none():
    assert "Its tree: a → b." in report("-e", "a ^ b", "--model", "tan")
    assert "Why no tree will do" in report("-e", "exactly(1, a, b, c)", "--model", "tan")


def test_a_big_answer_is_summarised(tmp_path):
    result = oracle("solve", write_tables(tmp_path / "t.hex", 1, variables=10))
    assert "--json gives them all" in result.words and len(result.out.splitlines()) < 80


def test_many_concepts_get_a_row_each_and_a_summary(tmp_path):
    (tmp_path / "t.hex").write_text("0x00\n0xe8\n0x88\n0x96\n")
    text = report(tmp_path / "t.hex")
    assert "t.hex:2 3 1 −3 + 2·x0 + 2·x1" in text
    assert "degree 0 1 25.0% degree 1 2 50.0% degree 3 1 25.0%" in text
    assert report(tmp_path / "t.hex", "--each").count("Polynomial") == 4


@pytest.mark.parametrize("copies", [1, 5])
def test_names_never_drive_the_terminal(tmp_path, table, copies):
    name = "\x1b[2J[bold]\x9b\u202e"
    lines = [{"name": name, "hex": "0x6", "variables": [name, "b"]}, {"name": name, name: 1}] * copies
    (tmp_path / "c.jsonl").write_text("\n".join(map(json.dumps, lines)))
    result = oracle("solve", tmp_path / "c.jsonl", table(f"{name},class\n{name},{name}\nb,c\n"), "--jobs", 1)
    assert "\\x1b[2J[bold]\\x9b\\u202e" in result.out
    assert (result.out + result.err).replace("\n", "").isprintable()
