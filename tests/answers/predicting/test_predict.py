"""Answers of every kind against their own classifiers, and rows in every form."""

import io
import itertools
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import oracle
from oracle import InputError
from oracle.answers.predicting.predict import PredictOptions, predict_blocks

SAVED = Path(__file__).parents[2] / "saved"


def file(text):
    return io.BytesIO(text.encode())


def words(rng, rows, columns=3):
    return rng.choice(["ash", "elm", "oak"], (rows, columns)).tolist()


def numbers(rng, rows, places=1):
    return rng.normal(size=(rows, 2)).round(places).tolist()


def mixed(rng, rows, places=1):
    return [a + b for a, b in zip(words(rng, rows, 1), numbers(rng, rows, places), strict=True)]


def table_case(make, classes, reading=None, **options):
    def case(rng):
        table = oracle.from_rows(make(rng, 30), rng.integers(classes, size=30), **(reading or {}))
        fresh = words(rng, 50) if make is words else make(rng, 50, places=4)
        return oracle.solve(table, conflicts="majority", **options), fresh

    return case


def formula_case(formula, **options):
    def case(rng):
        answer = oracle.solve(formula, **options)
        return answer, rng.integers(2, size=(50, len(answer.variables))).tolist()

    return case


def gaussian_case(gap):
    def case(rng):
        rows = [[f"{x}", f"{y}"] for x, y in [(0, 0), (1, 0), (f"1.{'0' * gap}1", 0), (-2, 1), (0, 3), (0, -3)]]
        table = oracle.from_rows(rows, list("aabbbb"), numeric="all")
        return oracle.solve(table, model="gaussian"), numbers(rng, 50, 3)

    return case


def undecided_case(rng):
    answer, fresh = table_case(mixed, 2)(rng)
    return replace(answer, status=oracle.Status.UNDECIDED, degree=None, bounds=(0, answer.degree)), fresh


