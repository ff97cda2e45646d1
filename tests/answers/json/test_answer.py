import io
import json
import random
from dataclasses import fields, is_dataclass, replace
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest

from oracle.answers.answer import Answer, Status
from oracle.answers.json.answer import from_json, to_json, to_json_lines
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.answers.proto.answer import answer_from_proto, answer_to_proto
from oracle.api import solve
from oracle.base.arithmetic.integers import integers
from oracle.base.errors import InputError, ProofError
from oracle.check.verify import verify
from oracle.concepts.formats.read import read
from oracle.concepts.space import Space
from oracle.concepts.terms import Terms, bits_of
from oracle.concepts.truth_table import default_variables, point_text

MINIMAL = """{"format": 1, "name": "a ^ b", "variables": ["a", "b"], "status": "solved", "degree": 2,
 "bounds": [2, 2], "polynomial": {"terms": [[], [0], [1], [0, 1]], "weights": [-1, 2, 2, -4]},
 "witness": {"degree": 1, "points": ["00", "10", "01", "11"], "weights": [1, 1, 1, 1]},
 "classifier": {"classes": [0, 1], "priors": [0.5, 0.5], "terms": [[], [0, 1]],
                "parameters": [[-1.5064088680781682, 0.5], [-1.5064088680781682, -0.5]]}}"""


def concept(text, format="csv", **keywords):
    return next(read(io.BytesIO(text.encode()), format=format, name="given", **keywords))


SKY = "sky,wind,class\nblue,0,go\ngrey,1,go\ngrey,0,stay\nblue,1,stay\nred,0,go\n"
THREE = "a,b,class\n0,0,p\n0,1,q\n1,0,q\n1,1,p\n2,0,r\n"
RING = "x,y,class\n0.5,0.25,in\n-2.5,0.5,out\n3.5,0.5,out\n0.5,4.5,out\n"
CROSS = "x,y,class\n1.5,1.5,p\n-1.5,-1.5,p\n1.5,-1.5,q\n-1.5,1.5,q\n"
CLASH = "a,class\n0,p\n0,q\n0,q\n1,p\n"

CASES = {
    "constant": ("1", {}),
    "naive Bayes": ("a & !b | c", {}),
    "order 3": ("a ^ b ^ c", {}),
    "degree asked": ("a ^ b", {"degree": 1}),
    "terms asked": ("a ^ b", {"terms": [["a"], ["a", "b"]]}),
    "groups": ("sum(x1..x20) - sum(y1..y10) >= 7 & sum(z1..z3) >= 2", {}),
    "wide": ("sum(x1..x30) >= 30 ^ z", {}),
    "wide naive Bayes": ("sum(x1..x24) - 2*y >= 7", {}),
    "least weights": ("4*a + 4*b + 2*c + d >= 7", {"minimise": "weights"}),
    "sign basis": ("a ^ b", {"minimise": "terms", "basis": "sign"}),
    "points given up": ("a ^ b", {"minimise": "errors", "degree": 1}),
    "tree": ("a & b | c & d", {"model": "tan"}),
    "no tree": ("exactly(1, a, b, c)", {"model": "tan"}),
    "point with both labels": (concept(".i 2\n.o 1\n.type fr\n01 1\n0- 0\n", "pla"), {}),
    "table": (concept(SKY), {}),
    "three classes": (concept(THREE), {}),
    "one class": (concept("a,class\n0,p\n1,p\n"), {}),
    "powers": (concept("x,class\n0.5,p\n1.5,q\n2.5,p\n"), {}),
    "gaussian naive Bayes": (concept(RING), {"model": "gaussian"}),
    "full gaussians": (concept(CROSS), {"model": "gaussian"}),
    "high precision": (concept(f"x,class\n0.5,p\n1,p\n1.{1:030},q\n2,q\n"), {"model": "gaussian"}),
    "conflicts": (concept(CLASH), {}),
    "errors by degree": (concept(CLASH), {"minimise": "errors"}),
}
ADDITIONS = {
    "lines set aside": (concept(CLASH), {"conflicts": "majority"}),
    "points set aside": (CASES["point with both labels"][0], {"conflicts": "majority"}),
    "mixed naive Bayes": (concept("x,sky,class\n0.5,blue,p\n1.5,grey,q\n2.5,red,r\n0.25,red,p\n"), {}),
    "held out": (concept("x,class\n" + "".join(f"{x}.5,{'pq'[x > 5]}\n" for x in range(12))), {}),
    "posterior": (CASES["powers"][0], {}),
}


def same(left, right):
    """Equality of every field, all the way down."""
    if is_dataclass(left):
        return type(left) is type(right) and all(
            same(getattr(left, field.name), getattr(right, field.name)) for field in fields(left)
        )
    if isinstance(left, tuple):
        return isinstance(right, tuple) and len(left) == len(right) and all(map(same, left, right))
    return np.array_equal(left, right) if isinstance(left, np.ndarray) else left == right


