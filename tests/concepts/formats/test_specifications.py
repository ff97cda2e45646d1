"""Files as other programs write them get the degree of the concept that they mean, or a refusal that helps."""

import numpy as np
import pytest

import oracle
from oracle.base.errors import InputError

ARFF = "@relation r\n@attribute p {}\n@attribute class {{no,yes}}\n@data\n{}\n"
XOR = "0\t1\t1\n1\t1\t2\n1\t2\t1\n0\t2\t2\n"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "text", "degrees"),
    [
        ("t.txt", "u v out\n+1 +1 -1\n+1 -1 +1\n-1 +1 +1\n-1 -1 -1\n", [2]),
        ("t.txt", "P Q | R\n~~~~~~~\n0 0 | 1\n0 1 | 0\n1 0 | 0\n1 1 | 1\n", [2]),
        ("t.txt", "P   Q   R\n--- --- ---\n0   0   1\n0   1   0\n1   0   0\n1   1   1\n===\n", [2]),
        ("t.txt", "A = B = False\nC = Random\n\n1: A* = B or C\n2: B* = A xor C\n", [1, 2]),
        ("t.txt", "{3: 2, 1, 1}\n(4; 3, 2, 1)\n<2: 1, 1, 1>\n", [1, 1, 1]),
        ("t.txt", "ITE(p, q, r)\nImplies(p, q)\nEquivalent(p, q)\np >> q\n", [2, 1, 2, 1]),
        ("t.bnet", "targets, factors\nA, sumis(B, C, D, 1)\n", [2]),
        ("t.tab", "f\ta\tb\nd\tdiscrete\t1 2\nclass\t\t\n" + XOR, [2]),
        ("t.tab", "cD#f\tD#a\tD#b\n" + XOR, [2]),
        (
            "t.tab",
            "f\ta\tb\tk\nd\td\td\tc\nclass\t\t\tmeta\n0\t1\t1\t1\n1\t1\t2\t8\n1\t2\t1\t9\n0\t2\t2\t2\n",
            [2],
        ),
        ("t.csv", 'memo,class\n"first\nsecond\n",yes\nb,no\nb,no\n', [1]),
        ("t.csv", 'a,memo,b,class\n0,"x\np, q, r, s, t",0,yes\n1,m,0,no\n1,m,1,no\n', [1]),
        ("t.arff", ARFF.format("{'?',b}", "'?',no\n?,yes\nb,yes"), [1]),
        ("t.arff", ARFF.format(r"{'x\ny',xny}", "'x\\ny',no\nxny,yes"), [1]),
        ("t.arff", ARFF.format("{a,b}%levels", "a,no%one, two\nb,yes % three"), [1]),
        ("t.arff", ARFF.format("{5%,9%}", "5%,no\n9%,yes % three"), [1]),
        ("t.arff", ARFF.format("{a,b} {0.5}", "a no {2}\nb,yes,{0.5}\n{0 b} {0}"), [1]),
        ("t.arff", ARFF.format("{'x',' x',' y'}", "x,no\n' x',yes\ny,no"), [1]),
        ("t.arff", ARFF.format("{'',b}", "'',no\n?,yes\nb,yes"), [1]),
        ("t.tab", "f\ta\tb\n0 1\t1 2\t1 2\nclass\t\t\n" + XOR, [2]),
        ("t.tab", "f\ta\tb\n\t\t\nclass\t\t\n" + XOR, [2]),
    ],
    ids=range(21),
)
def test_the_degrees(read_text, name, text, degrees):
    assert [oracle.solve(concept, detail="degree").degree for concept in read_text(text, name)] == degrees


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("ITE(a, b, c)", "a & b | !a & c"),
        ("Equivalent(a, b, c)", "a & b & c | !a & !b & !c"),
        ("Nand(a, b) & Nor(b, c) | Xnor(a, c)", "!(a & b) & !(b | c) | (a <-> c)"),
        ("a & b >> c", "a & (b -> c)"),
        ("a >> b << c", "c -> (a -> b)"),
        ("sumis(a, b, c, 2)", "exactly(2, a, b, c)"),
    ],
)
def test_functions_mean_what_they_do_in_sympy_and_boolnet(text, meaning):
    ours, theirs = (
        oracle.from_formula(each, variables=["a", "b", "c"]).truth_table() for each in (text, meaning)
    )
    assert ours.labels.tolist() == theirs.labels.tolist()


@pytest.mark.parametrize("unused", [0, 30])
@pytest.mark.parametrize(("type", "labels"), [("r", [1, 1, -1, -1]), ("dr", [1, 0, -1, 0])])
def test_a_pla_may_list_only_what_is_off(read_text, type, labels, unused):
    cubes = "".join(f"{cube}{'-' * unused} {mark}\n" for cube, mark in [("-1", "0"), ("1-", "-"), ("01", "1")])
    (concept,) = read_text(f".i {2 + unused}\n.o 1\n.type {type}\n{cubes}")
    if unused:
        positive, negative = concept.evaluate([np.arange(4) >> i & 1 == 1 for i in range(32)], 4)
        assert (positive.astype(int) - negative).tolist() == labels
    else:
        assert concept.labels.tolist() == labels


def test_whole_weights_in_arff_are_counts(table):
    read = table(ARFF.format("{a,b}", "a,no {2}\nb,yes\nb,no,{0}"), "t.arff")
    assert (read.variables, read.counts.tolist()) == (("p",), [2, 1])


def test_a_cell_may_be_long_and_its_lines_are_no_rows(table):
    memo = "x\n" * 1_500_000
    assert table(f'a,class,memo\n0,no,"{memo}"\n1,yes,b\n', ignore=["memo"]).lines.tolist() == [2, 1_500_003]


def test_two_stray_quotes_do_not_swallow_the_rows_between(table):
    with pytest.raises(InputError, match="line 2: a quote"):
        table('a,size,b,class\n0,"7,0,no\n1,8,0,no\n1,9",1,yes\n0,7,1,no\n')


@pytest.mark.parametrize("clauses", ["1 2\n-1 -2\n", "1 2\n-1 -2 0\n"])
def test_clauses_without_their_0_are_not_blamed_on_the_count(read_text, clauses):
    with pytest.raises(InputError, match="end each clause with 0") as error:
        read_text("p cnf 2 2\n" + clauses)
    assert "correct the number" not in str(error.value)


def test_a_name_with_a_hyphen_is_told_to_take_quotes(read_text):
    bad, good = read_text('Acid* = Na-Pump or Ca\nGate* = "Na-Pump" and not Ca\nOut* = Acid or Ca and Gate\n')[
        :2
    ]
    assert "'Na-Pump' goes in double quotes" in bad.message and good.variables == ("Na-Pump", "Ca")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_needs_no_mark_whatever_its_first_letter(table, encoding):
    assert table("Ωm,class\nx,0\ny,1\n".encode(encoding)).variables == ("Ωm",)


def test_a_long_chain_of_many_variables_is_listed_rightly():
    names = [f"x{i}" for i in range(22)]
    chain = "".join(f"({'!' * (i % 5 == 0)}x{i * 3 % 22} {'&|^'[i % 3]} " for i in range(300))
    formula = oracle.from_formula(chain + "(0 | 1)" + ")" * 300, variables=names)
    points = np.random.default_rng(0).integers(1 << 22, size=500)
    positive, _ = formula.evaluate([points >> i & 1 == 1 for i in range(22)], 500)
    assert (
        0 < positive.sum() < 500 and (formula.truth_table().labels[points] == 1).tolist() == positive.tolist()
    )