CASES = {
    "boolean": formula_case("maj(a, b, c) ^ d & e"),
    "constant": formula_case("a | !a"),
    "long conjunction": formula_case("atleast(18, x1..x18)"),
    "tan": formula_case("a ^ b", model="tan"),
    "groups": formula_case("exactly(20, x1..x40) | sum(x1..x40) >= 22"),
    "wide": formula_case(" + ".join(f"{i}*x{i}" for i in range(1, 31)) + " >= 230"),
    "levels": table_case(words, 2),
    "three classes": table_case(words, 3),
    "one class": table_case(words, 1),
    "positive": table_case(words, 3, {"positive": 1}),
    "numbers": table_case(numbers, 2),
    "mixed": table_case(mixed, 3),
    "gaussian": gaussian_case(0),
    "gaussian in decimals": gaussian_case(20),
    "undecided": undecided_case,
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_classes_and_probabilities_are_those_of_the_answer(case):
    answer, rows = case(np.random.default_rng(1))
    answer = oracle.from_json(oracle.to_json(answer))
    result = oracle.predict(answer, rows, why=7)
    assert result.predicted == answer.predict(rows) and not result.errors
    assert result.probabilities == pytest.approx(answer.classifier.predict_proba(rows), abs=1e-9)
    why = result.why
    assert why.choice == result.choices[6]
    assert sum(term.lead for term in why.terms) == pytest.approx(why.lead, abs=1e-6)
    best, second = result.probabilities[6, [why.choice, why.rival]] - getattr(
        answer.classifier, "floor", 0
    ) / len(answer.classes)
    assert second == pytest.approx(best * np.exp(-why.lead))


def test_every_answer_that_release_1_saved_with_a_polynomial_predicts():
    answers = map(oracle.from_json, (SAVED / "format_1" / "answers.jsonl").read_text().splitlines())
    usable = [answer for answer in answers if answer.polynomial is not None and answer.variables]
    assert {answer.classifier is None for answer in usable} == {True, False}
    for answer in usable:
        columns = answer.space.columns
        row = [c.levels[-1] if c.levels else "1.5" for c in columns] if columns else [1] * len(answer.variables)
        result = oracle.predict(answer, [row])
        assert result.predicted == answer.predict([row])
        if answer.classifier is None:
            assert result.probabilities.sum() == 1 and "has no classifier" in result.notes[0]
        else:
            assert result.probabilities == pytest.approx(answer.classifier.predict_proba([row]), abs=1e-9)


@pytest.mark.parametrize("classes", [2, 3])
def test_an_unseen_level_may_average_the_log_odds_over_the_known_ones(classes):
    answer, _ = table_case(words, classes)(np.random.default_rng(2))
    rows = [["new", "elm", "oak"], ["ash", "elm", "oak"], ["new", "", "ash"]]
    assert list(oracle.predict(answer, rows).errors) == [1, 3]
    result = oracle.predict(answer, rows, unseen="average", why=3)
    for row, found in zip(rows, np.log(result.probabilities), strict=True):
        trees = ["ash", "elm", "oak"]
        known = itertools.product(*([cell] if cell in trees else trees for cell in row))
        logs = answer.classifier.predict_log_proba(list(known)).mean(axis=0)
        assert found - found[0] == pytest.approx(logs - logs[0], abs=1e-9)
    assert sum(term.lead for term in result.why.terms) == pytest.approx(result.why.lead)


def test_a_missing_number_needs_an_indicator():
    rows = [[20.5, 1.5], [None, 2.5], [41.5, 3.5], [None, 0.5], [0, 2.5]]
    answer = oracle.solve(oracle.from_rows(rows, list("ababa"), columns=["age", "dose"], missing="indicator"))
    result = oracle.predict(answer, file("dose,age\n2.5,NA\n2.5,0\n,20.5\n1.5,old\n1e2000,1\n0.5,\n"))
    assert result.predicted == ["b", "a", None, None, None, "b"]
    assert result.errors == {
        4: "column 'dose' is numeric, but its value is missing (blank or NaN)",
        5: "column 'age' is numeric, but 'old' is not a plain number",
        6: "column 'dose' is numeric, but '1e2000' has over 1,000 digits",
    }


def test_one_class_against_the_rest_scores_every_other_label_as_the_rest():
    text = "a,kind\np,cat\nq,dog\nr,eel\n"
    answer = oracle.solve(next(oracle.read(file(text), format="csv", positive="dog", header=True)))
    result = oracle.predict(answer, file(text + "p,fox\nq,cat\n"))
    assert result.confusion == {("not dog", "not dog"): 3, ("dog", "dog"): 1, ("not dog", "dog"): 1}


@pytest.fixture(scope="module")
def price():
    text = "id,town,price,sold\n" + "".join(
        f"r{i},{town},{amount},{'yes' if amount > 1000 else 'no'}\n"
        for i, (town, amount) in enumerate(
            itertools.product(["Köln", "New York"], [1.5, 999.25, 1000.5, 2000.5])
        )
    )
    return oracle.solve(next(oracle.read(file(text), format="csv")))


@pytest.mark.parametrize(
    "text",
    [
        "town,price\nKöln,1.234\nNew York,1234.5\n",
        "\ufeffPRICE , Town\r\n1.234, köln\r\n1234.5,new  york\r\n",
        'Sales in May\n\n,town,price\n0,Köln,1.234\n1,New York,"1,234.50"\n',
        "town;price\nKöln;1,234\n\nNew York;1.234,5\n",
        "town\tprice\nKöln\t1,234 €\nNew York\t1234,5 €\n",
        '"town","price"\n"1","Köln",1.234\n"2","New York",1234.5\n',
        "# town,price\nKöln,1.234\nNew York,1234.5\n",
        "| town | price |\n|---|---|\n| Köln | 1.234 |\n| New York | 1234.5 |\n",
        '{"town": "Köln", "price": 1.234}\n{"price": 1234.5, "town": "New York", "note": [1]}\n',
        "@relation r\n@attribute price real\n@attribute town string\n@data\n1.234,Köln\n1234.5,'New York'\n",
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(price, text):
    result = oracle.predict(price, file(text))
    assert (result.predicted, result.labels) == (["no", "yes"], None)
    clean = price.classifier.predict_proba([["Köln", "1.234"], ["New York", "1234.5"]])
    assert result.probabilities == pytest.approx(clean, rel=1e-9)


def test_every_block_reads_an_ambiguous_number_as_the_first_did(price):
    result = oracle.predict(price, file("town\tprice\nKöln\t1,5\nKöln\t1x\n" + "Köln\t1,234\n" * 9000))
    assert result.tally.predicted == {"no": 9001} and list(result.errors) == [3]


def test_a_row_of_totals_has_its_own_output_row(price):
    result = oracle.predict(price, file("town,price\nKöln,1.234\nNew York,1234.5\nTotal,1235.734\n"))
    assert (result.predicted, list(result.errors)) == (["no", "yes", None], [4])


def test_the_order_of_the_columns_is_not_guessed(price):
    text = "Köln,1.234\nNew York,1234.5\n"
    with pytest.raises(oracle.InputError, match="--no-header if they are 'town', 'price' in that order"):
        oracle.predict(price, file(text))
    assert oracle.predict(price, file(text), header=False).predicted == ["no", "yes"]


def test_the_decimal_mark_is_that_of_the_solved_table_unless_given(price):
    text = "town\tprice\nKöln\t1,234\n"
    for mark, number in [(None, 1234), ("point", 1234), ("comma", 1.234)]:
        found = oracle.predict(price, file(text), decimal=mark)
        assert found.probabilities == pytest.approx(price.classifier.predict_proba([["Köln", number]]))


def test_a_repeated_name_is_refused(price):
    with pytest.raises(InputError, match="several columns are called 'price'"):
        oracle.predict(price, file("town,price,price\nKöln,1,2\n"))


def test_rows_in_memory_are_matched_by_name_and_scored(price):
    frame = pd.DataFrame({"sold": ["no", "no"], "price": [3.0, 5000.0], "town": "Köln", "id": [7, 8]})
    for rows in (frame, frame.to_dict("records"), frame.to_dict("list"), iter(frame.to_dict("records"))):
        result = oracle.predict(price, rows, keep=["id"])
        assert (result.predicted, result.accuracy, result.kept) == (["no", "yes"], 0.5, {"id": ["7", "8"]})
    assert oracle.predict(price, frame.rename(columns={"sold": "truth"}), target="truth").accuracy == 0.5
    assert len(oracle.predict(price, [])) == len(oracle.predict(price, file("town,price\n"))) == 0


def test_a_lone_column_keeps_its_spaces_and_commas():
    answer = oracle.solve(oracle.from_rows([[0.5], [2.5]], ["low", "high"], columns=["net weight"]))
    assert oracle.predict(answer, file("net weight\n0,4\n2,6\n")).predicted == ["low", "high"]
    assert oracle.predict(answer, file("0.4\n2.6\n")).predicted == ["low", "high"]


def test_files_without_a_header_go_by_position_with_or_without_the_target():
    text = "up,ash,p\ndown,elm,p\nup,ash,q\ndown,elm,q\n"
    answer = oracle.solve(next(oracle.read(file(text), format="csv", header=False, target=1)))
    assert oracle.predict(answer, file(text)).accuracy == 1
    result = oracle.predict(answer, file("elm,q\n"))
    assert (result.predicted, result.accuracy) == (["down"], None)


def test_boolean_points_may_be_words_of_bits():
    answer = oracle.solve("a & !b & c")
    assert oracle.predict(answer, ["101", "111", "10"]).predicted == [1, 0, None]
    assert oracle.predict(answer, file("101\n100\n")).predicted == [1, 0]
    assert oracle.predict(answer, file("c,b,a\nTRUE,no,y\n1,1,2\n"), unseen="average").predicted == [1, None]
    result = oracle.predict(answer, file(".i 3\n.o 1\n.type fr\n101 1\n100 1\n1-0 0\n.e\n"))
    assert (result.lines.tolist(), result.predicted, result.accuracy) == ([4, 5, 6], [1, 0, None], 0.5)


def test_an_endless_stream_is_read_a_block_at_a_time(price):
    class Endless(io.RawIOBase):
        taken = 0

        def readable(self):
            return True

        def read(self, size):
            self.taken += 1
            return b"town,price\n" * (self.taken == 1) + "Köln,5\n".encode() * 1000

    blocks = predict_blocks(price, stream := Endless(), PredictOptions())
    rows = sum(map(len, itertools.islice(blocks, 12)))
    assert rows > 90_000 and 1000 * stream.taken < rows + 50_000


@pytest.mark.parametrize(
    "y",
    [[0, 1, 1], np.array([3, -1, 10]), np.array([[0.0], [2.5], [0.0]]), pd.Series([True, False, True]), "xyx"],
)
def test_the_callers_own_labels_come_back(y):
    rows, y = [["p"], ["q"], ["r"]], list(y) if isinstance(y, str) else y
    answer = oracle.solve(oracle.from_rows(rows, y))
    assert [(type(label), label) for label in answer.predict(rows)] == [
        (type(label), label) for label in np.ravel(y).tolist()
    ]
    assert answer.predict(rows, labels=y) == np.ravel(y).tolist()


def test_own_labels_must_stand_for_the_classes_one_to_one():
    rows = [["p"], ["q"], ["r"]]
    answer = oracle.solve(oracle.from_rows(rows, [1, 2, 3], positive=2))
    assert answer.predict(rows, labels=[0, 2]) == [0, 2, 0]
    with pytest.raises(InputError, match="'not 2' stands for several labels"):
        answer.predict(rows, labels=[1, 2, 3])
    with pytest.raises(InputError, match="none of the labels is the class '2'"):
        answer.predict(rows, labels=[1])


def test_libsvm_rows_may_have_other_indices_than_those_solved():
    answer = oracle.solve(next(oracle.read(file("+1 1:2.5 3:1\n-1 2:1\n-1 1:-1\n"), format="libsvm")))
    result = oracle.predict(answer, file("+1 1:2.5 3:1 9:4\n1 2:1\n1 2=1\n"), format="libsvm")
    assert (result.predicted, result.accuracy, list(result.errors)) == (["1", "-1", None], 0.5, [3])


@pytest.mark.parametrize(("writer", "needs"), [("to_parquet", "pyarrow"), ("to_excel", "openpyxl")])
def test_a_workbook_or_parquet_file_is_matched_by_name(price, writer, needs):
    pytest.importorskip(needs)
    frame = pd.DataFrame({"price": [1.234, 1234.5], "sold": "no", "town": "Köln"})
    getattr(frame, writer)(data := io.BytesIO())
    result = oracle.predict(price, io.BytesIO(data.getvalue()))
    assert (result.predicted, result.accuracy) == (["no", "yes"], 0.5)