@pytest.fixture(scope="module")
def answers():
    return {name: solve(given, **keywords) for name, (given, keywords) in (CASES | ADDITIONS).items()}


def test_every_field_comes_back_from_both_codecs(answers):
    """A new field of `Answer` fails here until one of the cases has it."""
    undecided = Answer("u", Space(("a",)), Status.UNDECIDED, bounds=(1, None), reason="time")
    game = solve("maj(maj(a, b, c), maj(d, e, f), maj(g, h, i))")
    densest = solve("a | b", minimise="terms", all_degrees=True)
    kinds = [*answers.values(), game, densest, undecided, Answer.error("e", "bad")]
    for answer in kinds:
        assert same(answer, from_json(to_json(answer))), answer.name
        assert same(answer, answer_from_proto(answer_to_proto(answer, packed=True))), answer.name
    for field in fields(Answer):
        assert any(not same(getattr(answer, field.name), field.default) for answer in kinds), field.name


def test_saved_answers_of_format_1_still_load_and_verify():
    saved = (Path(__file__).parents[2] / "saved/format_1/answers.jsonl").read_text("utf-8").splitlines()
    assert {json.loads(line)["name"] for line in saved} == set(CASES)
    for line in saved:
        answer = from_json(line)
        verify(answer, CASES[answer.name][0])
        assert json.loads(to_json(answer)).keys() >= json.loads(line).keys()


def test_saved_answers_with_a_posterior_or_rows_set_aside_still_load_and_verify():
    saved = (Path(__file__).parents[2] / "saved/additions/majority_and_posterior.jsonl").read_text("utf-8")
    assert {json.loads(line)["name"] for line in saved.splitlines()} == set(ADDITIONS) - {"held out"}
    for line in saved.splitlines():
        answer = from_json(line)
        verify(answer, ADDITIONS[answer.name][0])
        assert answer.set_aside or answer.classifier.scale > 0
        assert json.loads(to_json(answer)).keys() >= json.loads(line).keys()


def test_a_batch_is_written_as_its_answers_would_be_singly(answers):
    brief = [solve(text, detail="degree") for text in ("a", "b", "a & b", "a ^ b")]
    names = ["plain", 'a "b"', "back\\slash", "é\u2028", "tab\t", "\x7f", ""]
    batch = [replace(answer, name=name) for answer in [*brief, *answers.values()] for name in names]
    batch += [replace(brief[0], notes=("one",)), brief[0], replace(brief[0], notes=("another",))]
    assert list(to_json_lines(batch)) == list(map(to_json, batch))


def test_an_answer_with_only_the_fixed_fields_loads_verifies_and_predicts():
    answer = from_json(MINIMAL)
    verify(answer, "a ^ b")
    assert answer.classifier.predict(["00", "01", "10", "11"]) == [0, 1, 1, 0]


def test_a_saved_classifier_predicts_by_name(answers):
    model = from_json(to_json(answers["table"])).classifier
    assert model.predict([{"sky": "grey", "wind": 1}, {"sky": "grey", "wind": 0}]) == ["go", "stay"]


def test_tables_name_columns_levels_lines_and_rivals(answers):
    table, three, powers = (json.loads(to_json(answers[name])) for name in ("table", "three classes", "powers"))
    assert table["columns"][0] == {"name": "sky", "levels": ["blue", "grey", "red"]}
    assert [{"column": "sky", "level": "grey"}, {"column": "wind", "level": "1"}] in table["polynomial"][
        "terms"
    ]
    assert sorted(table["witness"]["lines"]) == [2, 3, 4, 5]
    assert set(three["witness"]["rivals"]) == {"p", "q"}
    assert any(factor["power"] == 2 for term in powers["polynomial"]["terms"] for factor in term)
    assert "question" not in table


def test_decimals_are_flagged_strings(answers):
    model = json.loads(to_json(answers["high precision"]))["classifier"]
    assert model["high_precision"] is True
    assert Decimal(model["means"][0][0]) == answers["high precision"].classifier.means[0, 0]


def test_integers_beyond_2_to_the_53_are_strings_of_any_length():
    weights = [2**53, -(2**53), 2**53 + 1, -(10**5000)]
    polynomial = Polynomial(Terms([(), (0,), (1,), (0, 1)]), integers(weights))
    line = to_json(replace(from_json(MINIMAL), polynomial=polynomial))
    assert json.loads(line)["polynomial"]["weights"] == [*weights[:2], str(2**53 + 1), "-1" + "0" * 5000]
    assert from_json(line).polynomial.weights.tolist() == weights


