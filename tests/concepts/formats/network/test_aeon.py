import pytest

import oracle
from tests.support.netlists import computes

HEAD = "#position:t:1.5,2\na -> t\nb -|? t\nc -?? t\n"


@pytest.mark.parametrize(
    ("rule", "function"),
    [
        ("a & b ^ c", lambda a, b, c: a and b ^ c),
        ("a | b & !c", lambda a, b, c: a or (b and not c)),
        ("a => b => c", lambda a, b, c: c or not (a and b)),
        ("a <=> b => c | false", lambda a, b, c: a == (c or not b)),
        ("true", lambda: 1),
    ],
)
def test_operators_bind_as_in_aeon(read_text, rule, function):
    (concept,) = read_text(f"{HEAD}$t: {rule}\n", "m.txt")
    assert concept.name == "m.txt:t" and computes(concept, function)


def test_rules_may_come_before_their_regulations(read_text):
    text = "$Ga:((!Ga & Gb) | (Ga & !Gc))\nGa -?? Ga\nGb -> Ga\nGc -| Ga\n$Gb:(!Ga & Gc)\nGa -| Gb\nGc -> Gb\n"
    answers = list(oracle.solve_many(read_text(text)))
    assert [answer.degree for answer in answers] == [2, 1]


def test_implications_alone_are_formulas(read_text):
    assert read_text("a -> b\nb -> c\n")[0].variables == ("a", "b")


def test_a_name_that_is_no_node_may_be_a_constant_or_a_regulator(read_text):
    text = "a -> b\n$b: 2p{1} & a\n"
    (refused,) = read_text(text, "m.aeon")
    assert (
        "line 2: '2p{1}' has no rule and no regulation" in refused.message and "`2p{1} -? b`" in refused.message
    )
    assert read_text(text + "2p{1} -? b\n", "m.aeon")[0].variables == ("2p{1}", "a")


def test_a_partly_given_network(read_text):
    text = "a -> b\na -> c\na -> d\n$a: !a\n$b: max(a, a)\n$c: a + a\n$a: a\nnonsense\n"
    first, call, stray, again, nonsense, missing = read_text(text, "m.aeon")
    assert "on line 4 and another on line 7" in first.message
    assert "line 5, column 5: 'max' is an unknown function" in call.message
    assert "line 6, column 7: '+' has no meaning" in stray.message
    assert "on line 4 and another on line 7" in again.message and "line 8: expected" in nonsense.message
    assert (missing.name, "has regulators but no rule" in missing.message) == ("m.aeon:d", True)
