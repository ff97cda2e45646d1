import random
from fractions import Fraction
from itertools import product

import pytest

from oracle.base.errors import InputError
from oracle.concepts.formats.formula.parser import from_formula
from oracle.concepts.formula import Op


def truth(text):
    """The value at each point, in the order of itertools.product over a, b, c."""
    labels = from_formula(text, variables=["a", "b", "c"]).truth_table().labels
    return [bool(labels[a + 2 * b + 4 * c] > 0) for a, b, c in product((0, 1), repeat=3)]


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("!a & b ^ c | a", lambda a, b, c: (((1 - a) & b) ^ c) | a),
        ("a or b xor c and not a", lambda a, b, c: a | (b ^ (c & (1 - a)))),
        ("NOT(a) AND (b OR(c))", lambda a, b, c: not a and (b or c)),
        ("a && ~b || c", lambda a, b, c: (a and not b) or c),
        ("¬a ∧ b ∨ c", lambda a, b, c: (not a and b) or c),
        ("a -> b -> c", lambda a, b, c: not a or not b or c),
        ("(a -> b) -> c", lambda a, b, c: (a and not b) or c),
        ("a <-> b -> c", lambda a, b, c: a == (not b or c)),
        ("a <-> b <-> c", lambda a, b, c: (a == b) == c),
        ("a ^ a ^ b", lambda a, b, c: b),
        ("a & 1 | 0 & b | false", lambda a, b, c: a),
        ("maj(a, !b, c)", lambda a, b, c: a + 1 - b + c >= 2),
        ("maj(a, b)", lambda a, b, c: a and b),
        ("atleast(2, a, a, b & c)", lambda a, b, c: a),
        ("exactly(1, a, b, c)", lambda a, b, c: a + b + c == 1),
        ("atmost(1, a, b, c)", lambda a, b, c: a + b + c <= 1),
        ("sumgt(a, b, c, 1) & sumlt(a, b, c, 3)", lambda a, b, c: a + b + c == 2),
        ("xor(a, b, c) & any(a, all(b, c))", lambda a, b, c: (a ^ b ^ c) and (a or (b and c))),
        ("!a + b >= 1", lambda a, b, c: not a or b),
        ("c & a + b >= 2", lambda a, b, c: a and b and c),
        ("a - b - c < -1", lambda a, b, c: a - b - c < -1),
        ("2*(a + b) - c*3 != 1", lambda a, b, c: 2 * (a + b) - 3 * c != 1),
        ("1 <= a + b + c <= 2", lambda a, b, c: 1 <= a + b + c <= 2),
        ("(a < b) < c", lambda a, b, c: (a < b) < c),
        ("0.1*a + 0.2*b = 0.3", lambda a, b, c: a and b),
        ("a + 1e-30*b > 1  # exact", lambda a, b, c: a and b),
    ],
)
def test_meaning(text, meaning):
    assert truth(text) == [bool(meaning(*point)) for point in product((0, 1), repeat=3)]


def random_formula(rng, depth):
    """A formula, and the function that it means."""
    if not depth:
        i = rng.randrange(3)
        return "abc"[i], lambda point: point[i]
    (left, f), (right, g) = random_formula(rng, depth - 1), random_formula(rng, rng.randrange(depth))
    u, v, t = (f"{rng.randint(-30, 30) / 10}" for _ in range(3))

    def margin(point):
        return Fraction(u) * f(point) - Fraction(v) * g(point) - Fraction(t)

    return rng.choice(
        [
            (f"!{left}", lambda point: 1 - f(point)),
            (f"({left} & {right})", lambda point: f(point) & g(point)),
            (f"({left} | {right})", lambda point: f(point) | g(point)),
            (f"({left} ^ {right})", lambda point: f(point) ^ g(point)),
            (f"({left} -> {right})", lambda point: f(point) <= g(point)),
            (f"({left} <-> {right})", lambda point: f(point) == g(point)),
            (f"({u}*{left} - {v}*{right} > {t})", lambda point: margin(point) > 0),
            (f"({u}*{left} - {t} <= {v}*{right})", lambda point: margin(point) <= 0),
            (f"({u}*{left} == {v}*{right} + {t})", lambda point: margin(point) == 0),
        ]
    )


def test_random_formulas_mean_what_python_computes():
    rng = random.Random(1)
    for _ in range(400):
        text, meaning = random_formula(rng, rng.randint(1, 6))
        assert truth(text) == [bool(meaning(point)) for point in product((0, 1), repeat=3)], text