@pytest.mark.parametrize("n", [0, 1, 12, 13, 24, 25, 70])
def test_terms_and_points_are_spelt_alike_at_every_width(n):
    source = random.Random(n)
    masks = [0, (1 << n) - 1, 1 << n >> 1, *(source.getrandbits(n) for _ in range(50))]
    ones = integers([1] * len(masks))
    answer = Answer(
        "wide",
        Space(default_variables(n)),
        Status.UNDECIDED,
        polynomial=Polynomial(Terms(map(bits_of, masks)), ones),
        witness=Witness(0, integers(masks), ones),
    )
    data = json.loads(to_json(answer))
    assert data["polynomial"]["terms"] == [list(bits_of(mask)) for mask in masks]
    assert data["witness"]["points"] == [point_text(mask, n) for mask in masks]
    assert same(from_json(to_json(answer)), answer)


def test_any_name_stays_on_one_inert_line():
    line = to_json(Answer.error("a\nb\x1b[2J\x9b\u2028é\udcff", "bad"))
    assert line.isprintable()
    assert from_json(line).name == "a\nb\x1b[2J\x9b\u2028é\\udcff"


def changed(data, path, value):
    data = json.loads(json.dumps(data))
    *parents, last = path
    part = data
    for key in parents:
        part = part[key]
    part[last] = value
    return json.dumps(data)


@pytest.mark.parametrize(
    ("case", "path", "value", "message"),
    [
        ("order 3", ["format"], 2, "has format 2"),
        ("order 3", ["status"], "fine", "status must be one of"),
        ("order 3", ["degree"], True, "degree must be a whole number"),
        ("order 3", ["degree"], None, "a degree exactly when it is solved"),
        ("order 3", ["polynomial", "weights", 1], 1.9, r"polynomial.weights\[1\] must be an integer"),
        ("order 3", ["polynomial", "weights", 1], 2**70, "as a string"),
        ("order 3", ["polynomial", "weights", 1], "1_0", "must be an integer"),
        ("order 3", ["polynomial", "weights"], [1], "must have 8 entries"),
        ("order 3", ["polynomial", "terms", 1], [3], "from 0 to 2"),
        ("order 3", ["polynomial", "terms", 1], [1, 1], "uses a variable twice"),
        ("order 3", ["witness", "points", 0], "01", r"points\[0\] must be 3 characters"),
        ("order 3", ["witness", "points", 0], "0é1", "each 0 or 1"),
        ("order 3", ["classifier", "priors"], [0.4, 0.6], "priors disagrees with log_priors"),
        ("order 3", ["classifier", "parameter_count"], 3, "parameter_count disagrees"),
        ("order 3", ["classifier", "parameters", 0, 0], "1.5", "must be a number"),
        ("naive Bayes", ["classifier", "tables", 0, "probabilities", 0, 0], [0.5, 0.5], "disagrees"),
        ("least weights", ["objective", "optimal"], False, "optimal disagrees"),
        ("table", ["variables", 0], "sea", "must name the variables"),
        ("table", ["polynomial", "terms", 1], [{"column": "sky", "level": "green"}], "one of its levels"),
        ("three classes", ["witness", "rivals", 0], "s", "one of the classes"),
        ("groups", ["witness", "points", 0, 0], 99, "whole number from 0"),
        ("high precision", ["classifier", "means", 0, 0], "1e99999999", "a decimal in a string"),
    ],
)
def test_a_malformed_field_is_named(answers, case, path, value, message):
    with pytest.raises(InputError, match=message):
        from_json(changed(json.loads(to_json(answers[case])), path, value))


@pytest.mark.parametrize("line", ["", "[]", "{}", MINIMAL[:90], "[" * 5000, b"\xff"])
def test_what_is_no_answer_is_refused(line):
    with pytest.raises(InputError):
        from_json(line)


def paths(data, path=()):
    children = data.items() if isinstance(data, dict) else enumerate(data[:3]) if isinstance(data, list) else ()
    for key, child in children:
        yield (*path, key)
        yield from paths(child, (*path, key))


@pytest.mark.filterwarnings("ignore:overflow")  # a parameter of 1e308
def test_a_damaged_answer_never_gives_a_traceback(answers):
    source = random.Random(1)
    values = [None, True, -1, 0, 1, 2, 7, 10**9, 1.5, 1e308, "", "x", "01", [], [[]], [0], [[0, 1]], {}]
    refused = 0
    for name, answer in answers.items():
        data = json.loads(to_json(answer))
        for path in source.choices(list(paths(data)), k=40):
            try:
                verify(from_json(changed(data, path, source.choice(values))), (CASES | ADDITIONS)[name][0])
            except (InputError, ProofError):
                refused += 1
    assert refused > 25 * len(answers)
