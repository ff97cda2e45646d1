"""Concepts too wide to list get the degrees that are known, with proofs and classifiers that verify."""

import io
from random import Random

import numpy as np
import pytest

from oracle.answers.answer import Status
from oracle.api import solve
from oracle.check.verify import verify
from oracle.concepts.formats.formula.parser import from_formula
from oracle.concepts.formats.read import read
from tests.support.formulas import comparator, padded, parity, random_formula

UNITED_STATES = (
    "(president & sum(h1..h435) >= 218 & 2*sum(s1..s100) + vp >= 101)"
    " | (sum(h1..h435) >= 290 & sum(s1..s100) >= 67)"
)
EQUAL = " & ".join(f"(a{i} <-> b{i})" for i in range(32))
PAIRS = " | ".join(f"x{i} & x{i + 1}" for i in range(1, 40, 2))


def multiplexer(address_bits):
    return " | ".join(
        " & ".join([f"d{j}", *("!" * (1 - (j >> i & 1)) + f"s{i}" for i in range(address_bits))])
        for j in range(1 << address_bits)
    )


def checked(concept, **options):
    answer = solve(concept, **options)
    verify(answer, concept)
    return answer


def assert_complete(formula, answer, degree):
    """The classifier must also agree with the formula when it is asked as a user would."""
    assert (answer.status, answer.degree) == (Status.SOLVED, degree)
    generator = np.random.default_rng(0)
    rows = generator.random((12, len(formula.variables))) < np.linspace(0, 1, 12)[:, None]
    positive, negative = formula.evaluate(list(rows.T), len(rows))
    predicted = np.array(answer.classifier.predict(rows.astype(int)))
    assert (predicted[positive] == 1).all() and (predicted[negative] == 0).all()


KNOWN = {
    "the United States": (UNITED_STATES, 4, True),
    "a > b": (comparator(32), 1, False),
    "a > b, all of a named first": (f"0*sum(a0..a31) + 0*sum(b0..b31) >= 0 & ({comparator(32)})", 1, False),
    "a = b": (EQUAL, 2, False),
    "pairs": (PAIRS, 2, False),
    "parity of 30": (parity(30), 30, True),
    "parity of 100": (parity(100), 100, True),
    "parity and more": (f"{parity(30)} ^ (a & b | c & d) ^ maj(y1..y9)", 33, True),
    "parity and a > b": (f"{parity(20)} ^ ({comparator(16)})", 21, True),
    "forcing and flipping in turn": ("maj(y1..y31) ^ (a & (b ^ (!c | d ^ e)))", 4, False),
    "two majorities of 21": ("maj(a1..a21) & maj(b1..b21)", 2, True),
    "two majorities of 23": ("maj(a1..a23) & maj(b1..b23)", 3, True),
    "exactly half of 4,000": ("exactly(2000, x1..x4000)", 2, True),
    "a multiplexer": (multiplexer(5), 6, False),
    "always": ("maj(x1..x31) | !maj(x1..x31)", 0, False),
}


@pytest.mark.parametrize(("text", "degree", "grouped"), KNOWN.values(), ids=KNOWN)
def test_known_degrees(text, degree, grouped):
    formula = from_formula(text)
    answer = checked(formula)
    assert_complete(formula, answer, degree)
    assert (answer.space.groups is not None) == grouped


def test_a_weighted_vote_of_ten_thousand_keeps_its_weights():
    weights = Random(0).choices(range(1, 10**6), k=10_000)
    text = " + ".join(f"{weight}*x{i}" for i, weight in enumerate(weights)) + f" >= {sum(weights) // 2}"
    answer = checked(text, detail="proof")
    assert answer.degree == 1
    assert answer.polynomial.weights[1:].tolist() == [2 * weight for weight in weights]


def test_a_vote_beyond_float64_gets_a_classifier_in_decimals():
    weights = Random(0).choices(range(1, 10**15), k=200)
    formula = from_formula(
        "veto & " + "+".join(f"{w}*x{i}" for i, w in enumerate(weights)) + f">{sum(weights) // 2}"
    )
    answer = checked(formula)
    assert_complete(formula, answer, 1)
    assert answer.classifier.high_precision


def test_public_files(public_data):
    formula = next(read(public_data / "cnf" / "uf50-01.cnf"))
    assert_complete(formula, checked(formula), 2)
    widest = max(read(public_data / "bnet" / "bbm_004.bnet"), key=lambda rule: len(rule.variables))
    assert len(widest.variables) == 27
    assert_complete(widest, checked(widest), 2)


@pytest.mark.parametrize("hidden", [False, True])
def test_padding_changes_no_answer(hidden):
    random, seen = Random(5), set()
    for trial in range(150):
        small = random_formula(random, 7, partial=trial % 2)
        names = small.variables
        family = [random.sample(names, random.randint(1, 3)) for _ in range(8)]
        options = random.choice([{}, {}, {"degree": random.randint(0, 3)}, {"terms": family}])
        expected, answer = solve(small, **options), checked(padded(small, 24, hidden), **options)
        assert (answer.status, bool(answer.conflicts)) == (expected.status, bool(expected.conflicts))
        assert "terms" in options or answer.degree == expected.degree
        assert (answer.classifier is not None) == (answer.status is Status.SOLVED)
        seen.add((answer.status, answer.degree, bool(answer.conflicts)))
    assert len(seen) >= 6


def test_wide_questions_about_one_degree_or_family():
    assert checked(UNITED_STATES, degree=3, detail="proof").status is Status.INSEPARABLE
    assert checked(parity(40), degree=7).status is Status.INSEPARABLE
    assert checked(PAIRS, degree=5).degree == 5
    pairs = [[f"x{i}", f"x{i + 1}"] for i in range(1, 40, 2)]
    assert checked(PAIRS, terms=pairs).status is Status.SOLVED
    assert checked(PAIRS, terms=[*pairs[1:], ["x1"]]).status is Status.INSEPARABLE


def cover(rows, labels):
    lines = ["".join(map(str, row)) + f" {label:d}" for row, label in zip(rows.tolist(), labels, strict=True)]
    return next(read(io.BytesIO("\n".join([f".i {rows.shape[1]}", ".o 1", ".type fr", *lines]).encode())))


def test_a_cover_of_listed_points():
    rows = np.random.default_rng(0).integers(0, 2, (1500, 70))
    labels = (rows[:, :9].sum(axis=1) > rows[:, -9:].sum(axis=1)).tolist()
    answer = checked(cover(rows, labels))
    assert answer.degree == 1
    assert answer.classifier.predict(rows) == labels
    conflicted = checked(cover(np.vstack([rows, rows[:1]]), [*labels, not labels[0]]))
    assert conflicted.conflicts == ((sum(bit << i for i, bit in enumerate(rows[0].tolist())),),)


def test_a_limit_leaves_proved_bounds():
    products = " ^ ".join(f"a{i} & b{i}" for i in range(20))
    answer = checked(products, memory_limit=1 << 26)
    assert answer.status is Status.UNDECIDED and "limit" in answer.reason
    assert 8 <= answer.bounds[0] <= 20