def test_variables_come_in_order_of_appearance_and_irrelevant_ones_stay():
    formula = from_formula('z & (0*q + "two words" + bus[3] >= 1) | sum(x10..x08, p.a) > 1')
    assert formula.variables == ("z", "q", "two words", "bus[3]", "x10", "x09", "x08", "p.a")


def test_a_chain_is_one_gate_and_equal_gates_are_shared():
    (gate,) = from_formula("((a & b) & c) & (d & e)").gates
    assert (gate.op, gate.inputs) == (Op.AND, (0, 1, 2, 3, 4))
    assert sum(gate.op is Op.XOR for gate in from_formula("(a ^ b) & c | (b ^ a) & d").gates) == 1


def test_a_comparison_reads_the_variables_themselves_with_coprime_weights():
    (gate,) = from_formula("1.5*a + 3*!b > 2").gates
    assert (gate.op, gate.inputs, gate.weights, gate.threshold) == (Op.AT_LEAST, (0, 1), (1, -2), 0)


def test_the_federal_system():
    formula = from_formula(
        "(president & sum(h1..h435) >= 218 & 2*sum(s1..s100) + vp >= 101)"
        " | (sum(h1..h435) >= 290 & sum(s1..s100) >= 67)"
    )
    assert len(formula.variables) == 537
    counts = [(len(gate.inputs), gate.threshold) for gate in formula.gates if gate.op is Op.AT_LEAST]
    assert counts == [(435, 218), (101, 101), (435, 290), (100, 67)]


@pytest.mark.parametrize("opening", ["(", "!(", "!(b & ", "maj(a, b, "])
def test_nesting_works_up_to_the_limit_and_no_more(opening, monkeypatch):
    monkeypatch.setattr("oracle.concepts.formats.formula.parser.FORMULA_NESTING", 2_000)
    assert from_formula(opening * 2000 + "!a" + ")" * 2000).truth_table().labels.any()
    with pytest.raises(InputError, match="nest 2,000 deep"):
        from_formula(opening * 2001 + "a" + ")" * 2001)


def test_ten_thousand_variables_work_and_no_more():
    assert len(from_formula("sum(x1..x10000) > 1").variables) == 10_000
    with pytest.raises(InputError, match="10,000 variables"):
        from_formula("sum(x1..x10000) > y")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("a &", "column 3: the formula ends after '&'"),
        ("a & (b | c", "column 5: this bracket is never closed"),
        ("a)", "column 2: this bracket was never opened"),
        ("a &\n b $ c", r"line 2, column 4: '\$' has no meaning"),
        ("a b", "column 3: expected an operator"),
        ("2a > 1", r"written 2\*a"),
        ("a + b", "until compared"),
        ("!sum(a, b) >= 1", "column 1: a sum is not true or false"),
        ("a * b > 0", r"\(a & b\)"),
        ("a & 2", "1 and 0"),
        ("0,5*a > 0", "decimals are written 0.5"),
        ("mux(a, b)", "no function 'mux'"),
        ("maj()", "column 5: expected a name"),
        ("atleast(a, b)", "takes a whole number"),
        ("x1..x3", "whole argument"),
        ("sum(x1..x3 * 2) > 1", "whole argument"),
        ("sum(2 * x1..x3) > 1", "whole argument"),
        ("sum(x1..y3) > 1", "one name with two numbers"),
        ("sum(x1..x99999999) > 1", "10,000 variables"),
        ("a > 1e999999999999", "1,000 digits"),
        ("a > " + "9" * 5000, "1,000 digits"),
        ("1e900 * 1e900 * 1e900 * a > 1", "1,000 digits"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(InputError, match=message):
        from_formula(text)


def test_listed_variables_must_cover_the_formula():
    with pytest.raises(InputError, match="uses 'b'"):
        from_formula("a & b", variables=["a"])


def test_long_formulas_get_short_distinct_names():
    first, second = (from_formula("a & " * 100 + last).name for last in "bc")
    assert first != second and len(first) < 100
    assert from_formula(" a  ^ b").name == "a ^ b"


def test_a_bad_line_in_a_file_spoils_only_itself(read_text):
    first, bad, last = read_text("# rules\na & b\n\n  a &| b\nc  # alone\n", "f.formulas")
    assert (first.variables, last.variables) == (("a", "b"), ("c",))
    assert bad.message.startswith("f.formulas, line 4, column 6: expected a name")
