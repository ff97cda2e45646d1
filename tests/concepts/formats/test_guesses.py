"""Each guess of the reader is either safe, or an error whose advice settles it."""

import itertools
import json

import pytest
from scipy.sparse import csr_array

import oracle
from oracle.base.errors import InputError


def csv(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows), ""]).lstrip()


XOR = [(a, b, a ^ b) for a, b in [(0, 0), (1, 1)] * 8 + [(0, 1), (1, 0)] * 8]
GATES = [(a, b, a ^ b) for a in (0, 1) for b in (0, 1)]
ADDER = [(a, b, odd, a & b) for a, b, odd in GATES]
PEOPLE = list(itertools.product([0, 1], ["f", "m"], ["north", "east", "west"]))
TALLY = [
    (*row, n)
    for row, n in zip(itertools.product("ab", "cd", ["no", "yes"]), [3, 0, 7, 2, 9, 3, 0, 5], strict=True)
]


def numbered(numbers):
    return [(number, *row) for number, row in zip(numbers, XOR, strict=False)]


@pytest.mark.parametrize(
    ("text", "doubt", "settled_by", "meant"),
    [
        (
            csv("kept,sex,region", PEOPLE * 2),
            r"'kept' \(column 1\).* --target 1",
            {"target": 1},
            "sex region kept",
        ),
        (
            csv("sex,Survived,port", [(s, k, r) for k, s, r in PEOPLE]),
            "'Survived' .* --target 2",
            {"target": 2},
            "sex port Survived",
        ),
        (
            csv("y,x,group", [(i // 3, i + 0.5, "gh"[i % 2]) for i in range(6)]),
            "'y' .* --target 1",
            {"target": 1},
            "x group y",
        ),
        (
            csv("Class,Sex,Survived", [(r, s, k) for k, s, r in PEOPLE]),
            "'Survived' .* --target 3",
            {"target": 3},
            "Class Sex Survived",
        ),
        (csv("label,a,class", XOR), "'label' .* --target 1", {"target": "class"}, "label a class"),
        (
            csv("p,q,ill,Freq", TALLY),
            "'Freq' .* the target, but looks like a count.* --counts 4",
            {"counts": 4},
            "p q ill",
        ),
        (
            csv("p,q,class,n", TALLY),
            "'n' .* a feature, but looks like a count.* --numeric 4",
            {"numeric": ["n"]},
            "p q n class",
        ),
        (
            csv("X,a,b,out", numbered(range(1, 99))),
            "'X' .* row number.* --ignore 1",
            {"ignore": [1]},
            "a b out",
        ),
        (
            csv("dose,a,b,out", numbered(range(99))),
            "'dose' .* row number.* --numeric 1",
            {"numeric": [1]},
            "dose a b out",
        ),
        (
            csv("serial,a,b,out", numbered(range(700, 999, 3))),
            "'serial' .* row number.* --ignore 1",
            {"ignore": [1]},
            "a b out",
        ),
        (
            csv("a,b,pos,out", [(a, b, i * 7 % 32, f) for i, (a, b, f) in enumerate(XOR)]),
            "'pos' .* row number.* --ignore 3",
            {"ignore": [3]},
            "a b out",
        ),
        (csv("0,1,2", XOR[14:18]), "may hold names or data.* --header", {"header": True, "target": 3}, "0 1 2"),
        (
            csv("2019,2021,2024", XOR),
            "may hold names or data.* --header",
            {"header": True, "target": 3},
            "2019 2021 2024",
        ),
        (
            csv("a,class", [(i % 2, f"seen on day {i // 2}") for i in range(12)]),
            "free text.* --target 2",
            {"target": 2},
            "a class",
        ),
        (
            csv("a,b,class", [*XOR, (0, 0, "unknown")]),
            "'unknown' .* no class.* --categorical 3",
            {"categorical": [3]},
            "a b class",
        ),
        ("a,b,f\n0,0,0\n1,-,1\n0,1,1\n", "both 0 and 1.* --categorical 2", {"categorical": [2]}, "a b f"),
        (
            "w\tclass\n1,234\ta\n999\tb\n",
            "may be 1234 or 1.234.* --decimal comma",
            {"decimal": "comma"},
            "w class",
        ),
        (
            csv("p,q,class,Total", TALLY),
            "'Total' .* looks like a count.* --counts 4",
            {"counts": 4},
            "p q class",
        ),
        (
            csv("p,q,class,n_obs", TALLY),
            "'n_obs' .* looks like a count.* --counts 4",
            {"counts": 4},
            "p q class",
        ),
        (
            csv("who,a,b,f", [(n, *r) for n, r in zip("pqrs", GATES, strict=True)]),
            "'who' has a level.* --ignore 1",
            {"ignore": [1]},
            "a b f",
        ),
        (csv("a,b,sum,carry", ADDER), "'sum' may be no input.* --ignore 3", {"ignore": [3]}, "a b carry"),
        (
            csv("both,a,b", [(c, a, b) for a, b, _, c in ADDER]),
            "'both' .* --target 1",
            {"target": 1},
            "a b both",
        ),
        (
            csv("a,b,res,part", [(*row, ["train", "test"][i % 2]) for i, row in enumerate(XOR)]),
            "'part' .* --target",
            {"target": 3},
            "a b part res",
        ),
    ],
    ids=range(23),
)
def test_an_unsafe_guess_about_a_table_names_the_flag_that_settles_it(table, text, doubt, settled_by, meant):
    """`meant` is the variables and then the target."""
    with pytest.raises(InputError, match=f"^t.csv.*{doubt}"):
        table(text)
    found = table(text, **settled_by)
    assert [*found.variables, found.target] == meant.split()


ADULT = [
    (20 + i * 7 % 41, ["Private", "Public"][i % 2], "FM"[i % 3 % 2], ["<=50K", ">50K"][i % 5 < 2])
    for i in range(500)
]


@pytest.mark.parametrize(
    "text",
    [
        csv("", ADULT),
        csv("age,work,sex,income", ADULT),
        csv("", [(*point, sum(point) % 2) for point in itertools.product([0, 1], repeat=3)]),
        csv("x,y,z", XOR),
        csv("type,smokes,ill", [(r, k, 1 - k) for k, _, r in PEOPLE]),
        csv("a,b,class", [(0, 1, "y"), (1, 0, "n")] * 4),
        csv("n,length,class", [(i % 4, i + 0.5, i % 2) for i in range(20)]),
        csv("x,class", [(i, i // 10) for i in range(20)]),
        csv("v,class", [(v, v % 2) for v in (5, 3, 9, 4, 8)]),
        csv("sex,weight,class", [("fm"[i % 2], 50 + i * 7 % 31, i % 3 % 2) for i in range(40)]),
    ],
    ids=range(10),
)
def test_an_ordinary_table_needs_no_flag(table, text):
    found = table(text)
    assert len(found.columns) + 1 == found.reading.target_column == text.split()[0].count(",") + 1


@pytest.mark.parametrize("name", ["X", "...1", "V1", "Unnamed: 0.1", "rownames", "Obs"])
@pytest.mark.parametrize("rows", [slice(14, 18), slice(None)])
def test_row_numbers_that_a_program_saved_do_not_make_xor_linear(table, name, rows):
    text, is_a_variables_name = (
        csv(f"{name},a,b,out", [(i, *row) for i, row in enumerate(XOR[rows], 1)]),
        name in ("X", "V1"),
    )
    if is_a_variables_name:
        with pytest.raises(InputError, match=r"looks like a row number.* --ignore 1"):
            table(text)
    assert table(text, ignore=[1] * is_a_variables_name).variables == ("a", "b")


def test_a_first_variable_that_happens_to_count_can_be_kept(table):
    text = csv("X1,X2,class", [(i, i % 2, i // 3) for i in range(1, 6)])
    with pytest.raises(InputError, match=r"looks like a row number.* --numeric 1"):
        table(text)
    assert table(text, numeric=[1]).variables == ("X1", "X2")


def test_one_level_in_two_encodings_is_pointed_out(table):
    joined = "town,class\nKöln,0\n".encode() + "Köln,1\n".encode("cp1252")
    with pytest.raises(InputError, match=r"'KÃ¶ln' in 'town' .* another level.* --categorical 1"):
        table(joined)
    assert table(joined, categorical=[1]).columns[0].levels == ("KÃ¶ln", "Köln")


def test_a_full_stop_among_numbers_is_missing(table):
    read = table("w,a,ill\n1.5,0,0\n.,1,1\n2.5,.,1\n3.5,1,.\n", missing="indicator")
    assert (read.lines.tolist(), read.classes) == ([2, 3, 4], ("0", "1"))
    assert read.values.tolist() == [[15, 0, 0], [0, 1, 1], [25, 0, 2]] and read.columns[2].levels == (
        "0",
        "1",
        "?",
    )


@pytest.mark.parametrize(("decimal", "values"), [("point", [1234, 999]), ("comma", [1234, 999_000])])
def test_the_decimal_mark_can_be_given(table, decimal, values):
    assert table("w;class\n1,234;a\n999;b\n", numeric="all", decimal=decimal).values[:, 0].tolist() == values


@pytest.mark.parametrize(
    "formula",
    [
        "x1x2 | x3x4",
        "x₁x₂ ∨ x₃",
        "a1b1 ^ a2b2",
        "AB | BC",
        "ba | a | b",
        "ba | dc",
        "A1B1 | A2B2",
        "a.b | c.d",
        "x1.x2 | x3",
        "NF-kB + a >= 1",
    ],
)
def test_a_name_that_may_be_a_product_or_a_difference(read_text, formula):
    with pytest.raises(InputError, match="double quotes"):
        oracle.from_formula(formula)
    assert "line 1, column 1: " in read_text(formula, "f.formulas")[0].message
    assert "double quotes" in read_text(json.dumps({"formula": formula}))[0].message


@pytest.mark.parametrize(
    ("formula", "column", "as_names", "as_operations", "degrees"),
    [
        ("x1x2 | x3x4", 1, '"x1x2" | "x3x4"', "(x1 & x2) | (x3 & x4)", [1, 2]),
        ('f = "ab" | cd', 12, 'f = "ab" | "cd"', 'f = "ab" | (c & d)', [1, 1]),
        ("a-b + NF-kB >= 0", 7, 'a-b + "NF-kB" >= 0', "a-b + NF - kB >= 0", [1, 1]),
    ],
)
def test_the_advice_about_a_name_settles_it(formula, column, as_names, as_operations, degrees):
    with pytest.raises(InputError) as refusal:
        oracle.solve(formula)
    answers = [oracle.solve(text) for text in (as_names, as_operations)]
    assert refusal.value.column == column and [answer.degree for answer in answers] == degrees
    assert len(answers[0].space.variables) < len(answers[1].space.variables)


@pytest.mark.parametrize(
    "formula",
    [
        '"x1x2" | c',
        "E2F1 | p53",
        "hot | wet",
        "cat | dog",
        "E2F1 | E2F3a",
        "pump.on | valve.open",
        "ab & cd",
        "x1-x2 >= 1",
        "x10 | x11",
        "maj(r1c1..r1c5)",
    ],
)
def test_an_ordinary_name_is_not_doubted(formula):
    assert oracle.solve(formula).degree == 1


@pytest.mark.parametrize(
    ("text", "name", "doubt"),
    [
        ("1001", "t.truth", "ABC writes hex"),
        ("1001\n6ca0\n", "t.truth", "other lines are hex"),
        ("0\n1\n1\n0\n", "t.txt", "a table of its own"),
        ("12\n47\n80\n", "t.txt", "may be truth tables in hex"),
    ],
)
def test_digits_that_may_be_in_another_base(read_text, text, name, doubt):
    with pytest.raises(InputError, match=f"{doubt}.* --format"):
        read_text(text, name)
    assert [len(each.labels) for each in read_text(text, name, format="hex")] == [
        4 * len(line) for line in text.split()
    ]


LEVELS = [(dose, int(dose in (2, 3))) for dose in (1, 2, 3, 4)] * 2


@pytest.mark.parametrize("sparse", [False, True])
def test_few_integers_are_numbers_unless_they_are_declared_levels(sparse):
    rows, y = [[dose - 1] for dose, _ in LEVELS], [label for _, label in LEVELS]
    rows = csr_array(rows) if sparse else rows
    for kinds, degree in [
        ({}, 2),
        ({"numeric": "all"}, 2),
        ({"categorical": "all"}, 1),
        ({"categorical_up_to": 4}, 1),
    ]:
        assert oracle.solve(oracle.from_rows(rows, y, **kinds)).degree == degree


def test_only_the_doubtful_among_many_is_refused():
    answers = oracle.solve_many(["a & b"] * 40 + ["x1x2 | c"] + ["a | b"] * 40)
    assert [at for at, answer in enumerate(answers) if answer.degree != 1] == [40]


def test_the_public_tables_with_their_class_last_or_named_need_no_flag(public_data):
    names = ["PlayTennis.csv", "car.data", "endometrial.csv", "iris.arff", "kr_vs_kp.tsv.gz", "lenses.data"]
    names += ["monks-1.train", "silvapulle1981.csv", "tic-tac-toe.data", "vote.arff", "weather.csv", "zoo.data"]
    assert all(len(next(oracle.read(public_data / "tables" / name)).classes) > 1 for name in names)
