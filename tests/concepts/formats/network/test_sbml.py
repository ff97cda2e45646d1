import pytest

import oracle
from oracle.base.errors import InputError
from tests.support.netlists import computes
from tests.support.networks import apply, level, sbml, transition

A, B, C = map(level, "abc")


@pytest.mark.parametrize(
    ("condition", "function"),
    [
        (apply("and", A, level("b", 0), apply("not", C)), lambda a, b, c: a and not b and not c),
        (apply("xor", A, B, C), lambda a, b, c: a ^ b ^ c),
        (apply("implies", A, apply("or", B, "<false/>")), lambda a, b: b or not a),
        (apply("or", level("a", 1, "lt"), level("b", 1, "geq")), lambda a, b: b or not a),
        (apply("and", level("a", 0, "gt"), level("b", 1, "neq"), "<true/>"), lambda a, b: a and not b),
        (apply("leq", "<cn>1</cn>", "<ci>a</ci>", "<ci>b</ci>"), lambda a, b: a and b),
        (level("a", "theta", "geq"), lambda a: a),
        ("<apply><not/>" * 5001 + A + "</apply>" * 5001, lambda a: not a),
    ],
    ids=range(8),
)
def test_conditions(read_text, condition, function):
    inputs = '<qual:input qual:id="theta" qual:qualitativeSpecies="a" qual:thresholdLevel="1"/>'
    text = sbml(transition("d", (1, condition), inputs=inputs))
    for layout in (text, text.replace("\n", "")):
        (rule,) = read_text(layout, "model.xml")
        assert rule.name == "model.xml:d" and computes(rule, function)


def test_default_levels_and_several_terms(read_text):
    rules = [
        transition("a", (0, B), (0, C), default=1),
        transition("b", default=1),
        transition("c", (1, A), (0, apply("and", level("a", 0), B))),
        transition("d", (1, A), (0, B)),
    ]
    inverse, constant, spelt_out, contradictory = read_text(sbml(*rules))
    assert computes(inverse, lambda b, c: not b and not c) and computes(constant, lambda: 1)
    assert computes(spelt_out, lambda a, b: a)
    assert oracle.solve(contradictory).status == "inseparable"


def test_species_go_by_their_names_if_those_differ(read_text):
    rule = transition("a", (1, B))
    (named,) = read_text(sbml(rule, attributes={"a": 'qual:name="NF-κB"', "b": 'name="IKK"'}), "m")
    assert (named.name, named.variables) == ("m:NF-κB", ("IKK",))
    assert read_text(sbml(rule, attributes=dict.fromkeys("ab", 'name="X"')), "m")[0].variables == ("b",)


def test_a_rule_that_is_not_boolean_spoils_only_itself(read_text):
    rules = [
        transition("a", (1, B)),
        transition("b", (1, A)),
        transition("c", (2, B)),
        transition("d", (1, level("b", 2))),
        transition("e", (1, apply("plus", B, B))),
        transition("f", (1, B)),
        transition("g", (1, C)),
    ]
    *faulty, good, regulated = read_text(
        sbml(*rules, species="bcdefg", attributes={"a": 'qual:maxLevel="2"'}), "m"
    )
    causes = ["a: it has more than two", "b: its regulator 'a' has more", "c: it has more than two"]
    causes += ["d: its rule tests for level 2", "e: MathML's 'plus'"]
    assert all(each.message.startswith(f"m, {cause}") for each, cause in zip(faulty, causes, strict=True))
    assert good.variables == ("b",) and "its regulator 'c' has more than two levels" in regulated.message


def test_no_transition_is_the_rule_of_a_species_that_has_several(read_text):
    both = apply("and", A, B)
    first, other, second = read_text(
        sbml(transition("d", (1, both)), transition("a", (1, B)), transition("d", (1, C)))
    )
    assert all("'d' is the output of 2 transitions" in each.message for each in (first, second))
    assert computes(other, lambda b: b)
    (merged,) = read_text(sbml(transition("d", (1, both), (1, C))))
    assert computes(merged, lambda a, b, c: (a and b) or c)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('<?xml version="1.0"?>\n<sbml><model><listOfReactions/></model></sbml>', "no qualitative species"),
        (sbml(transition("a", (1, B)))[:-9], r"line \d+, column \d+: the XML is malformed"),
        ("<notes>\n</notes>", "XML, of no kind that is read"),
    ],
)
def test_what_is_no_logical_model(read_text, text, message):
    with pytest.raises(InputError, match=message):
        read_text(text, "m.sbml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_entities_are_refused_before_they_are_expanded(read_text, encoding):
    entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(12))
    text = f'<?xml version="1.0"?>\n<!DOCTYPE sbml [<!ENTITY e0 "ha">{entities}]>\n<sbml>&e12;</sbml>'
    with pytest.raises(InputError, match="line 2: SBML may have no DOCTYPE"):
        read_text(text.encode(encoding), "m.sbml")


def test_a_public_model_is_the_same_in_each_format(public_data):
    def rules(suffix):
        concepts = oracle.read(public_data / "bnet" / f"bbm_007.{suffix}", name="m")
        return {rule.name: (oracle.solve(rule).degree, rule.notes[1:]) for rule in concepts}

    assert rules("sbml") == rules("aeon") == rules("bnet") and len(rules("sbml")) == 5
